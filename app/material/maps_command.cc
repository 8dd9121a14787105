// traxlab material maps
#include <bit>
#include <numbers>

#include "app/console/output_files.hpp"
#include "app/console/terminal.hpp"
#include "app/material/material_commands.hpp"
#include "app/workload/shading_options.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "workloads/scene/picture.hpp"
#include "workloads/shading/environment_maps.hpp"
#include "workloads/tracer/studio.hpp"

namespace traxlab::app {
namespace {

constexpr const char* kMapsIntroduction = R"(Usage: traxlab material maps ENVIRONMENT -o DIR

Filters an environment for the surfaces of ::traxlab::mapped, and writes mirror.exr, blurred.exr and
irradiance.exr. ENVIRONMENT is a latitude-longitude .hdr or .exr file, or the word studio.)";

constexpr const char* kMapsExamples = R"(  traxlab material maps sunset.hdr -o sunset
  traxlab material render ::traxlab::mapped::lambert --environment sunset.hdr \
      --arg 'irradiance=texture_2d("sunset/irradiance.exr")')";

/// A factor that lays tiles on the ground, so that a mirror has something to show below.
float floor_tiles(scene::Vec3 direction) {
  if (direction.y >= 0) return 1;
  const float tile = std::floor(direction.x / direction.y) + std::floor(direction.z / direction.y);
  const float contrast =
      std::clamp(-direction.y - 0.15F, 0.F, 0.3F);  // none where they would alias
  return std::fmod(tile, 2.F) == 0 ? 1 + contrast : 1 - contrast;
}

/// The studio, with its floor, and its key light as a small disc of the same irradiance.
shading::Environment studio_with_key_light() {
  shading::Environment map = tracer::studio_environment();
  const scene::Light key = tracer::studio_key_light();
  std::vector<float> shares;
  double solid_angle = 0;
  for (std::size_t i = 0; i < map.texels.size(); ++i) {
    const scene::Vec3 direction = map.direction(i % map.width, i / map.width);
    map.texels[i] = map.texels[i] * floor_tiles(direction);
    shares.push_back(std::max(-dot(direction, key.direction) - 0.997F, 0.F));
    solid_angle += shares[i] * std::hypot(direction.x, direction.z) * 2 * std::numbers::pi *
                   std::numbers::pi / static_cast<double>(map.texels.size());
  }
  for (std::size_t i = 0; i < map.texels.size(); ++i) {
    map.texels[i] = map.texels[i] + key.intensity * static_cast<float>(shares[i] / solid_angle);
  }
  return map;
}

/// With 10 bits of fraction, as a half has, but a float's range. That compresses to a third.
std::string map_file(const shading::Environment& map) {
  scene::Picture picture{map.width, map.height, {}};
  for (const scene::Vec3& texel : map.texels) {
    for (const float value : {texel.x, texel.y, texel.z}) {
      picture.rgb.push_back(
          std::bit_cast<float>((std::bit_cast<std::uint32_t>(value) + 0x1000) & ~0x1FFFU));
    }
  }
  return scene::encode_exr(picture, /*compressed=*/true);
}

}  // namespace

Exit material_maps_command(const Arguments& arguments) {
  std::filesystem::path folder;
  std::uint32_t size = 512;
  ShadingOptions options;
  CommandLine line(kMapsIntroduction, kMapsExamples);
  line.add("Options", {{"-o", "DIR", "the folder for the three maps", store(folder)},
                       {"--size", "N", "the height of the sharpest, a power of two (512)",
                        store(size, 16, 2048)}});
  line.add("Options", environment_adjustments(options));
  const std::optional<Arguments> names = line.parse(arguments);
  if (!names) return Exit::kDone;
  if (names->size() != 1 || folder.empty())
    throw InputError("name one environment, and a folder with -o");
  if (!std::has_single_bit(size))
    throw InputError(fmt::format("--size: {} is not a power of two", size));

  const std::string& name = names->front();
  const shading::Environment source =
      name == "studio" ? studio_with_key_light() : shading::read_environment(name);
  std::error_code reported_below;
  std::filesystem::create_directories(folder, reported_below);
  const std::array files = {folder / "mirror.exr", folder / "blurred.exr",
                            folder / "irradiance.exr"};
  OutputFiles outputs;
  for (const std::filesystem::path& file : files) outputs.add("-o", file);
  outputs.protect({name});
  const shading::EnvironmentMaps maps = shading::make_environment_maps(
      source, size, {options.environment_scale, options.environment_rotation});
  write_outputs({{files[0], map_file(maps.mirror)},
                 {files[1], map_file(maps.blurs)},
                 {files[2], map_file(maps.irradiance)}});
  for (std::size_t i = 0;
       const shading::Environment* map : {&maps.mirror, &maps.blurs, &maps.irradiance}) {
    print(stdout, fmt::format("{}: {} x {}\n", files[i++].string(), map->width, map->height));
  }
  return Exit::kDone;
}

}  // namespace traxlab::app
