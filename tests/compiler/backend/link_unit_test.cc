// What a renderer sees: the state, the runtime, argument blocks, tables and names.
#include <fmt/format.h>

#include "compiler/backend/native_code.hpp"
#include "compiler/toolchain/compile.hpp"
#include "support/files.hpp"
#include "support/process.hpp"
#include "tests/compiler/backend/fixture.hpp"

namespace traxlab::test {
namespace {

using backend::StateAccess;
using material::Mode;
using testing::HasSubstr;
using testing::Not;

constexpr auto kCpp = backend::Language::kCpp;
constexpr auto kGlsl = backend::Language::kGlsl;
constexpr auto kHlsl = backend::Language::kHlsl;

std::size_t occurrences(const std::string& text, const std::string& part) {
  std::size_t count = 0;
  for (std::size_t at = 0; (at = text.find(part, at)) != std::string::npos; ++at) ++count;
  return count;
}

class Linking : public Backend {
 protected:
  /// Calls the unit's first function in this process.
  static std::vector<float> call(backend::LinkUnit& unit, const MdlState& state,
                                 const void* resources = nullptr, const void* arguments = nullptr) {
    const backend::EntryPoint& entry = unit.entry_points().front();
    std::vector<float> result(material::word_count(entry.type));
    backend::NativeCode(unit.generate(kCpp))
        .function(entry.name)(result.data(), &state, resources, arguments, nullptr);
    return result;
  }

  /// glslang's complaints about a fragment shader.
  std::string check_shader(backend::Language language, const std::string& source) {
    Command command = {{"glslangValidator", "-S", "frag", folder_.write("shader.txt", source)}};
    if (language == kHlsl) {
      command.arguments.insert(command.arguments.end(),
                               {"-V", "-D", "-e", "main", "-o", folder_ / "a.spv"});
    }
    const ProcessResult result = run_process(command);
    return result.status.ok() ? "" : result.output + result.errors;
  }

