#include "workloads/scene/scene.hpp"

#include <algorithm>

#include "support/data_directory.hpp"
#include "support/error.hpp"
#include "support/text.hpp"
#include "workloads/scene/framing.hpp"
#include "workloads/scene/obj.hpp"

namespace traxlab::scene {

void LoadReport::add_file(const std::filesystem::path& path) {
  const auto same = [&](const std::filesystem::path& file) {
    return file.native() == path.native();
  };
  if (std::ranges::none_of(files, same)) files.push_back(path);
}

Mesh read_model(const std::filesystem::path& path, LoadReport& report, bool map_textures) {
  const std::string extension = lower_case(path.extension().native());
  if (extension != ".obj" && extension != ".objl") {
    throw InputError(path, "a model is an .obj file, or an .objl list of them");
  }
  Mesh mesh = read_obj(path, report, map_textures);
  if (mesh.triangles.empty()) throw InputError(path, "the model has no faces");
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

  scene.view_is_automatic = files.view.empty();
  scene.light_is_automatic = files.light.empty();
  if (files.view.empty() || files.light.empty()) {
    const Framing framing(scene.mesh, scene.bvh);
    if (files.view.empty()) scene.view = framing.view();
    if (files.light.empty()) scene.light = framing.light(scene.view);
  }
  return scene;
}

std::optional<SceneFiles> example_scene(std::string_view program) {
  if (program != "pathtracer") return std::nullopt;
  const std::filesystem::path folder = data_directory() / "workloads/examples/pavilion";
  return SceneFiles{folder / "pavilion.obj", folder / "pavilion.view", folder / "pavilion.light"};
}

}  // namespace traxlab::scene
