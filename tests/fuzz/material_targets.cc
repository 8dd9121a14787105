// MDL, graphs, distilling rules, bindings, and measured lights and materials.
#include <algorithm>
#include <bit>
#include <cmath>

#include "compiler/backend/link_unit.hpp"
#include "compiler/backend/measured/light_profile.hpp"
#include "compiler/backend/measured/measurement.hpp"
#include "compiler/distill/distill.hpp"
#include "compiler/graph/graph.hpp"
#include "compiler/ir/evaluate.hpp"
#include "compiler/material/source.hpp"
#include "support/data_directory.hpp"
#include "tests/compiler/mdl/well_formed.hpp"
#include "tests/fuzz/target.hpp"
#include "workloads/frame/renderer.hpp"
#include "workloads/shading/scene_materials.hpp"

namespace traxlab::fuzz {
namespace {

/// It reads the library once.
mdl::Loader& shared_loader() {
  static mdl::Loader loader;
  loader.take_warnings();
  return loader;
}

void run_on_zeros(const ir::Function& function) {
  if (function.result == nullptr) return;
  std::vector<ir::Value> arguments;
  for (const ir::Variable* parameter : function.parameters) {
    const ir::Type* type = parameter->type;
    arguments.push_back(
        ir::Value::zero(type->is_deferred_array() ? ir::array_type(type->element, 2) : type));
  }
  ir::evaluate(function, arguments, {2000, nullptr});
}

void generate_code(const material::CompiledMaterial& compiled) {
  backend::LinkUnit unit;
  for (const std::string& path : backend::texturing_paths(compiled)) unit.add(compiled, path);
  compiled.argument_block(unit.resources());
  unit.generate(backend::Language::kCpp);
}

/// Any text gives diagnostics, or a well-formed module whose functions can be run.
void read_mdl(std::string_view input) {
  const mdl::ModulePtr module = shared_loader().load_source("/nowhere/a.mdl", std::string(input));
  const std::string flaw = test::first_flaw(*module);
  require(flaw.empty(), flaw);
  for (const ir::Function* function : module->functions) run_on_zeros(*function);
  if (input.find(" material ") == input.npos) return;
  generate_code(material::compile(material::Instance(material::find_definition(module, "")),
                                  {material::Mode::kClass}));
}

Seeds mdl_seeds() {
  Seeds seeds = project_files({"workloads/examples/materials/glossy.mdl"});
  for (
      const char* text : {
          R"(export enum side { left = 2, right };
export struct pair { float a = 1.5; int[2] b = int[](1, 0x2); };
const float3x3 turn = float3x3(2.0);
typedef float3 point;
float sum(float[<n>] all) { float s = 0; for (int i = 0; i < n; ++i) s += all[i]; return s; }
export point f(uniform side s = right, pair p = pair()) [[ anno::description("a\tb\u00e9") ]] {
  switch (s) { case left: p.a *= 2; break; default: do p.b[1] >>>= 1; while (p.b[1] > 3); }
  return p.a > 1e-3f && !false ? turn * point(sum(float[](p.a, 2.0))) : math::abs(point(1, 2, 3));
})",
          R"(color waves(float2 uv, int n) { color c; while (n-- > 0) { if (n % 2 == 0) continue; c += color(uv.x / n); } return c; }
export material m(color tint = color(0.5), uniform int n = 3, float[2] w = float[](0.2, 0.8)) = let {
  float3 at = state::texture_coordinate(0);
  bsdf base = df::diffuse_reflection_bsdf(tint * waves(float2(at.x, at.y), n));
} in material(surface: material_surface(n > 1 ? df::weighted_layer(w[n], df::specular_bsdf(), base) : base),
              geometry: material_geometry(cutout_opacity: math::frac(at.z)));)"}) {
    seeds.push_back(std::string("mdl 1.10; import ::anno::*, ::df::*, ::math::*, ::state::*;\n") +
                    text);
  }
  return seeds;
}

material::Instance glossy_instance() {
  const std::filesystem::path file = data_directory() / "workloads/examples/materials/glossy.mdl";
  return material::Instance(material::definition_at(file, shared_loader()));
}

void read_arguments(std::string_view input) {
  material::Instance instance(material::definition_at("::traxlab::gltf::pbr", shared_loader()));
  for (const std::string& line : lines_of(input)) {
    material::assign(instance, line, shared_loader(), "--arg", scratch_folder());
  }
  material::compile(instance);
}

constexpr const char* kArguments = R"(roughness=0.25 * 2
normal=::math::normalize(float3(1, 2, 3))
base_color=::traxlab::gltf::tinted(color(1, 0, 0), float4(0.5))
base_color.factor=color(0.5)
thin_walled = false
)";

graph::Graph graph_of(std::string_view input) {
  return graph::Graph::load(as_file("a.yaml", input), shared_loader());
}

void read_graph(std::string_view input) {
  const graph::Graph graph = graph_of(input);
  graph.check_all();
  const graph::Lowered lowered = graph.lower(graph.output());
  lowered.arguments_at(1.5);
  generate_code(lowered.material);
}

constexpr const char* kGraph = R"(format: 1
inputs: {depth: 2.0}
subgraphs:
  twice:
    inputs: {x: float, n: {int: 2}}
    nodes:
      y: {type: multiply, a: $x, b: 2}
    output: y
nodes:
  at: {type: uv}
  a: {type: twice, x: $at.x}
  b: {type: sine, angle: {keys: {0: 0.1, 4: 0.45}, interpolation: smooth}}
  c:
    gain: $depth
    code: color(gain * $|a$, $|b$, 1.0)
  d: {type: mix, a: "#8a3324", b: $c.bgr, t: $time}
  e: {type: diffuse, tint: [$d.r, 0.5, 1]}
)";

