#include "app/material/forms/form_options.hpp"

#include <algorithm>
#include <sstream>

#include "app/console/terminal.hpp"
#include "support/choices.hpp"
#include "support/error.hpp"
#include "workloads/scene/scene.hpp"

namespace traxlab::app {
namespace {

/// Its faces then lie within 0.0002 of the sphere.
constexpr int kBakedBallRings = 128;
constexpr std::uint32_t kMostTexelSamples = 4096;

baking::UvRange parse_uv_range(const std::string& text) {
  std::istringstream words(text);
  std::vector<float> ends;
  for (std::string word; words >> word;) ends.push_back(parse_float(word));
  if (ends.size() != 4 || !(ends[0] < ends[2] && ends[1] < ends[3])) {
    throw InputError("expected the lower left corner, and then the upper right one");
  }
  return {ends[0], ends[1], ends[2], ends[3]};
}

baking::PixelFormat parse_pixel_format(const std::string& text) {
  const std::vector<std::string> names = {"png8", "png16", "exr"};
  const auto found = std::ranges::find(names, text);
  if (found == names.end()) throw InputError(unknown_choice_message("format", text, names));
  return static_cast<baking::PixelFormat>(found - names.begin());
}

}  // namespace

void BakeSettings::take_time(const MaterialOptions& material) {
  if (material.has_time) options.time = static_cast<float>(material.time);
}

void BakeSettings::load_mesh(std::vector<std::filesystem::path>& inputs) {
  const bool is_model = !mesh.empty() && mesh != "ball";
  if (!is_model && !mesh_material.empty()) throw InputError("--mesh-material needs --mesh FILE");
  if (mesh.empty()) return;
  if (!is_model) {
    options.mesh = std::make_shared<baking::Faces>(baking::ball_faces(kBakedBallRings));
    return;
  }
  scene::LoadReport report;
  const scene::Mesh model = scene::read_model(mesh, report, /*map_textures=*/false);
  for (const std::string& warning : report.warnings) print_warning(warning);
  inputs.insert(inputs.end(), report.files.begin(), report.files.end());
  try {
    options.mesh = std::make_shared<baking::Faces>(baking::faces_of(model, mesh_material));
  } catch (const InputError& error) {
    throw InputError(mesh, error.what());
  }
}

Option rules_option(std::vector<std::filesystem::path>& files) {
  return {"--rules", "FILE", "rules to try before the model's own; repeatable",
          [&files](const std::string& file) { files.emplace_back(file); }};
}

Option format_option(BakeSettings& settings) {
  return {"--format", "png8|png16|exr", "of the textures (png8)",
          [&](const std::string& text) { settings.format = parse_pixel_format(text); }};
}

Option mipmaps_option(BakeSettings& settings) {
  return {"--mipmaps", "", "filter every texture, and not only those made from images",
          [&](const std::string&) { settings.mipmaps = baking::Mipmaps::kAlways; }};
}

void add_bake_options(CommandLine& line, BakeSettings& settings) {
  baking::BakeOptions& options = settings.options;
  line.add(
      "Baking",
      {format_option(settings),
       {"--size", "N|WxH", "of each texture (1024)",
        store_size(options.width, options.height, baking::BakeOptions::kMaxSide)},
       {"--samples", "N", "in each texel (1, at its centre)",
        store(options.samples, 1, kMostTexelSamples)},
       {"--uv-range", "U0 V0 U1 V1", "what a texture spans (0 0 1 1, grown to hold the mesh)",
        [&](const std::string& text) { options.range = parse_uv_range(text); }},
       {"--separate", "", "a file for each value; otherwise scalars share a file's channels",
        [&](const std::string&) { settings.packing = baking::Packing::kSeparate; }},
       mipmaps_option(settings),
       {"--mesh", "FILE|ball", "bake over an OBJ or glTF model, or the ball of `material render`",
        store(settings.mesh)},
       {"--mesh-material", "NAME", "only over its faces of that material",
        store(settings.mesh_material)},
       {"--gutter", "N", "texels by which the mesh's islands grow (8)",
        store(options.gutter, 0, baking::BakeOptions::kMaxSide)},
       {"--allow-overlap", "", "where its faces share texels, the first has them",
        set_true(options.allow_overlap)},
       {"--jobs", "N", "host threads (one for each core)", store(options.jobs, 1, 1024)}});
}

}  // namespace traxlab::app
