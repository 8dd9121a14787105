#include "app/material/material_source.hpp"

#include <algorithm>

#include "app/material/material_commands.hpp"
#include "app/terminal.hpp"
#include "support/error.hpp"

namespace traxlab::app {
namespace {

void warn_of_values_out_of_range(const material::Instance& instance) {
  for (const ir::Variable* parameter : instance.definition().function().parameters) {
    const std::optional<material::Argument>& given = instance.given()[parameter->index];
    const std::string problem = given ? material::range_problem(*parameter, given->value()) : "";
    if (!problem.empty()) print_warning(fmt::format("--arg {}: {}", parameter->name, problem));
  }
}

}  // namespace

void add_material_options(CommandLine& command_line, MaterialOptions& options) {
  command_line.add(
      "Material",
      {mdl_path_option(options.mdl_paths),
       {"--arg", "NAME=VALUE", "set a parameter to an MDL value or call; repeatable",
        append(options.arguments)},
       {"--class", "", "keep the arguments as parameters, in an argument block",
        [&](const std::string&) { options.compile.mode = material::Mode::kClass; }},
       {"--fold", "NAME", "with --class, compile this argument in all the same; repeatable",
        append(options.compile.fold)},
       {"--fold-switches", "", "with --class, compile in every bool and enum",
        set_true(options.compile.fold_switches)}});
}

LoadedMaterial load_material(const std::string& source, const MaterialOptions& options) {
  mdl::Loader loader(options.mdl_paths);
  material::Instance instance(material::definition_at(source, loader));
  for (const std::string& assignment : options.arguments)
    material::assign(instance, assignment, loader, "--arg");
  print_diagnostics(loader.take_warnings());
  warn_of_values_out_of_range(instance);
  const material::CompiledMaterial compiled = material::compile(instance, options.compile);
  return {instance, compiled, material::files_of(compiled)};
}

}  // namespace traxlab::app
