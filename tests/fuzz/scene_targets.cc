// Models, views, lights, images and memory dumps.
#include "compiler/backend/textures/image_file.hpp"
#include "support/files.hpp"
#include "tests/fuzz/target.hpp"
#include "tests/workloads/gltf_file.hpp"
#include "workloads/scene/layout.hpp"
#include "workloads/shading/environment.hpp"
#include "workloads/shading/pbr_instance.hpp"
#include "workloads/tracer/scene_tables.hpp"

namespace traxlab::fuzz {
namespace {

using test::bytes_of;

constexpr const char* kObj = R"(mtllib a.mtl
o thing
v 0 0 0 0.5 0.5 0.5
v 2 0 0
v 2 2 0
v 1 0.5 0
v 0 2 0
v 1 1 3
vt 0 1
vt 0.5 0.25 0
vn 0 0 1
usemtl a
f 1/1/1 2/2/1 3/1/1 4/2/1 \
  5/1/1
usemtl b
f -1//1 -2//1 -3//1
f 1 2 6
f 2/1 3/2 6/1
)";

constexpr const char* kMtl = R"(newmtl a
illum 2
Ka 0.1
Kd 0.5 0.25 1
Ns 30
d 0.5
map_Kd -s 2 3 1 -o 0.5 0 0 -clamp on a.png
map_Ks C:\maps\A.PNG
map_d a.png
map_Bump -bm 0.5 a.png
newmtl b
illum 7
Ni 1.5
Tf 1 0.5 1
Ke 2 2 2
Pr 0.5
Pm 1
norm a.png
)";

std::string small_png() { return test::png_of(2, 1, {255, 0, 0, 10, 20, 250}); }

scene::Scene lay_out_scene(const scene::SceneFiles& files, std::size_t variety = 0) {
  scene::Scene scene = scene::load_scene(files);
  scene::LayoutOptions options{.width = 2, .height = 2, .program = {}};
  options.wide_bvh = variety % 3 == 1;
  options.subtree_size = variety % 3 == 2 ? 64 : 0;
  scene::lay_out(&scene, options);
  return scene;
}

/// As both kinds of program take it: with the memory map's materials, and with MDL.
void use_model(const std::filesystem::path& file, std::size_t variety, bool shades) {
  const scene::Scene scene = lay_out_scene({file, {}, {}, "", !shades}, variety);
  tracer::pack_corners(scene.mesh, scene.bvh, 4);
  tracer::pack_emitters(tracer::facets_of(scene.mesh, scene.bvh),
                        std::vector<double>(scene.mesh.materials.size(), 1));
  tracer::pack_lamps(scene.mesh.lights, 1);
  static mdl::Loader loader;
  for (const scene::Material& material : scene.mesh.materials) {
    if (shades && material.pbr) shading::pbr_instance(*material.pbr, loader);
  }
}

/// The files of a small scene, of which one holds `bytes`.
scene::SceneFiles small_scene(const std::string& name, std::string_view bytes) {
  static std::string last_name;
  if (std::exchange(last_name, name) != name) {
    as_file("a.obj", kObj);
    as_file("a.mtl", kMtl);
    as_file("a.png", small_png());
    as_file("a.view", "0 0 9 0 0 -1 0 1 0 0 -1 1 -1 1 2");
    as_file("a.light", "1 2 3");
  }
  const std::filesystem::path folder = as_file(name, bytes).parent_path();
  return {folder / "a.obj", folder / "a.view", folder / "a.light"};
}

void read_obj(std::string_view input) {
  use_model(small_scene("a.obj", input).model, input.size(), false);
}

void read_mtl(std::string_view input) {
  use_model(small_scene("a.mtl", input).model, 0, input.size() % 2 == 0);
}

Seeds gltf_seeds() {
  test::GltfFile file;
  const std::vector<float> units = {0, 0, 1, 0, 1, 0, 1, 0, 0};
  file.attribute("NORMAL") = file.accessor("VEC3", units);
  file.attribute("TEXCOORD_0") = file.accessor<std::uint16_t>("VEC2", {0, 0, 9, 0, 0, 9}, true);
  file.attribute("JOINTS_0") = file.accessor("VEC4", std::vector<std::uint8_t>(12));
  const int fours = file.accessor("VEC4", std::vector<float>(12, 0.25F));
  for (const char* name : {"TANGENT", "COLOR_0", "WEIGHTS_0"}) file.attribute(name) = fours;
  file.primitive()["indices"] = file.accessor<std::uint8_t>("SCALAR", {0, 1, 2});
  file.set("/accessors/0/sparse",
           R"({"count": 1, "indices": {"bufferView": 5, "componentType": 5121},
      "values": {"bufferView": 1}})");
  file.set("/meshes/0/primitives/0/targets", R"([{"POSITION": 1}])")
      .set("/meshes/0/weights", "[0.5]");
  file.texture(small_png());
  file.set("/textures/0/sampler", "0").set("/samplers/0", R"({"wrapS": 33648, "magFilter": 9728})");
  file.material(R"({"alphaMode": "MASK", "alphaCutoff": 0.5, "emissiveFactor": [1, 1, 1],
      "normalTexture": {"index": 0, "scale": 2}, "pbrMetallicRoughness": {"baseColorTexture": {"index": 0,
        "extensions": {"KHR_texture_transform": {"rotation": 1, "scale": [2, 2], "texCoord": 0}}}},
      "extensions": {"KHR_materials_ior": {"ior": 1.3}, "KHR_materials_transmission": {"transmissionFactor": 1},
        "KHR_materials_volume": {"thicknessFactor": 1, "attenuationDistance": 2, "attenuationColor": [1, 0.5, 1]}}})");
  file.set(
      "/nodes",
      R"([{"mesh": 0, "skin": 0}, {"children": [2, 3], "rotation": [0, 0, 0, 1], "scale": [1, -2, 1]},
      {"mesh": 0, "extensions": {"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": 1}}}},
      {"camera": 0, "matrix": [1,0,0,0, 0,1,0,0, 0,0,1,0, 0,0,5,1], "extensions": {"KHR_lights_punctual": {"light": 0}}}])");
  file.set("/scenes", R"([{"nodes": [0, 1]}])").set("/skins", R"([{"joints": [1]}])");
  file.set("/cameras", R"([{"type": "perspective", "perspective": {"yfov": 1, "znear": 0.1}}])");
  file.set("/extensions/KHR_lights_punctual/lights",
           R"([{"type": "spot", "range": 9, "intensity": 2, "spot": {"outerConeAngle": 0.5}}])");
  as_file("a.bin", file.binary);
  const std::string glb = file.glb();
  file.set("/buffers/0/uri", R"("a.bin")");
  return {glb, file.json.dump(0)};
}

