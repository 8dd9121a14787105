// Every exported material of the production files.

#include "compiler/material/save.hpp"
#include "tests/compiler/material/corpus_materials.hpp"
#include "tests/compiler/material/material_fixture.hpp"

namespace traxlab::test {
namespace {

/// Folding the class's arguments in afterwards must give the instance.
void check_both_modes(const material::Instance& instance) {
  const material::CompiledMaterial general = compile(instance, kAsClass);
  const material::CompiledMaterial special = general.rewritten(
      [&](material::Dag& dag, const material::Node& node, const material::Nodes&) {
        return node.is_parameter() ? dag.constant(general.arguments()[node.variable->index])
                                   : nullptr;
      });
  EXPECT_EQ(special.root()->digest.text(), compile(instance).root()->digest.text());
}

TEST(Corpus, EveryMaterialCompilesInBothModesToTheSameThing) {
  SKIP_WITHOUT_MDL_CORPUS();
  const int count = for_each_corpus_material(check_both_modes);
  EXPECT_GE(count, 180);
  RecordProperty("materials", count);
}

TEST(Corpus, MaterialsSaveWithEveryArgumentSpelledOut) {
  SKIP_WITHOUT_MDL_CORPUS();
  const ScratchFolder folder;
  mdl::Loader loader({mdl_corpus() / "gatling/src/gi/mdl", mdl_corpus() / "sdk/examples/mdl"});
  for (const char* name : {"::OmniPBR", "::OmniGlass", "::nvidia::sdk_examples::gltf_support"}) {
    material::Instance instance =
        completed(material::exported_materials(loader.load_module(name)).at(0));
    for (const ir::Variable* parameter : instance.definition().function().parameters) {
      instance.set(parameter->name, instance.get(parameter->name));
    }
    EXPECT_THAT(save_as_mdl(instance, "saved", folder / "saved.mdl").text,
                testing::HasSubstr(name));
  }
}

}  // namespace
}  // namespace traxlab::test
