// Numbers, tables, progress and records as text.

#include <gmock/gmock.h>

#include <bit>
#include <sstream>

#include "app/console/text_table.hpp"
#include "app/record/record_json.hpp"
#include "app/record/summary.hpp"
#include "app/workload/progress.hpp"
#include "support/data_directory.hpp"
#include "support/files.hpp"
#include "tests/support/test_files.hpp"

namespace traxlab::app {
namespace {

using test::RefusesWith;
using testing::HasSubstr;
using testing::Not;

TEST(Numbers, KeepThreeDigits) {
  EXPECT_EQ(with_prefix(0, "J"), "0 J");
  EXPECT_EQ(with_prefix(1.234e-8, "J"), "12.3 nJ");
  EXPECT_EQ(with_prefix(0.99996, "W"), "1.00 W");
  EXPECT_EQ(with_prefix(999'700, "B/s"), "1.00 MB/s");
  EXPECT_EQ(with_prefix(0.25), "0.250");
  EXPECT_EQ(with_commas(1'234'567), "1,234,567");
}

TEST(Tables, AlignCharactersAndNotBytes) {
  TextTable table("lr", {"Name", "count"});
  table.add({"größe", "1"});
  table.add({"x"});
  EXPECT_EQ(table.text(), "Name     count\n  größe      1\n  x\n");
}

TEST(Progress, FollowsTheFrameBufferOrTheLimit) {
  std::vector<std::uint32_t> frame(30'000);
  std::fill_n(frame.begin(), 7500, 1);
  EXPECT_NEAR(fraction_done({.stores = 7500}, frame, sim::kNever), 0.25, 0.002);
  EXPECT_NEAR(fraction_done({.stores = 90'000}, frame, sim::kNever), 0.25, 0.002);  // other stores
  EXPECT_EQ(fraction_done({.cycle = 600, .stores = 7500}, frame, 1000), 0.6);
  frame.back() = 1;  // pixels out of order
  EXPECT_EQ(fraction_done({.stores = 7500}, frame, sim::kNever), 0.25);
}

TEST(Progress, SaysTheTimeLeftOnceItCanTell) {
  EXPECT_EQ(progress_line(0.25, 30, "x"), "[======                  ]  25%  1:30 left  x");
  EXPECT_THAT(progress_line(0, 3700, ""), HasSubstr("0%  1:01:40 so far"));
}

TEST(Views, ARunOfNoCyclesOnAFreeChipHasNoNan) {
  Record record;
  record.whole.statistics.counters["rays"] = 5;
  EXPECT_THAT(summary(record, {}, true), Not(testing::ContainsRegex("nan|inf")));
  EXPECT_THAT(record_text(record), Not(HasSubstr("null")));
}

TEST(Records, EveryCountSurvivesTheFile) {
  Record record;
  sim::Statistics& counts = record.whole.statistics;
  std::uint64_t next = 1;
  const auto fill = [&](auto& plain) {
    std::array<std::uint64_t, sizeof(plain) / 8> values;
    for (std::uint64_t& value : values) value = next++;
    plain = std::bit_cast<std::remove_reference_t<decltype(plain)>>(values);
  };
  std::apply(
      [&](auto&... member) { (fill(member), ...); },
      std::tie(counts.cycles, counts.thread_cycles, counts.issued, counts.conflicts,
               counts.processor_conflicts, counts.waited_for, counts.register_port_stalls,
               counts.instruction_mix["fadd.s"], counts.register_reads, counts.register_writes,
               counts.local_loads, counts.local_stores, counts.icache_fills, counts.l1, counts.l2,
               counts.dram, counts.ranges["bvh"], counts.counters["a/b"], counts.regions));
  for (sim::UnitConfig& unit : record.machine.tm.units) unit.count = 1;
  counts.plug_ins[plug_in_number(isa::Unit::kRayBox)] = {1, 2};
  counts.plug_ins[plug_in_number(isa::Unit::kTraversal)] = {0, 0, 3, 4, 5, 6};
  record.inputs.options = {
      {"a", true}, {"b", std::uint64_t{1}}, {"c", 1.0}, {"d", std::vector<std::string>{"x"}}};
  const test::ScratchFolder folder;
  const Record read = read_record(folder.write("r.json", record_text(record)));
  EXPECT_TRUE(read.whole.statistics == counts);
  EXPECT_TRUE(read.inputs == record.inputs);
}

TEST(Records, OtherFilesAreRefused) {
  const std::string start = R"({"format": 1, "inputs": {}, "host": {}, )";
  const std::pair<std::string, std::string> cases[] = {
      {"{\n  \"format\": ", "r.json: not valid JSON: parse error at line 2"},
      {"[1]", "r.json: not a result record"},
      {std::string(100'000, '['), "nested too deeply"},
      {R"({"format": 2, "inputs": {}, "host": {}})", "reads records of format 1"},
      {start + R"("l1": {"hits": -1}})", "r.json: l1.hits must be a count"},
      {start + R"("l1": 3})", "r.json: l1 must be an object"},
      {start + R"("ending": "soon"})", "ending must be finished or fault"},
      {start + R"("machine": {"l2s": 0}})", "r.json: l2s must be"},
  };
  const test::ScratchFolder folder;
  for (const auto& bad : cases) {
    EXPECT_THAT([&] { read_record(folder.write("r.json", bad.first)); }, RefusesWith(bad.second));
  }
}

TEST(Records, TheManualNamesEveryTopLevelField) {
  Record record;
  record.fault.emplace();
  record.measured.emplace();
  record.whole.statistics.counters["rays"] = 1;
  const std::string manual = read_file(data_directory() / "docs/results.md");
  std::istringstream lines(record_text(record));
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with("  \"")) {
      EXPECT_THAT(manual, HasSubstr("`" + line.substr(3, line.find('"', 3) - 3)));
    }
  }
}

}  // namespace
}  // namespace traxlab::app
