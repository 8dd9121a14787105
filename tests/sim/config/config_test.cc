#include <fmt/core.h>
#include <gmock/gmock.h>

#include <cmath>
#include <nlohmann/json.hpp>
#include <random>
#include <set>

#include "sim/config/machine_draft.hpp"
#include "sim/config/machine_key.hpp"
#include "sim/config/machine_text.hpp"
#include "sim/config/validate.hpp"
#include "support/data_directory.hpp"
#include "support/files.hpp"
#include "tests/support/test_files.hpp"

namespace traxlab::sim {
namespace {

using test::RefusesWith;
using testing::HasSubstr;

Machine load_text(std::string_view text, const std::string& name = "chip.yaml") {
  const test::ScratchFolder folder;
  return load_machine(folder.write(name, text));
}

void expect_same(const Machine& a, const Machine& b) {
  for (const MachineKey& key : machine_keys()) EXPECT_EQ(key.get(a), key.get(b)) << key.name;
}

KeyValue random_value(const MachineKey& key, std::mt19937& random) {
  const KeyRange& range = key.range;
  double value = std::uniform_real_distribution(range.min, range.max)(random);
  if (range.kind == KeyKind::kReal) return value;
  value = std::round(value / range.multiple_of) * range.multiple_of;
  if (range.power_of_two) value = std::exp2(static_cast<double>(random() % 31));
  return key.allows(value) ? value : range.min;
}

Machine random_machine(std::mt19937& random) {
  Machine machine;
  for (const MachineKey& key : machine_keys()) {
    Machine changed = machine;
    key.set(changed, random_value(key, random));
    if (random() % 4 != 0 && !find_problem(changed)) machine = changed;
  }
  return machine;
}

TEST(Keys, EachReachesAFieldOfItsOwn) {
  std::set<std::size_t> offsets;
  for (const MachineKey& key : machine_keys()) {
    EXPECT_TRUE(offsets.insert(key.offset).second) << key.name;
    EXPECT_EQ(find_machine_key(key.name), &key);
    for (const double value : {key.range.min, key.range.max}) {
      Machine machine;
      key.set(machine, key.parse(key.format(value)));
      EXPECT_EQ(key.get(machine), value) << key.name;
    }
    EXPECT_FALSE(key.allows(key.range.min - 1)) << key.name;
    EXPECT_FALSE(key.allows(key.range.max * 2)) << key.name;
  }
}

TEST(Keys, ReadUnitsAsPeopleWriteThem) {
  for (const char* size : {"32768", "32KiB", "32 KB", "32k", "32kb", "0.03125MiB", "32768B"}) {
    EXPECT_EQ(machine_key("tm.l1.size").parse(size), 32768) << size;
  }
  for (const char* clock : {"1.1GHz", "1100 MHz", "1.1e9", "1100000khz", "1.1G"}) {
    EXPECT_EQ(machine_key("clock").parse(clock), 1.1e9) << clock;
  }
  EXPECT_EQ(machine_key("DRAM.Model").parse("Fixed"), 1);
  EXPECT_EQ(machine_key("l2.enabled").parse("off"), 0);
  EXPECT_EQ(machine_key("cost.l1.area_mm2").parse("auto"), std::nullopt);
}

TEST(Keys, TheReferenceInTheManualIsCurrent) {
  EXPECT_THAT(read_file(data_directory() / "docs/machines.md"), HasSubstr(key_reference_markdown()))
      << "replace the table with the output of `traxlab machines --keys`";
}

TEST(Keys, TheManualHasEachUnitsDefaults) {
  const std::string manual = read_file(data_directory() / "docs/machines.md");
  const Machine machine;
  for (std::size_t kind = 0; kind < kFixedKindCount; ++kind) {
    const UnitConfig& unit = machine.tm.units[kind];
    EXPECT_THAT(manual, HasSubstr(fmt::format("| `{}` | {} | {} |", kUnitKindNames[kind],
                                              unit.count, unit.latency)));
  }
}

TEST(Yaml, SetsTheFieldsThatItNames) {
  const Machine machine = load_text(R"(clock: 500MHz
l2s: 2
tms_per_l2: 3
tm:
  threads: 64
  local_store: 16KiB
  icache: {count: 4, banks: 8, pumps: 1, size: 8KiB}
  units:
    fpmul: &shared {count: 3, latency: 5}
    conv: *shared
  l1: {size: 64KiB, ways: 4, replacement: random}
l2.banks: 32
dram: {model: fixed, timing: {cas: 30}}
)");
  EXPECT_EQ(machine.clock_hz, 5e8);
  EXPECT_EQ(machine.threads(), 2 * 3 * 64);
  EXPECT_EQ(machine.tm.local_store_bytes, 16384);
  EXPECT_EQ(machine.tm.icache.banks, 8);
  EXPECT_EQ(machine.tm.unit(UnitKind::kFpMul).count, 3);
  EXPECT_EQ(machine.tm.unit(UnitKind::kConv).latency, 5);
  EXPECT_EQ(machine.tm.unit(UnitKind::kFpAdd).count, 8);
  EXPECT_EQ(machine.tm.l1.replacement, Replacement::kRandom);
  EXPECT_EQ(machine.l2.banks, 32);
  EXPECT_EQ(machine.dram.model, DramModel::kFixed);
  EXPECT_EQ(machine.dram.timing.cas, 30);
}

TEST(Yaml, TakesFilesAsPeopleSaveThem) {
  const Machine machine =
      load_text("\xEF\xBB\xBF---\r\n\r\nTM:\r\n  Threads:\t'8'  # few\r\n\t\r\nl2:\r\n", "A b.YML");
  EXPECT_EQ(machine.tm.threads, 8);
}

TEST(Yaml, RefusalsNameTheLineAndTheChoices) {
  const std::pair<std::string, std::string> cases[] = {
      {"tm:\n  thraeds: 4", ":2: unknown key 'tm.thraeds'; did you mean 'tm.threads'? Choices: "},
      {"threads: 4", "There is a 'tm.threads'"},
      {"tm:\n  units:\n    fpdiv: {count: 1}", ":3: unknown key 'tm.units.fpdiv'"},
      {"tm: 4", ":1: 'tm' is a group of keys"},
      {"\ntm: {threads: 0}", ":2: tm.threads must be a whole number from 1 to 128, not '0'"},
      {"l2s: 1\ntm:\u00A0{threads: 4}", ":2: this line has a no-break space"},
      {"l2s: 1.5", ":1: l2s must be a whole number"},
      {"l2s: nan", ":1: l2s must be a whole number"},
      {"l2s:", ":1: l2s must be a whole number"},
      {"l2s: [1, 2]", "not '[...]'"},
      {"l2: {size: 48KiB}", "l2.size must be a power of two from 16 to 1GiB, not '48KiB'"},
      {"l2: {size: 1 parsec}", "l2.size must be"},
      {"clock: 1", "clock must be a frequency from 1MHz to 100GHz"},
      {"dram: {model: hbm}", "dram.model must be gddr5 or fixed, not 'hbm'"},
      {"l2s: 1\nl2s: 2", ":2: l2s is given twice; first on line 1"},
      {"tm: {threads: 4}\ntm: {branch_penalty: 0}", ":2: tm is given twice"},
      {"tm: {threads: 4}\ntm.threads: 8", ":2: tm.threads is given twice"},
      {"tm:\n\tthreads: 4", ":2: indented with a tab"},
      {"l2s: 1\ntm: {threads: 4", ":2: not valid YAML"},
      {"l2s: 1\n---\nl2s: 2", ":3: a second machine"},
      {"FPADD 2 8", "must end in .config"},
      {"format: 2", ":1: this release reads machine format 1"},
      {"extends: chip.yaml", ":1: 'extends' goes in a circle"},
      {"\nextends: defualt", ":2: unknown machine 'defualt'; did you mean 'default'?"},
      {"l2s: " + std::string(100'000, '['), "nested too deeply"},
      {"\ntm: {threads_per_processor: 5}\nl2s: 2", ":2: tm.threads_per_processor (5) must divide"},
      {"l2: {ways: 32}\nl2.size: 1KiB\nl2s: 2", ":2: l2.size (1024 bytes) must be at least"},
      {"l2s: 4096\ntms_per_l2: 4096", ":2: l2s x tms_per_l2 is 16777216 TMs"},
      {"l2s: 4096\ntm.threads: 128", "524288 threads, and the limit is 262144"},
      {"l2s: 80\ntm.local_store: 16MiB", ":2: the chip's local stores"},
      {"l2s: 8\nl2.size: 1GiB", ":2: the chip's caches"},
      {"dram.drain_low: 50\nl2s: 2", ":1: dram.drain_low (50) must be at most"},
  };
  for (const auto& bad : cases) {
    EXPECT_THAT([&] { load_text(bad.first); }, RefusesWith(bad.second));
  }
}

TEST(Yaml, ExtendsAFileBesideItOrANamedMachine) {
  const test::ScratchFolder folder;
  folder.write("sub/base.yaml", "extends: chip-80\nl2s: 2\ntm: {threads: 8}");
  const auto file = folder.write("sub/chip.yaml", "tm: {threads: 4}\nextends: base.yaml");
  EXPECT_EQ(load_machine(file).threads(), 2 * 20 * 4);
}

TEST(Settings, ApplyInOrderAndAreCheckedTogether) {
  const Machine machine =
      load_machine("default", {"tm.threads_per_processor=5", "tm.threads = 20", "l2s=2", "l2s=3"});
  EXPECT_EQ(machine.threads(), 60);
  EXPECT_THAT([] { load_machine("default", {"tm.threads"}); }, RefusesWith("--set: expected KEY="));
  EXPECT_THAT([] { load_machine("default", {"tm.threads_per_processor=5"}); },
              RefusesWith("--set: tm.threads_per_processor (5)"));
}

TEST(Validation, ChecksFieldsThatCodeSetDirectly) {
  Machine machine;
  machine.tm.l1.banks = 3;
  EXPECT_THAT([&] { validate(machine); }, RefusesWith("tm.l1.banks must be a power of two"));
}

TEST(Saving, RoundTripsExactly) {
  std::mt19937 random(1);
  for (int i = 0; i < 20; ++i) {
    const Machine machine = random_machine(random);
    const nlohmann::ordered_json json = machine_to_json(machine);
    expect_same(load_text(machine_to_yaml(machine)), machine);
    expect_same(load_text(json.dump(1, '\t'), "chip.json"), machine);
    expect_same(machine_from_json(json, "record"), machine);
  }
}

TEST(NamedMachines, AllLoadAndAreDescribed) {
  EXPECT_THAT(machine_names(), testing::IsSupersetOf({"default", "chip-80", "mimd-147"}));
  for (const std::string& name : machine_names()) {
    MachineDraft draft;
    draft.load(name);
    EXPECT_NO_THROW(draft.finish()) << name;
    EXPECT_NE(draft.description(), "") << name;
  }
  expect_same(load_machine("default"), Machine());
  EXPECT_EQ(load_machine("mimd-175").threads(), 2560);
}

TEST(SimtraxConfig, SetsUnitsCachesMemoryAndPrices) {
  const Machine machine = load_text(
      "# units\r\nFPADD 3 4 0.01 0.02\r\n\r\n  fpinvsqrt\t9 # one\r\nDEBUG 1 100\r\n"
      "L2 5 65536 4 3 2.5 0.5\r\nL1 2 1024 2 3\r\nMEMORY 70 1073741824 128",
      "my.CONFIG");
  expect_same(machine, load_text(R"(
tm.units: {fpadd: {latency: 3, count: 4}, fpinv: {latency: 9, count: 1}}
tm.l1: {latency: 2, size: 4KiB, banks: 2}
l2: {latency: 5, size: 256KiB, banks: 4}
line_size: 32
memory: 2GiB
dram: {latency: 70, bytes_per_cycle: 128}
cost: {units.fpadd: {area_mm2: 0.01, energy_nj: 0.02}, l2: {area_mm2: 2.5, energy_nj: 0.5}}
)"));
}

TEST(SimtraxConfig, MayHaveAnyName) {
  const std::string text = "L1 2 1024 2 4\r\nL2 3 65536 4 4\r\n MEMORY\t70 1000000\r\n";
  for (const std::string name : {"chip.cfg", "chip.txt", "chip"}) {
    expect_same(load_text(text, name), load_text(text, "chip.config"));
    EXPECT_EQ(load_text("# MEMORY 1 2\nMEMORY : 1MiB\n", name).memory_bytes, 1U << 20);
  }
}

TEST(SimtraxConfig, RefusalsNameTheLine) {
  const std::string memory = "MEMORY 100 1000000\nL2 3 131072 8 4\n";
  const std::string whole = memory + "L1 1 8192 4 4\n";
  const std::pair<std::string, std::string> cases[] = {
      {memory, "x.config: there is no L1 line"},
      {"# old Mac\rFPADD 2\rFPADD 3\r", ":3: FPADD is given twice"},
      {memory + "L1 1 8192 4 3", ":3: the lines of L1 and L2 must be of one size"},
      {memory + "L1 1 8000 4 4", ":3: tm.l1.size must be a power of two"},
      {memory + "L1 1 8192 4", ":3: expected 'L1 LATENCY WORDS BANKS"},
      {memory + "L1 1 8192 4 64", ":3: log2 of the words in a line must be"},
      {whole + "\nFPMULL 2 1", ":5: unknown part 'FPMULL'; did you mean 'FPMUL'?"},
      {whole + "FPMUL 2 0", ":4: tm.units.fpmul.count must be"},
      {whole + "FPINV 2\nFPINVSQRT 3", ":5: FPINVSQRT is given twice"},
      {whole + "FPADD 2 2 3000 1", ":4: cost.units.fpadd.area_mm2 must be"},
  };
  for (const auto& bad : cases) {
    EXPECT_THAT([&] { load_text(bad.first, "x.config"); }, RefusesWith(bad.second));
  }
}

TEST(SimtraxConfig, ItsOwnBigcacheIsOurs) {
  SKIP_WITHOUT_SHARED("data/simtrax/bigcache.config");
  expect_same(load_machine(test::shared_file("data/simtrax/bigcache.config")),
              load_machine("bigcache"));
}

}  // namespace
}  // namespace traxlab::sim
