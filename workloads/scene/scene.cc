#include "workloads/scene/scene.hpp"

#include <algorithm>

#include "support/choices.hpp"
#include "support/data_directory.hpp"
#include "support/error.hpp"
#include "support/text.hpp"
#include "workloads/scene/framing.hpp"
#include "workloads/scene/gltf/gltf.hpp"
#include "workloads/scene/obj.hpp"

namespace traxlab::scene {
namespace {

bool is_gltf(const std::filesystem::path& path) {
  const std::string extension = lower_case(path.extension().native());
  return extension == ".gltf" || extension == ".glb";
}

/// Null for automatic framing.
const Camera* chosen_camera(const std::vector<Camera>& cameras, const SceneFiles& files) {
  if (files.camera.empty()) return cameras.empty() ? nullptr : cameras.data();
  std::vector<std::string> names;
  for (const Camera& camera : cameras) {
    if (camera.name == files.camera) return &camera;
    names.push_back(camera.name);
  }
  if (files.camera == "auto") return nullptr;
  const std::size_t number = parse_number<std::size_t>(files.camera).value_or(cameras.size());
  if (number < cameras.size()) return &cameras[number];
  names.emplace_back("auto");
  throw InputError(files.model, unknown_choice_message("camera", files.camera, names));
}

/// The memory map's light is a point, so a directional one is put far away.
Vec3 point_for(const Light& light, const Box& box) {
  if (light.kind != Light::Kind::kDirectional) return light.position;
  return box.centre() - light.direction * (100 * length(box.size()));
}

void choose_view_and_light(Scene& scene, const SceneFiles& files) {
  const Camera* const camera = chosen_camera(scene.mesh.cameras, files);
  const std::vector<Light>& lights = scene.mesh.lights;
  if (files.view.empty() && camera != nullptr) scene.view = camera->view;
  if (files.light.empty() && !lights.empty()) {
    scene.light = point_for(lights[0], scene.bvh.nodes[0].box);
  }
  scene.view_is_automatic = files.view.empty();
  scene.light_is_automatic = files.light.empty() && lights.empty();
  const bool needs_view = files.view.empty() && camera == nullptr;
  if (!needs_view && !scene.light_is_automatic) return;
  const Framing framing(scene.mesh, scene.bvh, /*y_is_up=*/is_gltf(files.model));
  if (needs_view) scene.view = framing.view();
  if (scene.light_is_automatic) scene.light = framing.light(scene.view);
}

/// A survey's or a city's coordinates can leave a float few bits for the shape itself.
void warn_if_coarse(const Mesh& mesh, const std::filesystem::path& path, LoadReport& report) {
  constexpr float kMostSizesAway = 1000;
  Box box;
  for (const Vec3 position : mesh.positions) box = box.with(position);
  const float size = largest(box.size()), away = largest(max(abs(box.low), abs(box.high)));
  if (away <= kMostSizesAway * size || size == 0) return;
  report.warnings.push_back(fmt::format(
      "{}: the model is {:.3g} across and {:.3g} from the origin, where floats step by {:.2g}, so "
      "finer detail is lost; move it to the origin",
      path.string(), size, away, std::nextafter(away, Box::kInfinity) - away));
}

}  // namespace

void LoadReport::add_file(const std::filesystem::path& path) {
  if (names_.insert(path.native()).second) files.push_back(path);
}

Mesh read_model(const std::filesystem::path& path, LoadReport& report, bool map_textures) {
  const std::string extension = lower_case(path.extension().native());
  if (!is_gltf(path) && extension != ".obj" && extension != ".objl") {
    throw InputError(path, "a model is a .gltf, .glb or .obj file, or an .objl list of .obj files");
  }
  Mesh mesh = (is_gltf(path) ? read_gltf : read_obj)(path, report, map_textures);
  if (mesh.triangles.empty()) throw InputError(path, "the model has no faces");
  warn_if_coarse(mesh, path, report);
  for (Triangle& triangle : mesh.triangles) {
    if (triangle.material == Triangle::kGrey) triangle.material = mesh.materials.size();
  }
  Material& grey = mesh.materials.emplace_back();
  grey.ambient.color = grey.diffuse.color = grey.specular.color = {0.78F, 0.78F, 0.78F};
  return mesh;
}

Scene load_scene(const SceneFiles& files) {
  Scene scene;
  // The small files first: a slip in one is reported without waiting for the model.
  if (!files.view.empty()) {
    scene.view = read_view(files.view);
    scene.report.add_file(files.view);
  }
  if (!files.light.empty()) {
    scene.light = read_light(files.light);
    scene.report.add_file(files.light);
  }
  scene.mesh = read_model(files.model, scene.report, files.map_textures);
  scene.bvh = build_bvh(scene.mesh);
  choose_view_and_light(scene, files);
  return scene;
}

std::optional<SceneFiles> example_scene(std::string_view program) {
  if (program != "pathtracer") return std::nullopt;
  const std::filesystem::path folder = data_directory() / "workloads/examples/pavilion";
  return SceneFiles{folder / "pavilion.obj", folder / "pavilion.view", folder / "pavilion.light"};
}

}  // namespace traxlab::scene