  /// Parameters of most kinds, which `weight` reads.
  mdl::ModulePtr ramp_module() {
    return load(R"(
      float pick(float2[<N>] ramp, int i) { return ramp[i].y; }
      export material ramp(float2[6] ramp = float2[](float2(0, 1), float2(0, 2), float2(0, 4),
                               float2(0, 8), float2(0, 16), float2(0, 32)),
                           bool on = true, double scale = 0.5d, uniform string side = "front")
        = material(geometry: material_geometry(cutout_opacity: on && side == "front"
            ? float(scale) * pick(ramp, int(state::position().x * 3.0)) : -1.0));)");
  }
};

TEST_F(Linking, TheStateReachesEveryFunctionOfTheStandardModule) {
  backend::LinkUnit unit = link_all(load(R"(
    export float3[9] vectors() {
      return float3[](state::position(), state::normal() + state::geometry_normal(),
          state::texture_coordinate(0), state::texture_coordinate(int(state::position().x)),
          state::tangent_space(0) * float3(1, 2, 3), state::motion() - state::direction(),
          state::transform_point(state::coordinate_internal, state::coordinate_object, float3(2)),
          state::transform_normal(state::coordinate_object, state::coordinate_world, float3(2)),
          float3(state::animation_time(), state::object_id(), state::scene_units_per_meter()));
    })"));
  const Batch batch(unit, {{{1, 2, 3}, {4, 5, 6}}});
  EXPECT_THAT(as_floats(batch.run_natively()),
              AreNear({1, 2, 3,  0, 0, 2, 4, 5, 6, 0, 0,   0, 1,  2,
                       3, 1, -1, 0, 2, 3, 4, 1, 1, 1, 1.5, 7, 0.5}));
  batch.expect_agreement("state");
}

TEST_F(Linking, EachFieldMayBeAMemberAnAccessorAnInputOrZero) {
  const mdl::ModulePtr module = load(R"(
    export float4 f() {
      return float4(state::position().x, state::texture_coordinate(1).y, state::normal().z,
                    state::animation_time());
    })");
  backend::CodeOptions options = {.texture_spaces = 2};
  options.map_state("all", StateAccess::kZero);
  options.map_state("position", StateAccess::kMember);
  options.map_state("text_coords", StateAccess::kAccessor);
  options.map_state("normal", StateAccess::kInput);

  backend::LinkUnit shader = link_all(module, options);
  const std::string glsl = shader.generate(kGlsl).source;
  EXPECT_THAT(glsl, HasSubstr("struct MdlState {\n  vec3 position;\n  int arguments;"));
  EXPECT_EQ(check_shader(kGlsl, "#version 400\nin vec3 mdl_normal; out vec4 color;\n" + glsl + R"(
      vec3 mdl_state_text_coords(MdlState state, int index) { return vec3(index); }
      void main() { color = f_value(MdlState(vec3(1), 0)); })"),
            "");
  EXPECT_EQ(check_shader(kHlsl, "static float3 mdl_normal;\n" + shader.generate(kHlsl).source + R"(
      float3 mdl_state_text_coords(MdlState state, int index) { return index; }
      float4 main() : SV_Target { return f_value((MdlState)0); })"),
            "");

  EXPECT_THAT([&] { call(shader, {}); }, RefusesWith("undefined symbol: mdl_"));
  options.includes = {folder_.write("renderer.hpp", R"(
      MdlFloat3 mdl_normal = {0, 0, 3};
      MdlFloat3 mdl_state_text_coords(const MdlState* state, int index) {
        return {0, float(state->object_id + index), 0};
      })")};
  backend::LinkUnit native = link_all(module, options);
  EXPECT_THAT(call(native, {.position = {1}, .animation_time = 9, .object_id = 20}),
              AreNear({1, 21, 3, 0}));
  EXPECT_THAT([&] { options.map_state("nromal", StateAccess::kZero); }, RefusesWith("'normal'?"));
}

TEST_F(Linking, ARenderersRuntimeGetsDerivativesAndItsOwnData) {
  folder_.write("a.png", "");
  const mdl::ModulePtr module = load(R"(
    export float4[3] f() {
      float3 p = state::position();
      return float4[](tex::lookup_float4(texture_2d("./a.png"), float2(p.x * p.x, p.y), tex::wrap_clip),
                      tex::lookup_float4(texture_2d(), float2(p.x)),
                      scene::data_lookup_float4("heat", float4(5.0)));
    })");
  backend::LinkUnit unit = link_all(module, {.derivatives = true,
                                             .runtime = backend::Runtime::kRenderer,
                                             .includes = {folder_.write("runtime.hpp", R"(
      MdlFloat4 mdl_lookup_2d(const MdlState*, const void* resources, int image, MdlFloat2 coord,
          MdlFloat2 dx, MdlFloat2, int wrap_u, int, MdlFloat2, MdlFloat2, float) {
        return {static_cast<const float*>(resources)[image], coord.x, dx.x, float(wrap_u)};
      }
      MdlFloat4 mdl_scene_floats(const MdlState*, const void*, int name, int, MdlFloat4 fallback,
          bool) {
        return {float(name), fallback.y, 0, 0};
      })")}});
  const std::array<float, 2> own_data = {0, 42};
  EXPECT_THAT(call(unit, {.position = {3}, .position_dx = {0.5}}, own_data.data()),
              AreNear({42, 9, 3, 3, 0, 0, 0, 0, 1, 5, 0, 0}));
  EXPECT_EQ(unit.resources().strings().at(0).as_string(), "heat");

  backend::LinkUnit shader = link_all(module, {.runtime = backend::Runtime::kRenderer});
  EXPECT_EQ(
      check_shader(kGlsl, "#version 400\n" + shader.generate(kGlsl).source + "void main() {}"), "");
}

TEST_F(Linking, AnArgumentBlockChangesTheResultAndNotTheCode) {
  const mdl::ModulePtr module = ramp_module();
  const material::CompiledMaterial material = compile(module, "ramp", Mode::kClass);
  backend::LinkUnit unit;
  unit.add(material, "geometry.cutout_opacity");
  material::ArgumentBlock block = material.argument_block(unit.resources());
  Batch(unit, random_points(40), block.words()).expect_agreement("arguments");

  const auto opacity = [&] { return call(unit, {.position = {1}}, nullptr, block.words().data()); };
  EXPECT_THAT(opacity(), AreNear({4}));
  block.set("scale", ir::Value::of_double(3));
  EXPECT_THAT(opacity(), AreNear({24}));
  block.set("side", ir::Value::of_string("back"));
  EXPECT_THAT(opacity(), AreNear({-1}));

  backend::LinkUnit other;
  other.add(material::compile(material::Instance(material::find_definition(module, "ramp"))
                                  .set("scale", 9.0)
                                  .set("side", "edge"),
                              {Mode::kClass}),
            "geometry.cutout_opacity");
  EXPECT_EQ(other.generate(kCpp).source, unit.generate(kCpp).source);
}

TEST_F(Linking, LargeTablesGoToTheReadOnlySegmentOnce) {
  std::vector<int> squares(10'000);  // more than a local store holds
  for (int i = 0; i < std::ssize(squares); ++i) squares[i] = i * i;
  backend::LinkUnit unit = link_all(load(fmt::format(R"(
      const int[10000] SQUARES = int[]({});
      export float f(float x) {{ return SQUARES[int(x * 1000.0)]; }}
      export float g(float x) {{ return SQUARES[int(x)] + int[](5, 6, 7, 8, 9)[int(x)]; }})",
                                                     fmt::join(squares, ", "))));
  EXPECT_EQ(unit.generate(kHlsl).read_only, Words(squares.begin(), squares.end()));
  EXPECT_EQ(occurrences(unit.generate(kCpp).source, "MDL_READ_ONLY static"), 1);
  const Batch batch(unit, {{{3}}, {{10}}});
  EXPECT_THAT(as_floats(batch.run_natively()), AreNear({9e6, 17, 0, 100}));
  batch.expect_agreement("tables");
}

TEST_F(Linking, ARendererMayHoldTheReadOnlySegment) {
  const mdl::ModulePtr module =
      load("export float f() { return float[](5, 6, 7, 8, 9)[state::object_id()]; }");
  backend::CodeOptions options = {.max_inline_words = 0, .separate_read_only = true};
  backend::LinkUnit unit = link_all(module, options);
  std::vector<float> segment = as_floats(unit.generate(kCpp).read_only);
  ASSERT_THAT(segment, AreNear({5, 6, 7, 8, 9}));
  segment[3] = 42;
  EXPECT_THAT(call(unit, {.ro_data_segment = segment.data(), .object_id = 3}), AreNear({42}));

  options.map_state("ro_data_segment", StateAccess::kAccessor);
  options.includes = {folder_.write("renderer.hpp", R"(
      const void* mdl_state_ro_data_segment(const MdlState* state) { return state->text_results; })")};
  backend::LinkUnit accessor = link_all(module, options);
  MdlFloat4 own = {1, 2, 3, 4};
  EXPECT_THAT(call(accessor, {.text_results = &own, .object_id = 1}), AreNear({2}));

  options.includes.clear();
  options.map_state("ro_data_segment", StateAccess::kZero);
  backend::LinkUnit zero = link_all(module, options);
  EXPECT_THAT(zero.generate(kGlsl).source, Not(HasSubstr("ro_data_segment")));
  EXPECT_THAT([&] { zero.generate(kCpp); }, RefusesWith("cannot be zero"));
}

TEST_F(Linking, BranchesMayNestAsDeepAsTheFrontEndAllows) {
  std::string text = "export float f(float x) { float r;";
  for (int i = 0; i < 490; ++i) text += fmt::format("if (x < {0}.5) r = x * {0}.0; else\n", i);
  EXPECT_THAT(run(text + "r = -1.0; return r; }", {{{3}}, {{489}}, {{500}}}),
              AreNear({9, 489 * 489, -1}));
}

TEST_F(Linking, MaterialsShareHelpersAndKeepTheirOwnNames) {
  const auto waves = [&](const std::string& file, const std::string& scale) {
    return compile(load("float helper(float x) { return math::tan(x * " + scale + R"(); }
        export material waves() = material(geometry: material_geometry(
            cutout_opacity: helper(state::position().x)));)",
                        file),
                   "waves");
  };
  backend::LinkUnit unit;
  EXPECT_EQ(unit.add(waves("a.mdl", "1.0"), "geometry.cutout_opacity").name,
            "waves_geometry_cutout_opacity");
  EXPECT_EQ(unit.add(waves("b.mdl", "2.0"), "geometry.cutout_opacity").name,
            "waves_geometry_cutout_opacity_2");
  EXPECT_THAT(as_floats(Batch(unit, {{{0.5}}}).run_natively()), AreNear({0.5463025F, 1.5574077F}));

  // A second unit can join the same shader.
  backend::LinkUnit second;
  second.add(waves("c.mdl", "3.0"), "geometry.cutout_opacity", "third");
  const std::string both = unit.generate(kGlsl).source, one = second.generate(kGlsl).source;
  EXPECT_LT(both.size(), one.size() + 1000);
  EXPECT_EQ(check_shader(kGlsl, "#version 400\n" + both + one + "void main() {}"), "");
}

TEST_F(Linking, NoNameOrStringReachesTheCodeAsCode) {
  const mdl::ModulePtr module = load(R"(
    float mdl_floor(float asm, float gl_Position, float __LINE__, float vec3, float v0) {
      for (int state = 0; state < 3; ++state) asm += gl_Position * __LINE__ - vec3 * v0;
      return asm;
    }
    export float main(float precise, float result) {
      string text = precise > 0.0 ? "\"; #error injected\n */" : "other";
      return text == "other" ? mdl_floor(precise, result, 2.0, 3.0, result) : 1.0;
    })",
                                     "a \"b\"\\\n#error injected ?\?/ */ {} @/test.mdl");
  backend::LinkUnit unit = link_all(module);
  for (const backend::Language language : {kCpp, kGlsl, kHlsl}) {
    EXPECT_THAT(unit.generate(language).source, Not(HasSubstr("#error")));
  }
  const Batch batch(unit, {{{-1, 2}}});
  EXPECT_THAT(as_floats(batch.run_natively()), AreNear({-7}));
  batch.expect_agreement("names");
  for (const char* name : {"f() {} void g", "1st", "mdl_min", "a__b", "main_value"}) {
    EXPECT_THROW(unit.add(material::find_definition(module, "main"), name), InputError) << name;
  }
}

TEST_F(Linking, SharingInTheDagKeepsTheCodeLinear) {
  const auto size_for = [&](int depth) {
    std::string text = "export material m() = let { float x0 = state::position().x;";
    for (int i = 0; i < depth; ++i) {
      text += fmt::format(
          "float x{0} = (state::position().y > {1}.0 ? x{1} * 0.5 : 1.0) + "
          "(state::position().z > {1}.0 ? x{1} * x{1} : 2.0);\n",
          i + 1, i);
    }
    text += fmt::format("}} in material(geometry: material_geometry(cutout_opacity: x{}));", depth);
    backend::LinkUnit unit;
    unit.add(compile(load(text, fmt::format("m{}.mdl", depth)), "m"), "geometry.cutout_opacity");
    return unit.generate(kGlsl).source.size();
  };
  EXPECT_LT(size_for(400), 11 * size_for(40));
}

TEST_F(Linking, WhatCannotBeGeneratedIsExplained) {
  const mdl::ModulePtr module = load(R"(
    export material m() = material(surface: material_surface(scattering: df::specular_bsdf()));)");
  backend::LinkUnit unit;
  EXPECT_THAT([&] { unit.add(compile(module, "m"), "surface.scattering"); },
              RefusesWith("Within it: surface.scattering.tint"));
}

}  // namespace
}  // namespace traxlab::test
