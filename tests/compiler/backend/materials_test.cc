// Whole materials, ours and other people's, on every target.
#include <set>

#include "support/data_directory.hpp"
#include "tests/compiler/backend/fixture.hpp"
#include "tests/compiler/material/corpus_materials.hpp"

namespace traxlab::test {
namespace {

namespace fs = std::filesystem;

struct Sample {
  std::string name;
  std::string folder;  ///< in the corpus; empty for one of our examples
  std::string module;
  material::Mode mode = material::Mode::kInstance;
  std::vector<std::string> textures = {};  ///< parameters that get our own picture
};

void PrintTo(const Sample& sample, std::ostream* out) { *out << sample.module; }

class Materials : public testing::TestWithParam<Sample> {
 protected:
  void SetUp() override {
    if (!GetParam().folder.empty()) {
      SKIP_WITHOUT_MDL_CORPUS();
    }
  }
};

material::Instance instance_of(const Sample& sample) {
  const fs::path examples = data_directory() / "workloads/examples/materials";
  mdl::Loader loader({sample.folder.empty() ? examples : mdl_corpus() / sample.folder});
  material::Instance instance(
      material::find_definition(loader.load_module(sample.module), sample.name));
  for (const std::string& parameter : sample.textures) {
    instance.set(parameter, ir::Value::of_resource(ir::basic_type(ir::TypeKind::kTexture2d),
                                                   {"grid.png", examples / "grid.png"}));
  }
  return instance;
}

TEST_P(Materials, AgreeOnEveryTarget) {
  const Sample& sample = GetParam();
  const material::CompiledMaterial compiled = material::compile(instance_of(sample), {sample.mode});

  // The functions that vary, since the rest are constants or arithmetic on arguments.
  backend::LinkUnit unit({.derivatives = true});
  std::set<const material::Node*> added;
  for (const std::string& path : backend::texturing_paths(compiled)) {
    if (compiled.at(path)->varying && added.insert(compiled.at(path)).second)
      unit.add(compiled, path);
  }
  const Batch batch(unit, random_points(64), compiled.argument_block(unit.resources()).words());
  const Words results = batch.run_natively();
  EXPECT_GT(std::set(results.begin(), results.end()).size(), 8) << "it shows no pattern";
  EXPECT_THAT(as_floats(results), testing::Each(testing::Not(testing::IsNan())));
  batch.expect_agreement(sample.name);
}

/// What the surface's functions give at some points.
Batch surface_batch(backend::LinkUnit& unit, const material::CompiledMaterial& compiled) {
  unit.add_surface(compiled);
  return {unit, random_points(64), compiled.argument_block(unit.resources()).words()};
}

TEST_P(Materials, ScatterAlikeOnEveryTarget) {
  const Sample& sample = GetParam();
  backend::LinkUnit unit({.text_results = 4, .derivatives = true});
  const Batch batch = surface_batch(unit, material::compile(instance_of(sample), {sample.mode}));
  const Words results = batch.run_natively();
  EXPECT_GT(std::set(results.begin(), results.end()).size(), 300) << "it hardly scatters";
  EXPECT_THAT(as_floats(results), testing::Each(testing::Not(testing::IsNan())));
  batch.expect_agreement(sample.name + "_surface");
}

TEST(Corpus, EveryDistributionFunctionIsGeneratedInBothModes) {
  SKIP_WITHOUT_MDL_CORPUS();
  backend::LinkUnit units[] = {backend::LinkUnit(), backend::LinkUnit({.text_results = 16})};
  const int count = for_each_corpus_material([&](const material::Instance& instance) {
    for (const material::Mode mode : {material::Mode::kInstance, material::Mode::kClass}) {
      const material::CompiledMaterial compiled = material::compile(instance, {mode});
      backend::LinkUnit& unit = units[mode == material::Mode::kClass];
      unit.add_surface(compiled);
      for (const char* path : {"volume.scattering", "hair"}) unit.add_distribution(compiled, path);
    }
  });
  EXPECT_GE(count, 180);
  for (backend::LinkUnit& unit : units) {
    EXPECT_THAT(unit.generate(backend::Language::kGlsl).source,
                testing::HasSubstr("void OmniPBR_bsdf_sample("));
  }
}

INSTANTIATE_TEST_SUITE_P(
    Backend, Materials,
    testing::Values(Sample{"layered", "", "::layered", material::Mode::kClass},
                    Sample{"marble", "", "::marble"},
                    Sample{"OmniPBR",
                           "gatling/src/gi/mdl",
                           "::OmniPBR",
                           material::Mode::kInstance,
                           {"diffuse_texture", "normalmap_texture"}},
                    Sample{"gltf_material",
                           "sdk/examples/mdl",
                           "::nvidia::sdk_examples::gltf_support",
                           material::Mode::kInstance,
                           {"base_color_texture.texture", "normal_texture.texture"}},
                    Sample{"flake_paint", "sdk/examples/mdl", "::nvidia::core_definitions",
                           material::Mode::kClass}),
    [](const auto& test) { return test.param.name; });

}  // namespace
}  // namespace traxlab::test
