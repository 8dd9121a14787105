#include <fmt/format.h>

#include <cassert>
#include <type_traits>

#include "sim/config/machine_key.hpp"

namespace traxlab::sim {
namespace {

using enum Pricing;

constexpr double kKiB = 1 << 10;
constexpr double kMiB = 1 << 20;
constexpr double kGiB = 1 << 30;
constexpr double kMaxInFlight = 4096;

KeyRange whole(double min, double max) { return {KeyKind::kWhole, min, max}; }
KeyRange cycles() { return whole(1, Machine::kMaxLatency); }
KeyRange power_of_two(double min, double max) { return {KeyKind::kWhole, min, max, true}; }
KeyRange bytes(double min, double max) { return {KeyKind::kBytes, min, max}; }
KeyRange array_bytes(double min, double max) { return {KeyKind::kBytes, min, max, true}; }
KeyRange hertz() { return {KeyKind::kHertz, 1e6, 100e9}; }
KeyRange real(double min, double max) { return {KeyKind::kReal, min, max}; }
KeyRange on_or_off() { return {KeyKind::kSwitch, 0, 1}; }

/// In the order of the field's enumeration.
KeyRange choice(std::vector<std::string> names) {
  const auto last = static_cast<double>(names.size() - 1);
  return {.kind = KeyKind::kChoice, .max = last, .choices = std::move(names)};
}

template <class Field>
KeyValue read_field(const void* field) {
  const Field value = *static_cast<const Field*>(field);
  if constexpr (std::is_same_v<Field, KeyValue>) {
    return value;
  } else {
    return static_cast<double>(value);
  }
}

template <class Field>
void write_field(void* field, KeyValue value) {
  if constexpr (std::is_same_v<Field, KeyValue>) {
    *static_cast<Field*>(field) = value;
  } else {
    *static_cast<Field*>(field) = static_cast<Field>(value.value_or(0));
  }
}

/// Each `add` names a field of one specimen machine, and the key keeps that field's offset.
class TableBuilder {
 public:
  std::vector<MachineKey> build() && {
    add_chip();
    add_tm(machine_.tm);
    add_l2(machine_.l2);
    add_global_registers(machine_.global_registers);
    add_dram(machine_.dram);
    add_costs(machine_.cost);
    return std::move(keys_);
  }

 private:
  template <class Field>
  void add(std::string_view name, const Field& field, KeyRange range, Pricing pricing,
           std::string_view description) {
    const auto offset = static_cast<std::size_t>(reinterpret_cast<const char*>(&field) -
                                                 reinterpret_cast<const char*>(&machine_));
    assert(offset < sizeof(Machine));
    keys_.push_back({group_ + std::string(name), std::move(range), std::is_same_v<Field, KeyValue>,
                     pricing, std::string(description), offset, read_field<Field>,
                     write_field<Field>});
  }

  void add_chip() {
    add("clock", machine_.clock_hz, hertz(), kUnpriced, "The chip's clock");
    add("l2s", machine_.l2s, whole(1, Machine::kMaxTms), kPriced, "L2 caches");
    add("tms_per_l2", machine_.tms_per_l2, whole(1, Machine::kMaxTms), kPriced,
        "Thread multiprocessors (TMs) that share each L2");
    add("link_latency", machine_.link_latency, cycles(), kUnpriced,
        "Cycles to leave a TM, and again to come back");
    add("link_bytes_per_cycle", machine_.link_bytes_per_cycle, bytes(8, 64 * kKiB), kUnpriced,
        "Width of each TM's link, each way; a request is 8 bytes");
    add("line_size", machine_.line_bytes, array_bytes(16, 256), kPriced, "Line of every cache");
    add("memory", machine_.memory_bytes, bytes(kKiB, 2 * kGiB), kUnpriced,
        "The most global memory that a workload may take");
  }

