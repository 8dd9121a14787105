#include "app/material/material_source.hpp"

#include <algorithm>

#include "app/console/terminal.hpp"
#include "app/material/graph_source.hpp"
#include "app/material/material_commands.hpp"
#include "app/material/model_source.hpp"
#include "app/workload/diagnostics.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace traxlab::app {

double parse_time(const std::string& text) {
  const std::optional<double> time = parse_number<double>(text);
  if (!time) throw InputError(fmt::format("expected a time in seconds, but found '{}'", text));
  return *time;
}

void add_material_options(CommandLine& command_line, MaterialOptions& options) {
  command_line.add(
      "Material",
      {mdl_path_option(options.mdl_paths),
       {"--arg", "NAME=VALUE", "set a parameter, or a graph's NODE.ATTRIBUTE; repeatable",
        append(options.arguments)},
       {"--class", "", "keep the arguments as parameters, in an argument block",
        [&](const std::string&) { options.compile.mode = material::Mode::kClass; }},
       {"--fold", "NAME", "with --class, compile this argument in all the same; repeatable",
        append(options.compile.fold)},
       {"--fold-switches", "", "with --class, compile in every bool and enum",
        set_true(options.compile.fold_switches)},
       {"--time", "SECONDS", "when a graph's animated values are taken, or a bake is made (0)",
        [&](const std::string& text) {
          options.time = parse_time(text);
          options.has_time = true;
        }},
       {"--show", "PATH", "a graph's node or attribute, as a colour", store(options.show)}});
}

LoadedMaterial load_material(const std::string& source, const MaterialOptions& options) {
  if (std::optional<LoadedMaterial> graph = load_graph(source, options)) return std::move(*graph);
  if (!options.show.empty())
    throw InputError("--show is for graphs; in MDL, name a value with --path");
  mdl::Loader loader(options.mdl_paths);
  const std::optional<ModelMaterial> of_model = material_in_model(source, loader);
  material::Instance instance =
      of_model ? of_model->instance : material::Instance(material::definition_at(source, loader));
  for (const std::string& assignment : options.arguments)
    material::assign(instance, assignment, loader, "--arg");
  print_diagnostics(loader.take_warnings());
  warn_of_values_out_of_range(instance, "--arg ");
  const material::CompiledMaterial compiled = material::compile(instance, options.compile);
  std::vector<std::filesystem::path> files = material::files_of(compiled);
  if (!of_model) return {instance, compiled, files};
  std::ranges::copy(of_model->files, std::back_inserter(files));
  return {instance, of_model->named(compiled), files};
}

std::string saved_message(const std::filesystem::path& file,
                          const std::vector<std::filesystem::path>& search_paths) {
  std::string paths;
  for (const std::filesystem::path& path : search_paths) {
    paths += " --mdl-path " + ir::quote(path.string());
  }
  return fmt::format("Saved {}{}{}\n", file.string(), paths.empty() ? "" : "; load it with", paths);
}

}  // namespace traxlab::app
