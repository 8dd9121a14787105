#include <fmt/core.h>

#include "app/material/forms/form_report.hpp"
#include "app/material/forms/saving.hpp"
#include "app/material/material_commands.hpp"
#include "app/workload/code_options.hpp"
#include "app/workload/missing_textures.hpp"
#include "support/choices.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace traxlab::app {
namespace {

constexpr const char* kBakeIntroduction =
    R"(Usage: traxlab material bake FILE.mdl[::NAME] | GRAPH.yaml [--to MODEL] [--path PATH] -o PATH

Turns expressions into textures, or into constants where that is what they are. With --path, or for
a function, it writes one picture. Otherwise it writes a material that reads its textures: with its
own layers, or distilled --to a model. What depends on more than the texture coordinates needs a
--mesh.
)";

constexpr const char* kBakeExamples =
    R"(  traxlab material bake layered.mdl --path surface.scattering.base.tint -o tint.png
  traxlab material bake layered.mdl --to ue4 --size 512 --samples 16 -o baked
  traxlab material bake marble.mdl --mesh statue.obj -o statue.glb
)";

struct BakeCommandOptions {
  FormOptions form;
  std::string path;
  std::optional<baking::Meaning> meaning;
};

baking::Meaning parse_meaning(const std::string& text) {
  if (text == "color") return baking::Meaning::kColor;
  if (text == "data") return baking::Meaning::kData;
  if (text == "normal") return baking::Meaning::kDirection;
  throw InputError(unknown_choice_message("kind", text, {"color", "data", "normal"}));
}

baking::PixelFormat picture_format(const FormOptions& options) {
  const std::string ending = lower_case(std::filesystem::path(options.output).extension().string());
  const baking::PixelFormat format = options.baking.format.value_or(
      ending == ".exr" ? baking::PixelFormat::kExr : baking::PixelFormat::kPng8);
  if (ending == baking::extension_of(format)) return format;
  throw InputError(
      fmt::format("-o {}: one value is baked to a {} file", options.output,
                  options.baking.format ? baking::extension_of(format) : ".png or .exr"));
}

/// Under --to, a path is one of the model's parameters, or else leads into the distilled material.
material::CompiledMaterial source_of_path(const LoadedMaterial& loaded,
                                          const BakeCommandOptions& options) {
  if (options.form.model.empty()) return loaded.compiled;
  const distill::Distilled distilled =
      distill::distill(loaded.compiled, distill::Model(options.form.model, options.form.rules));
  if (options.form.trace) print(stdout, steps_text(distilled, Style::of(stdout)));
  const bool is_in_material = options.path.find('.') != std::string::npos &&
                              distilled.parameters.find(options.path) == nullptr;
  return is_in_material ? distilled.material : distilled.parameters;
}

void bake_picture(const LoadedMaterial& loaded, BakeCommandOptions& options) {
  const baking::PixelFormat format = picture_format(options.form);
  refuse_missing_textures(loaded.instance);
  std::vector<std::filesystem::path> inputs = loaded.files;
  options.form.baking.take_time(options.form.material);
  options.form.baking.load_mesh(inputs);
  const material::CompiledMaterial source = source_of_path(loaded, options);
  const baking::Request request = {options.path, options.meaning.value_or(baking::meaning_of(
                                                     options.path, source.at(options.path)->type))};
  const baking::Bake baked = baking::bake(source, {request}, options.form.baking.options);
  const baking::Texture& texture = *baked.textures.front();
  write_files(
      {{options.form.output, encode_texture(texture, format, encoding_of(texture, format))}},
      inputs);
  if (texture.is_constant())
    print(stdout, fmt::format("It is the constant {}\n", constant_text(texture)));
  print(stdout, fmt::format("Saved {}: {}\n", options.form.output, texture_text(texture, format)));
}

}  // namespace

Exit material_bake_command(const Arguments& arguments) {
  BakeCommandOptions options;
  options.form.bake = true;
  CommandLine line(kBakeIntroduction, kBakeExamples);
  add_material_options(line, options.form.material);
  add_model_options(line, options.form);
  line.add(
      "Output",
      {{"-o", "PATH", "FILE.png or FILE.exr; or FILE.mdl[::NAME], FILE.gltf, FILE.glb or a folder",
        store(options.form.output)},
       {"--path", "PATH", "only this value, or this parameter of the model", store(options.path)},
       {"--as", "color|data|normal", "what that value is (by its type and name)",
        [&](const std::string& text) { options.meaning = parse_meaning(text); }}});
  add_bake_options(line, options.form.baking);
  const std::optional<Arguments> names = line.parse(arguments);
  if (!names) return Exit::kDone;
  const std::string& source = only_material(*names);
  if (options.form.output.empty()) throw InputError("say where to write, with -o PATH");

  const LoadedMaterial loaded = load_material(source, options.form.material);
  if (!options.path.empty() || !loaded.compiled.root()->type->is_material()) {
    bake_picture(loaded, options);
  } else if (options.meaning) {
    throw InputError("--as needs --path");
  } else {
    make_form(loaded, options.form);
  }
  return Exit::kDone;
}

}  // namespace traxlab::app
