#include <fmt/core.h>

#include <algorithm>

#include "app/console/output_files.hpp"
#include "app/material/inspection.hpp"
#include "app/material/material_commands.hpp"
#include "compiler/material/describe.hpp"
#include "compiler/material/save.hpp"
#include "support/choices.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace traxlab::app {
namespace {

constexpr const char* kInspectIntroduction =
    R"(Usage: traxlab material inspect FILE.mdl[::NAME]|GRAPH.yaml[::PATH] [OPTIONS]

Compiles a material or a function, and shows its parameters and its DAG.
)";

constexpr const char* kInspectExamples =
    R"(  traxlab material inspect glossy.mdl --class --path surface.scattering
  traxlab material inspect glossy.mdl --format dot | dot -Tsvg > glossy.svg
  traxlab material inspect glossy.mdl --arg rv=0.8 --save rough.mdl
)";

struct MaterialInspectOptions {
  MaterialOptions material;
  std::string path;
  std::string format;
  std::filesystem::path output = "-";
  std::string save;
};

std::string inspection_format(const MaterialInspectOptions& options) {
  const std::string ending = lower_case(options.output.extension().string());
  if (options.format.empty())
    return ending == ".json" ? "json" : ending == ".dot" || ending == ".gv" ? "dot" : "text";
  const std::vector<std::string> formats = {"text", "json", "dot"};
  if (std::ranges::count(formats, options.format) == 0) {
    throw InputError("--format: " + unknown_choice_message("format", options.format, formats));
  }
  return options.format;
}

std::string inspection(const LoadedMaterial& loaded, const MaterialInspectOptions& options) {
  const std::string format = inspection_format(options);
  const material::Mode mode = options.material.compile.mode;
  if (format == "json") return inspection_json(loaded, mode, options.path);
  if (format == "dot") {
    return material::to_graphviz(loaded.compiled.at(options.path),
                                 options.path.empty() ? loaded.compiled.name() : options.path);
  }
  const Style style = is_standard_output(options.output) ? Style::of(stdout) : Style();
  return inspection_text(loaded, mode, options.path, style);
}

void save_instance(const material::Instance& instance, const MaterialInspectOptions& options) {
  const auto [file, name] = split_source(options.save);
  if (lower_case(file.extension().string()) != ".mdl") {
    throw InputError(fmt::format("--save {}: the file's name must end in .mdl", options.save));
  }
  const material::SavedModule saved =
      material::save_as_mdl(instance, name.empty() ? instance.definition().function().name : name,
                            file, options.material.mdl_paths);
  write_output(file, saved.text);
  print(stderr, saved_message(file, saved.search_paths));
}

}  // namespace

Exit material_inspect_command(const Arguments& arguments) {
  MaterialInspectOptions options;
  CommandLine line(kInspectIntroduction, kInspectExamples);
  add_material_options(line, options.material);
  line.add("Output",
           {{"--path", "PATH", "show only this part, such as surface.scattering.tint",
             store(options.path)},
            {"--format", "text|json|dot", "by default, as the ending of -o says, or text",
             store(options.format)},
            {"-o", "FILE", "write there, and not to standard output", store(options.output)},
            {"--save", "FILE.mdl[::NAME]", "save the material with its new arguments",
             store(options.save)}});
  const std::optional<Arguments> sources = line.parse(arguments);
  if (!sources) return Exit::kDone;
  if (sources->size() != 1) throw InputError("name one material, as FILE.mdl or FILE.mdl::NAME");

  OutputFiles outputs;
  outputs.add("-o", options.output);
  outputs.add("--save", split_source(options.save).first);
  const LoadedMaterial loaded = load_material(sources->front(), options.material);
  outputs.protect(loaded.files);
  if (!options.save.empty() && !loaded.parts.empty()) {
    throw InputError(
        "--save writes a variant of an MDL definition; a graph's values are in its own file");
  }
  const std::string report = inspection(loaded, options);
  if (!options.save.empty()) save_instance(loaded.instance, options);
  write_output(options.output, report);
  return Exit::kDone;
}

}  // namespace traxlab::app
