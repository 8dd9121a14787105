#include <fmt/format.h>

#include "app/material/forms/saving.hpp"
#include "app/material/material_commands.hpp"
#include "app/workload/code_options.hpp"
#include "compiler/distill/distill.hpp"
#include "support/error.hpp"

namespace traxlab::app {
namespace {

constexpr const char* kDistillIntroduction =
    R"(Usage: traxlab material distill FILE.mdl[::NAME] | GRAPH.yaml --to MODEL [-o PATH] [OPTIONS]

Rewrites a material into one of a fixed model, and shows the path and value of each of the model's
parameters. An MDL file keeps their expressions. In glTF, in a folder or with --bake, they become
textures.
)";

constexpr const char* kDistillExamples =
    R"(  traxlab material distill layered.mdl --to ue4 --trace
  traxlab material distill layered.mdl --to diffuse_glossy -o simple.mdl
  traxlab material distill marble.mdl --to ue4 --mesh ball -o marble.glb
)";

}  // namespace

Exit material_distill_command(const Arguments& arguments) {
  FormOptions options;
  CommandLine line(kDistillIntroduction, kDistillExamples);
  add_material_options(line, options.material);
  add_model_options(line, options);
  line.add("Output",
           {{"-o", "PATH", "FILE.mdl[::NAME], FILE.gltf, FILE.glb, a folder, or - to print MDL",
             store(options.output)},
            {"--bake", "", "give the MDL file textures in place of expressions",
             set_true(options.bake)}});
  add_bake_options(line, options.baking);
  const std::optional<Arguments> names = line.parse(arguments);
  if (!names) return Exit::kDone;
  const std::string& source = only_material(*names);
  if (options.model.empty()) {
    throw InputError(
        fmt::format("choose a model with --to: {}", fmt::join(distill::model_names(), ", ")));
  }
  make_form(load_material(source, options.material), options);
  return Exit::kDone;
}

}  // namespace traxlab::app