  void add_tm(const TmConfig& tm) {
    group_ = "tm.";
    add("threads", tm.threads, whole(1, TmConfig::kMaxThreads), kPriced, "Threads in a TM");
    add("threads_per_processor", tm.threads_per_processor, whole(1, TmConfig::kMaxThreads),
        kUnpriced, "Threads that share one issue slot; divides tm.threads");
    add("local_store", tm.local_store_bytes,
        {.kind = KeyKind::kBytes, .min = 16, .max = 16 * kMiB, .multiple_of = 16}, kPriced,
        "Each thread's stack, globals and small constants");
    add("branch_penalty", tm.branch_penalty, whole(0, TmConfig::kMaxBranchCycles - 1), kUnpriced,
        "Cycles lost after a taken branch");

    group_ = "tm.register_file.";
    add("read_ports", tm.register_file.read_ports, whole(1, 3), kPriced,
        "Operands that a thread reads in a cycle");
    add("write_ports", tm.register_file.write_ports, whole(0, 4), kPriced,
        "Results that a thread writes in a cycle; 0 for no limit");

    add_icache(tm.icache);
    add_units(tm);
    add_l1(tm.l1);
  }

  void add_icache(const IcacheConfig& icache) {
    group_ = "tm.icache.";
    add("count", icache.count, whole(1, 256), kPriced,
        "Instruction caches; thread t fetches from number t mod count");
    add("banks", icache.banks, power_of_two(1, 256), kPriced, "Banks in each");
    add("pumps", icache.pumps, whole(1, 256), kPriced, "Fetches that a bank serves in a cycle");
    add("size", icache.size_bytes, array_bytes(16, 4 * kMiB), kPriced, "Capacity of each");
    add("ways", icache.ways, power_of_two(1, kMaxWays), kPriced, "Associativity");
  }

  void add_units(const TmConfig& tm) {
    for (std::size_t kind = 0; kind < kFixedKindCount; ++kind) {
      group_ = fmt::format("tm.units.{}.", kUnitKindNames[kind]);
      const UnitConfig& unit = tm.units[kind];
      add("count", unit.count, whole(1, TmConfig::kMaxThreads), kPriced, "Units in a TM");
      const bool is_branch = kind == static_cast<std::size_t>(UnitKind::kBlt);
      add("latency", unit.latency, is_branch ? whole(1, TmConfig::kMaxBranchCycles) : cycles(),
          kUnpriced, "Cycles until the result can be used");
      add("interval", unit.interval, cycles(), kUnpriced,
          "Cycles between operations on one unit; 1 is fully pipelined");
    }
    for (std::size_t kind = kFixedKindCount; kind < kUnitKindCount; ++kind) {
      group_ = fmt::format("tm.units.{}.", kUnitKindNames[kind]);
      add_plug_in(tm.units[kind], is_walker(plug_in_of_kind(kind)));
    }
  }

  void add_plug_in(const UnitConfig& unit, bool walks) {
    add("count", unit.count, whole(0, TmConfig::kMaxThreads), kPriced, "Units in a TM; 0 for none");
    add("latency", unit.latency, cycles(), kUnpriced,
        walks ? "Cycles before each step of a walk, and after the last"
              : "Cycles until the results can be used");
    add("interval", unit.interval, cycles(), kUnpriced,
        walks ? "Cycles between one unit's reads of the L1" : "Cycles between operations on one");
    if (!walks) return;
    add("rays_in_flight", unit.rays_in_flight, whole(1, TmConfig::kMaxThreads), kPriced,
        "Walks that one unit can have under way");
  }

  void add_cache(const CacheConfig& cache, double max_bytes, double max_banks) {
    add("enabled", cache.enabled, on_or_off(), kPriced,
        "A cache that is off holds nothing and adds no latency");
    add("size", cache.size_bytes, array_bytes(16, max_bytes), kPriced, "Capacity of each");
    add("banks", cache.banks, power_of_two(1, max_banks), kPriced,
        "Banks, each serving one access a cycle");
    add("ways", cache.ways, power_of_two(1, kMaxWays), kPriced, "Associativity");
    add("latency", cache.latency, cycles(), kUnpriced, "Cycles for a hit");
    add("replacement", cache.replacement, choice({"lru", "random"}), kUnpriced,
        "Which way a new line takes");
    add("misses_in_flight", cache.misses_in_flight, whole(1, kMaxInFlight), kPriced,
        "Lines that it can be waiting for at once");
  }

