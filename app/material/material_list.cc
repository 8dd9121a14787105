#include "app/material/material_list.hpp"

#include <fmt/format.h>

#include <set>

#include "app/console/terminal.hpp"
#include "app/material/material_commands.hpp"
#include "app/material/material_source.hpp"
#include "app/workload/diagnostics.hpp"
#include "app/workload/missing_textures.hpp"
#include "compiler/graph/graph.hpp"
#include "compiler/graph/yaml.hpp"
#include "support/files.hpp"
#include "support/yaml_document.hpp"

namespace traxlab::app {
namespace {

/// Machines, sweeps and bindings are YAML too, but have no nodes. A file that cannot be read as
/// YAML may be a graph, so it is taken.
bool is_taken_from_a_folder(const std::filesystem::path& file) {
  if (!graph::is_graph_file(file)) return file.extension() == ".mdl";
  try {
    const ir::SourceFile source{file, read_text_file(file, kYamlFile)};
    const graph::Yaml root = graph::read_yaml(source);
    return root.is_map() && (root.find("nodes") != nullptr || root.find("subgraphs") != nullptr);
  } catch (const InputError&) {
    return true;
  }
}

void list_module(const std::string& input, mdl::Loader& loader, MaterialList& list) {
  const mdl::ModulePtr module =
      input.starts_with("::") ? loader.load_module(input) : loader.load_file(input);
  for (const material::Definition& definition : material::exported_materials(module)) {
    const ir::Function& function = definition.function();
    const ir::Annotation* const about =
        ir::find_annotation(function.annotations, "::anno::description");
    list.materials.push_back({module->source.path, module->name, function.name,
                              input + "::" + function.name,
                              about == nullptr ? "" : std::string(about->arguments[0].as_string()),
                              [definition](const material::CompileOptions& options) {
                                const material::Instance instance(definition);
                                refuse_missing_textures(instance);
                                return material::compile(instance, options);
                              }});
  }
}

void list_graph(const std::string& file, mdl::Loader& loader, const MaterialOptions& given,
                MaterialList& list) {
  const graph::Graph graph = graph::Graph::load(file, loader);
  if (!graph.has_output() || graph.output().type()->name != "material") return;
  list.materials.push_back({file, file, std::filesystem::path(file).stem(), file, "",
                            [file, given](const material::CompileOptions& compile) {
                              MaterialOptions options = given;
                              options.compile = compile;
                              const LoadedMaterial loaded = load_material(file, options);
                              refuse_missing_textures(loaded.instance);
                              return loaded.compiled;
                            }});
}

}  // namespace

std::vector<std::string> with_folders_expanded(const Arguments& inputs) {
  namespace fs = std::filesystem;
  std::vector<std::string> all;
  for (const std::string& input : inputs) {
    if (std::error_code none; !fs::is_directory(input, none)) {
      all.push_back(input);
      continue;
    }
    std::set<std::string> found;
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(input)) {
      if (!entry.is_directory() && is_taken_from_a_folder(entry.path())) found.insert(entry.path());
    }
    if (found.empty()) throw InputError(input, "there is no .mdl file or graph in this folder");
    all.insert(all.end(), found.begin(), found.end());
  }
  return all;
}

MaterialList list_materials(const Arguments& inputs,
                            const std::vector<std::filesystem::path>& mdl_paths) {
  mdl::Loader loader(mdl_paths);
  MaterialOptions options;
  options.mdl_paths = mdl_paths;
  MaterialList list;
  const std::vector<std::string> files = with_folders_expanded(inputs);
  for (const std::string& file : files) {
    try {
      graph::is_graph_file(file) ? list_graph(file, loader, options, list)
                                 : list_module(file, loader, list);
    } catch (const InputError& error) {
      if (files.size() == 1) throw;
      print_error(error.what());
      ++list.unreadable_files;
    }
  }
  print_diagnostics(loader.take_warnings());
  if (list.materials.empty()) {
    throw InputError(fmt::format("{} exports no material", fmt::join(inputs, ", ")));
  }
  return list;
}

}  // namespace traxlab::app
