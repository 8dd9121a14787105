#include "tests/workloads/tracer/stage.hpp"

#include <fmt/core.h>

#include "support/data_directory.hpp"

namespace traxlab::test {
namespace {

struct KitMaterial {
  const char* name;
  const char* definition;
  const char* arguments;
};

constexpr const char* kMatteArguments = "tint=color(0) glow=color(0) opacity=1.0 lean=float3(0)";
constexpr const char* kClearArguments =
    "ior=1.0 absorption=color(0) scattering=color(0) glow=color(0) bias=0.0";
constexpr KitMaterial kKit[] = {{"ground", "matte", kMatteArguments},
                                {"wall", "matte", kMatteArguments},
                                {"lamp", "matte", kMatteArguments},
                                {"bulb", "bulb", "power=color(0)"},
                                {"glass", "clear", kClearArguments},
                                {"water", "clear", kClearArguments},
                                {"sheet", "sheet", "tint=color(0) front=color(0) back=color(0)"},
                                {"shiny", "shiny", "roughness=0.3"},
                                {"mirror", "mirror", ""},
                                {"fur", "fur", ""},
                                {"ruler", "ruler", ""}};

std::string spelled(Vec3 a) { return fmt::format("{} {} {}", a.x, a.y, a.z); }

}  // namespace

Vec3 mean_color(const scene::Picture& picture) {
  Vec3 sum;
  for (std::size_t i = 0; i < picture.rgb.size(); i += 3) {
    sum = sum + Vec3{picture.rgb[i], picture.rgb[i + 1], picture.rgb[i + 2]};
  }
  return sum / static_cast<float>(picture.width * picture.height);
}

testing::Matcher<Vec3> IsColor(Vec3 expected, float tolerance) {
  const auto near = [&](float value) {
    return testing::FloatNear(value, value * tolerance + 1e-7F);
  };
  return testing::FieldsAre(near(expected.x), near(expected.y), near(expected.z));
}

Stage::Stage() {
  const std::string kit = data_directory() / "tests/workloads/tracer/kit.mdl";
  std::string library;
  for (const auto& [name, definition, arguments] : kKit) {
    library += fmt::format("newmtl {}\n", name);
    bindings_.insert(bindings_.end(),
                     {"--material", fmt::format("{}={}::{}", name, kit, definition)});
    for (const std::string& argument : words(arguments)) set(fmt::format("{}:{}", name, argument));
    faces_ += fmt::format("usemtl {}\nv 0 0 0\nf -1 -1 -1\n", name);  // of no area, but a use
  }
  folder_.write("stage.mtl", library);
  look({0, 0, 10}, {0, 0, 0});
}

void Stage::add_square(const std::string& material, Vec3 middle, Vec3 u, Vec3 v) {
  for (const Vec3 corner : {middle - u - v, middle + u - v, middle + u + v, middle - u + v}) {
    faces_ += fmt::format("v {}\nvt {} {}\n", spelled(corner), corner.x, corner.y);
  }
  faces_ += fmt::format("usemtl {}\nf -4/-4 -3/-3 -2/-2 -1/-1\n", material);
}

void Stage::add_box(const std::string& material, Vec3 middle, Vec3 half_sizes) {
  const Vec3 axes[] = {{half_sizes.x, 0, 0}, {0, half_sizes.y, 0}, {0, 0, half_sizes.z}};
  for (int i = 0; i < 3; ++i) {
    const Vec3 u = axes[(i + 1) % 3], v = axes[(i + 2) % 3];
    add_square(material, middle + axes[i], u, v);
    add_square(material, middle - axes[i], v, u);
  }
}

void Stage::look(Vec3 eye, Vec3 at, float half_width) {
  folder_.write("stage.view", fmt::format("{0}\n{1}\n0 1 0\n0 -{2} {2} -{2} {2} 1\n", spelled(eye),
                                          spelled(at - eye), half_width));
}

void Stage::set(const std::string& assignment) {
  bindings_.insert(bindings_.end(), {"--material-arg", assignment});
}

std::vector<std::string> Stage::scene_options(const std::string& options) {
  folder_.write("stage.obj", "mtllib stage.mtl\n" + faces_);
  std::vector<std::string> all =
      words("pathtracer --model stage.obj --view-file stage.view --background 0 0 0", bindings_);
  std::ranges::copy(words(options), std::back_inserter(all));
  return all;
}

scene::Picture Stage::picture(const std::string& options) {
  std::vector<std::string> arguments = scene_options(
      "--native --jobs 1 --size 4 --num-samples 256 --ray-depth 1 --image a.exr " + options);
  arguments.insert(arguments.begin(), "run");
  const ProcessResult result = run_traxlab(folder_, arguments);
  if (!result.status.ok()) throw std::runtime_error(result.errors);
  return scene::read_image(folder_ / "a.exr");
}

}  // namespace traxlab::test