constexpr const char* kFrame = R"(format: 1
nodes:
  arm: {type: group, rotate: [0, {keys: {0: 0, 1: 90}}, 0]}
  box: {type: object, shape: box, parent: $arm, translate: [1, 0, 0], scale: 2, shader: 1}
  ring: {type: object, shape: torus, detail: 4, shader: 0.5}
  blob: {type: raymarch_field, field: {type: sphere_sdf, radius: 1}, max_steps: 9, shader: 1}
  all: {type: render_layer, objects: [$box, $ring, $blob]}
  map: {type: shadow_map, position: [0, 5, 1], angle: 60, size: 4, layer: $all}
  lamp: {type: point_light, position: $map.position, shadow: $map}
  eye: {type: camera, position: [0, 1, 5], size: [4, 2], samples: 1, layer: $all, lights: [$lamp]}
  post: {type: processor, size: 4, shader: {type: image, texture: $eye.image}}
  screen: {type: screen, source: $post, size: [4, 4], fps: 2}
)";

/// All but the launches.
void read_frame(std::string_view input) {
  frame::Renderer renderer(graph_of(input), shared_loader(), {.frames = 2});
  isa::MemoryImage image = scene::lay_out(nullptr, renderer.options().layout);
  renderer.reserve(image);
  constexpr std::uint32_t kMostWords = 1 << 22;
  if (image.free_words > kMostWords) return;
  image.words.resize(image.words.size() + image.free_words);
  renderer.start(image.words);
  renderer.render(renderer.starting_frame(), [](const auto&, const auto&) { return true; });
}

constexpr const char* kRules = R"(import ::df::*;
struct grey { float level; };
operator float level_of(bsdf);
operator grey fit(material);
material shape(grey p, material m) = material(surface: material_surface(df::specular_bsdf(color(p.level))));
rule whole: fit(m) -> grey(level_of(m.surface.scattering)); // a comment
rule tinted: tint(tint: c, base: specular_bsdf(mode: scatter_transmit, tint: 1)) if float3(c).x < 0.5
  -> df::diffuse_reflection_bsdf(c * 2.0);
rule layer: level_of(fresnel_layer | weighted_layer (layer, base)) -> level_of(layer) + level_of(base);
rule matte: level_of(diffuse_reflection_bsdf(tint)) -> float3(tint).y;
rule rest: level_of(other) -> 0.5;
)";

void read_rules(std::string_view input) {
  static const material::CompiledMaterial glossy = material::compile(glossy_instance());
  distill::distill(glossy, distill::Model(as_file("a.rules", input)));
}

constexpr const char* kBindings = R"(format: 1
materials:
  Floor: ::traxlab::gltf::unlit
  "Ch*":
    material: ::traxlab::gltf::unlit
    arguments:
      base_color: color(0.1, 0.3, 0.05)
)";

void read_bindings_file(std::string_view input) {
  scene::Mesh mesh;
  for (const char* name : {"Floor", "Chair"}) mesh.materials.emplace_back().name = name;
  shading::scene_materials(mesh, shading::read_bindings(as_file("a.yaml", input)), shared_loader());
}

/// The words of both kinds of measurement are small counts and floats.
void require_finite(const std::vector<std::uint32_t>& words) {
  const auto is_finite = [](std::uint32_t word) {
    return std::isfinite(std::bit_cast<float>(word));
  };
  require(std::ranges::all_of(words, is_finite), "a table has an infinity or a NaN");
}

void read_ies_file(std::string_view input) {
  std::vector<std::uint32_t> words;
  backend::append_light_profile(words, backend::read_ies(as_file("a.ies", input)));
  require_finite(words);
}

void read_mbsdf_file(std::string_view input) {
  std::vector<std::uint32_t> words;
  backend::append_measurement(words, backend::read_mbsdf(as_file("a.mbsdf", input)));
  require_finite(words);
}

Seeds ies_seeds() {
  return {
      "IESNA:LM-63-2002\n[TEST] a\nTILT=INCLUDE\n1 2\n0 90\n1 0.5\n1 -1 2 3 2 1 2 0 0 0\n1 1 60\n"
      "0 45 90\n0 90\n9 5 0\n8 4 1\n",
      "TILT=NONE\n1 100 1 2 2 2 1 0 0 0\n1 1 5\n-20 30\n0 40\n1 2\n3 4\n",
      "TILT=NONE\n1 100 1 2 2 3 1 0 0 0\n1 1 5\n-20 30\n-10 40\n1,2,3,4\n"};
}

Seeds mbsdf_seeds() {
  const auto block = [](std::uint32_t is_rgb) {
    std::vector<std::uint32_t> words = {is_rgb, 2, 2};
    words.resize(3 + (is_rgb != 0 ? 24 : 8), std::bit_cast<std::uint32_t>(0.25F));
    return std::string(reinterpret_cast<const char*>(words.data()), 4 * words.size());
  };
  return {"NVIDIA ARC MBSDF V1\nname=\"a\"\nMBSDF_DATA_REFLECTION=\n" + block(1) +
          "MBSDF_DATA_TRANSMISSION=\n" + block(0)};
}

}  // namespace

std::vector<Target> material_targets() {
  return {{"mdl", read_mdl, mdl_seeds},
          {"argument", read_arguments, [] { return Seeds{kArguments}; }},
          {"graph", read_graph, [] { return Seeds{kGraph}; }},
          {"frame", read_frame, [] { return Seeds{kFrame}; }},
          {"rules", read_rules, [] { return Seeds{kRules}; }},
          {"bindings", read_bindings_file, [] { return Seeds{kBindings}; }},
          {"ies", read_ies_file, ies_seeds},
          {"mbsdf", read_mbsdf_file, mbsdf_seeds}};
}

}  // namespace traxlab::fuzz