  void add_l1(const L1Config& l1) {
    group_ = "tm.l1.";
    add_cache(l1, 64 * kMiB, 64);
    add("stores_in_flight", l1.stores_in_flight, whole(1, kMaxInFlight), kPriced,
        "Stores that can be on their way to the L2");
    add("broadcast", l1.broadcast, on_or_off(), kPriced,
        "Loads of one word in one cycle share a bank access");
  }

  void add_l2(const L2Config& l2) {
    group_ = "l2.";
    add_cache(l2, kGiB, 256);
    add("write_buffer_lines", l2.write_buffer_lines, power_of_two(0, kMaxInFlight), kPriced,
        "Lines in which stores gather before they go to the DRAM");
    add("bytes_per_cycle", l2.bytes_per_cycle, bytes(1, 64 * kKiB), kUnpriced,
        "Width of each L2's link to the DRAM");
  }

  void add_global_registers(const GlobalRegistersConfig& registers) {
    group_ = "global_registers.";
    add("count", registers.count, whole(1, 256), kPriced, "Registers for atomicinc and barriers");
    add("latency", registers.latency, cycles(), kUnpriced, "Cycles, not counting the link");
    add("operations_per_cycle", registers.operations_per_cycle, whole(1, Machine::kMaxTms), kPriced,
        "Operations served in a cycle, chip-wide");
  }

