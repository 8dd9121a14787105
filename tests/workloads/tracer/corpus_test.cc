// Outside materials on the ball. TRAXLAB_CORPUS_STEP=1 renders all of them, and not a sample.
#include <cmath>

#include "app/material/ball.hpp"
#include "app/workload/code_options.hpp"
#include "app/workload/material_scene.hpp"
#include "compiler/material/compile.hpp"
#include "sim/config/machine_draft.hpp"
#include "support/data_directory.hpp"
#include "tests/compiler/material/corpus_materials.hpp"
#include "workloads/programs/material/table_format.hpp"
#include "workloads/tracer/studio.hpp"

namespace traxlab::test {
namespace {

constexpr int kUsualStep = 31;
constexpr std::size_t kMaterialsInAProgram = 24;

/// Links them all into one program. Each in turn then takes record 0, which is the ball's.
void render_each(const std::vector<tracer::TableMaterial>& materials) {
  const tracer::TableMaterial floor = {
      "floor", material::compile(material::Instance(tracer::tracer_definition("studio_floor")))};
  std::vector<tracer::TableMaterial> table = {floor, floor};
  table.insert(table.end(), materials.begin(), materials.end());
  backend::LinkUnit unit(tracer::tracer_code_options());
  const tracer::LinkedMaterials linked = tracer::link_materials(unit, table);

  app::WorkloadOptions options = app::ball_options();
  options.layout.width = options.layout.height = 24;
  options.no_scene = true;
  options.program.names = {data_directory() / "workloads/programs/material/ball.cc"};
  options.program.compile.target = toolchain::Target::kNative;
  options.program.compile.optimization = "0";
  app::use_linked_scene(app::with_lights(linked, options, {tracer::studio_key_light()}, 1),
                        options);
  const toolchain::CompiledProgram program = app::build_program(options.program);
  const sim::Machine machine = app::MachineOptions().draft().finish();
  for (std::size_t i = 2; i < table.size(); ++i) {
    std::vector<std::uint32_t> words = linked.table;
    constexpr int kWords = material_format::kRecordWords;
    std::copy_n(&linked.table[i * kWords], kWords, words.begin());
    options.generated->arrays["materials"] = app::bytes_of(words);
    const app::Outcome outcome =
        app::run_on_host(app::prepare_workload(options, std::nullopt, program), machine, 1);
    EXPECT_FALSE(outcome.record.partial()) << table[i].name;
    const auto is_broken = [](float value) { return !std::isfinite(value) || value < 0; };
    EXPECT_EQ(std::ranges::count_if(outcome.picture.rgb, is_broken), 0) << table[i].name;
  }
}

TEST(Corpus, NoMaterialGivesANan) {
  SKIP_WITHOUT_MDL_CORPUS();
  const char* const given = std::getenv("TRAXLAB_CORPUS_STEP");
  const int step = given != nullptr ? std::stoi(given) : kUsualStep;
  std::map<std::string, material::Instance> by_name;
  for_each_corpus_material([&](const material::Instance& instance) {
    by_name.emplace(instance.definition().name(), instance);
  });
  std::vector<tracer::TableMaterial> batch;
  int rendered = 0;
  for (int place = 0; const auto& [name, instance] : by_name) {
    if (place++ % step == 0) batch.push_back({name, material::compile(instance)});
    if (batch.size() < kMaterialsInAProgram && place < std::ssize(by_name)) continue;
    EXPECT_NO_THROW(render_each(batch)) << "up to " << name;
    rendered += static_cast<int>(batch.size());
    batch.clear();
  }
  EXPECT_GE(rendered, 180 / step);
  std::cout << rendered << " materials were rendered\n";
}

}  // namespace
}  // namespace traxlab::test