void read_texture_file(std::string_view input) {
  constexpr ir::TypeKind kShapes[] = {ir::TypeKind::kTexture2d, ir::TypeKind::kTexture3d,
                                      ir::TypeKind::kTextureCube};
  const auto file = as_file("texture", input);
  // The first shape fits any image, and the others only some.
  for (const ir::TypeKind shape : kShapes) {
    try {
      backend::halved(backend::read_image(file, ir::Value::of_resource(ir::basic_type(shape), {})),
                      shape == ir::TypeKind::kTexture3d);
    } catch (const InputError&) {
      if (shape == kShapes[0]) throw;
    }
  }
  shading::pack_environment(shading::read_environment(file));
}

Seeds picture_seeds() {
  const scene::Picture picture{2, 12, std::vector<float>(72, 0.5F)};
  const std::string tga = bytes_of<std::uint16_t>({0, 2, 0, 0, 0, 0, 2, 1, 24}) + "abcdef";
  const std::string bmp =
      "BM" + bytes_of<std::uint32_t>({62, 0, 54, 40, 2, 1, 1 | 24 << 16, 0, 8, 0, 0, 0, 0, 1, 2});
  const std::string hdr = "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 1 +X 8\n" +
                          bytes_of<std::uint8_t>({2, 2, 0, 8, 136, 1, 136, 2, 136, 3, 136, 128});
  return {small_png(),
          scene::encode_image(picture, scene::ImageFormat::kPpm),
          tga,
          bmp,
          hdr,
          scene::encode_exr(picture, false),
          scene::encode_exr(picture, true)};
}

Seeds texture_seeds() {
  std::vector<std::uint32_t> dds(37 + 6, 0);
  dds[0] = 0x20534444;  // "DDS "
  dds[3] = 6;
  dds[4] = 1;
  dds[20] = 4;  // a format by its code: one float
  dds[21] = 114;
  Seeds seeds = picture_seeds();
  seeds.push_back(bytes_of(dds));
  dds[20] = 0x40;  // by masks
  dds[22] = 32;
  for (int channel = 0; channel < 3; ++channel) dds[23 + channel] = 255U << 8 * channel;
  seeds.push_back(bytes_of(dds));
  return seeds;
}

Seeds memory_seeds() {
  const scene::Scene scene = scene::load_scene(small_scene("a.obj", kObj));
  const std::filesystem::path file = scratch_folder() / "seed.bin";
  scene::write_memory_dump(file,
                           scene::lay_out(&scene, {.width = 2, .height = 2, .program = {}}).words);
  return {read_file(file)};
}

}  // namespace

std::vector<Target> scene_targets() {
  const auto in_small_scene = [](const char* name) {
    return [name](std::string_view input) { lay_out_scene(small_scene(name, input)); };
  };
  return {{"obj", read_obj, [] { return Seeds{kObj}; }},
          {"mtl", read_mtl, [] { return Seeds{kMtl}; }},
          {"gltf",
           [](std::string_view input) {
             use_model(as_file("a.gltf", input), input.size(), input.size() % 2 == 0);
           },
           gltf_seeds},
          {"view", in_small_scene("a.view"),
           [] { return project_files({"workloads/examples/pavilion/pavilion.view"}); }},
          {"light", in_small_scene("a.light"), [] { return Seeds{"-7 11 9 # a lamp\n"}; }},
          {"texture", read_texture_file, texture_seeds},
          {"picture",
           [](std::string_view input) {
             scene::read_image(as_file(input.starts_with("v/1") ? "a.exr" : "a.png", input));
           },
           picture_seeds},
          {"memory",
           [](std::string_view input) {
             const isa::MemoryImage image = scene::read_memory_dump(as_file("a.bin", input));
             scene::read_frame_buffer(scene::find_frame_buffer(image.words), image.words);
           },
           memory_seeds}};
}

}  // namespace traxlab::fuzz