  void add_dram(const DramConfig& dram) {
    group_ = "dram.";
    add("model", dram.model, choice({"gddr5", "fixed"}), kUnpriced,
        "Banks, rows and their timing; or one latency and one pipe");
    add("latency", dram.latency, whole(1, 100'000), kUnpriced, "fixed: cycles for a line");
    add("bytes_per_cycle", dram.bytes_per_cycle, bytes(1, 64 * kKiB), kUnpriced,
        "fixed: bandwidth of the whole memory");
    add("clock", dram.clock_hz, hertz(), kUnpriced, "The clock that dram.timing counts");
    add("channels", dram.channels, whole(1, DramConfig::kMaxChannels), kUnpriced, "Channels");
    add("ranks", dram.ranks, power_of_two(1, 8), kUnpriced, "Ranks on a channel");
    add("banks", dram.banks, power_of_two(1, DramConfig::kMaxBanksPerChannel), kUnpriced,
        "Banks in a rank");
    add("rows", dram.rows, power_of_two(2, 1 << 24), kUnpriced, "Rows in a bank");
    add("row_size", dram.row_bytes, array_bytes(256, 64 * kKiB), kUnpriced, "Bytes in a row");
    add("interleave", dram.interleave_bytes, array_bytes(16, 64 * kKiB), kUnpriced,
        "Consecutive bytes that go to one channel, up to a row");
    add("bus_bits", dram.bus_bits, power_of_two(8, 1024), kUnpriced,
        "Width of a channel, moved twice a clock");
    add("read_queue", dram.read_queue, whole(1, 1024), kUnpriced, "Lines, for each channel");
    add("write_queue", dram.write_queue, whole(1, 1024), kUnpriced, "Lines, for each channel");
    add("drain_high", dram.drain_high, whole(0, 1023), kUnpriced,
        "More queued writes than this go ahead of the reads");
    add("drain_low", dram.drain_low, whole(0, 1023), kUnpriced, "Draining stops at this many");
    add("merge_reads", dram.merge_reads, on_or_off(), kUnpriced,
        "A read shares the data of a queued read of its line");
    add("power_down", dram.power_down, on_or_off(), kUnpriced,
        "A channel sleeps once a refresh interval passes unused");
    add_dram_timings(dram.timing);
    add_dram_power(dram.power);
  }

  void add_dram_timings(const DramTimings& timing) {
    group_ = "dram.timing.";
    const auto clocks = [](double min = 1) { return whole(min, DramTimings::kMax); };
    add("rcd", timing.rcd, clocks(), kUnpriced, "Activate to read or write");
    add("rp", timing.rp, clocks(), kUnpriced, "Precharge to activate");
    add("cas", timing.cas, clocks(), kUnpriced, "Read to its first data");
    add("cwd", timing.cwd, clocks(), kUnpriced, "Write to its first data");
    add("ras", timing.ras, clocks(), kUnpriced, "Activate to precharge");
    add("rc", timing.rc, clocks(), kUnpriced, "Activate to activate, in one bank");
    add("rrd", timing.rrd, clocks(), kUnpriced, "Activate to activate, in one rank");
    add("faw", timing.faw, clocks(0), kUnpriced, "Window for four activates; 0 for no limit");
    add("wr", timing.wr, clocks(), kUnpriced, "End of write data to precharge");
    add("wtr", timing.wtr, clocks(0), kUnpriced, "End of write data to read");
    add("rtp", timing.rtp, clocks(), kUnpriced, "Read to precharge");
    add("ccd", timing.ccd, clocks(), kUnpriced, "Read to read, and write to write");
    add("rtrs", timing.rtrs, clocks(0), kUnpriced, "Idle bus between ranks, and read to write");
    add("rfc", timing.rfc, clocks(), kUnpriced, "Refresh to activate");
    add("refi", timing.refi, whole(0, DramTimings::kMaxRefreshInterval), kUnpriced,
        "Refresh to refresh; 0 for none");
    add("xp", timing.xp, clocks(0), kUnpriced, "Leaving power-down");
    add("forward", timing.forward, clocks(), kUnpriced, "A read that the write queue answers");
  }

  void add_dram_power(const DramPower& power) {
    group_ = "dram.power.";
    const KeyRange milliamps = real(0, 10'000);
    add("chip_bits", power.chip_bits, whole(4, 1024), kPrice, "Data pins of one chip");
    add("vdd", power.vdd_volts, real(0, 10), kPrice, "Supply, in volts");
    add("idd0", power.idd0_ma, milliamps, kPrice, "mA, opening and closing one bank's rows");
    add("idd2p", power.idd2p_ma, milliamps, kPrice, "mA, powered down");
    add("idd2n", power.idd2n_ma, milliamps, kPrice, "mA, standing by with every row closed");
    add("idd3n", power.idd3n_ma, milliamps, kPrice, "mA, standing by with a row open");
    add("idd4r", power.idd4r_ma, milliamps, kPrice, "mA, reading");
    add("idd4w", power.idd4w_ma, milliamps, kPrice, "mA, writing");
    add("idd5", power.idd5_ma, milliamps, kPrice, "mA, refreshing");
    add("termination", power.termination_ohms, real(1, 1e6), kPrice,
        "Ohms of a data pin's driver and terminator");
  }

  void add_price(std::string_view part, const PriceOverride& price, double max_mm2) {
    group_ = fmt::format("cost.{}.", part);
    add("area_mm2", price.area_mm2, real(0, max_mm2), kPrice,
        "Area of one, in place of the model's");
    add("energy_nj", price.energy_nj, real(0, 1000), kPrice,
        "Energy of one use, in place of the model's");
  }

  void add_costs(const CostConfig& cost) {
    group_ = "cost.";
    add("leakage_w_per_mm2", cost.leakage_w_per_mm2, real(0, 100), kPrice,
        "Static power, in place of the model's");
    // Low enough that an area given in square micrometres is refused.
    constexpr double kMaxSmallPartMm2 = 100;
    constexpr double kMaxCacheMm2 = 10'000;
    for (std::size_t kind = 0; kind < kUnitKindCount; ++kind) {
      add_price(fmt::format("units.{}", kUnitKindNames[kind]), cost.units[kind], kMaxSmallPartMm2);
    }
    add_price("register_file", cost.register_file, kMaxSmallPartMm2);
    add_price("local_store", cost.local_store, kMaxSmallPartMm2);
    add_price("icache", cost.icache, kMaxSmallPartMm2);
    add_price("l1", cost.l1, kMaxCacheMm2);
    add_price("l2", cost.l2, kMaxCacheMm2);
  }

  static constexpr double kMaxWays = 1024;

  const Machine machine_{};
  std::string group_;
  std::vector<MachineKey> keys_;
};

}  // namespace

const std::vector<MachineKey>& machine_keys() {
  static const std::vector<MachineKey> keys = TableBuilder().build();
  return keys;
}

}  // namespace traxlab::sim
