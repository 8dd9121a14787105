// Distils a material to ue4, generates GLSL for the model's parameters, and draws a sphere with it.
//
//   distilling_glsl FILE.mdl[::NAME] PICTURE [SIDE [ENVIRONMENT]]
#include <fmt/core.h>

#include "compiler/backend/link_unit.hpp"
#include "compiler/backend/textures/texture_pack.hpp"
#include "compiler/distill/distill.hpp"
#include "compiler/material/compile.hpp"
#include "compiler/material/source.hpp"
#include "offscreen.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/srgb.hpp"
#include "support/text.hpp"
#include "workloads/tracer/studio.hpp"

namespace {

using namespace traxlab;

scene::Picture draw_sphere(const std::string& source, int side, const shading::Environment& light) {
  mdl::Loader loader;
  const material::Instance instance(material::definition_at(source, loader));
  const distill::Distilled ue4 =
      distill::distill(material::compile(instance), distill::Model("ue4"));

  backend::LinkUnit unit;
  for (const distill::ModelParameter& parameter : ue4.paths) {
    unit.add(ue4.parameters, parameter.name, "get_" + parameter.name);
  }
  const backend::Code code = unit.generate(backend::Language::kGlsl);
  const backend::TexturePack textures = backend::pack_textures(unit.resources(), /*mipmaps=*/false);
  return draw_offscreen("#version 430 core\n" + code.source + read_text_file(SPHERE_SHADER), side,
                        {textures.words, code.read_only}, light);
}

void run_example(const std::vector<std::string>& arguments) {
  const int side = arguments.size() > 2 ? parse_number<int>(arguments[2]).value_or(0) : 512;
  if (arguments.size() < 2 || arguments.size() > 4 || side < 1 || side > 8192) {
    throw InputError("usage: distilling_glsl FILE.mdl[::NAME] PICTURE [SIDE [ENVIRONMENT]]");
  }
  const bool is_linear = scene::image_format(arguments[1]) == scene::ImageFormat::kExr;
  scene::Picture picture =
      draw_sphere(arguments[0], side,
                  arguments.size() > 3 ? shading::read_environment(arguments[3])
                                       : tracer::studio_environment());
  for (float& value : picture.rgb) {
    // The other files truncate, so half a step makes them round.
    if (!is_linear) value = linear_to_srgb(value) + 0.5F / 255;
  }
  scene::write_image(arguments[1], picture);
}

}  // namespace

int main(int argc, char** argv) {
  try {
    run_example({argv + 1, argv + argc});
    return 0;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 2;
  }
}
