// The result of one run. The summary, the JSON file and every other report are views of it.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "app/record/material_record.hpp"
#include "app/record/pass_record.hpp"
#include "app/record/profile_record.hpp"
#include "isa/elf/debug_info.hpp"
#include "sim/config/machine.hpp"
#include "sim/core/launch.hpp"
#include "sim/cost/cost.hpp"

namespace traxlab::app {

using OptionValue =
    std::variant<bool, std::uint64_t, double, std::string, std::vector<std::string>>;

/// With the machine, everything that decides a result. It holds nothing that depends on the host.
struct RecordInputs {
  std::string traxlab_version;
  std::string clang_version;  ///< empty for a program that came as an ELF file
  std::map<std::string, OptionValue> options;
  std::map<std::string, std::string> hashes;  ///< by "program", "source:NAME", "scene:NAME", ...

  bool operator==(const RecordInputs&) const = default;
};

struct FaultReport {
  std::string cause;
  sim::ThreadId thread;
  sim::Cycle cycle = 0;
  std::uint32_t address = 0;
  std::vector<isa::SourceFrame> backtrace;  ///< innermost first
};

/// What was counted and spent over some cycles.
struct Span {
  sim::Statistics statistics;
  sim::Energy energy;
};

/// The same workload, run with one key of the machine changed.
struct Advice {
  std::string change;  ///< KEY=VALUE
  std::string was;
  std::string relieves;
  bool is_priced = false;  ///< whether the area model charges for that key
  sim::Cycle cycles = 0;
  double area_mm2 = 0;
  double energy_j = 0;
};

struct Host {
  double seconds = 0;  ///< with compiling and loading
  double simulate_seconds = 0;
  unsigned jobs = 0;
  double serial_share = 0;
};

/// Area and energy are kept, not worked out on demand, so that a record which is read back says
/// what it said when it was made, whatever has become of the cost model.
struct Record {
  /// A --native run has only inputs, an ending, a fault, counters and a host.
  bool native = false;
  sim::Machine machine;
  RecordInputs inputs;
  sim::Ending ending = sim::Ending::kFinished;
  std::optional<FaultReport> fault;
  sim::ByPart area_mm2;
  Span whole;
  std::optional<Span> measured;
  std::vector<MaterialShare> materials;  ///< over the reported span, the dearest first
  std::optional<MaterialCost> material_cost;
  std::optional<ProfileRecord> profile;
  std::vector<Advice> advice;
  /// Of `traxlab render`. `whole` is the sum of either.
  std::vector<PassRecord> passes;
  std::vector<FrameRecord> frames;
  Host host;

  /// What the summary's tables cover.
  const Span& reported() const { return measured ? *measured : whole; }
  double frame_count() const { return frames.empty() ? 1 : static_cast<double>(frames.size()); }
  bool partial() const { return ending != sim::Ending::kFinished; }
};

/// Rates that follow from a span's counts. None is ever nan or inf.
struct Rates {
  double seconds = 0;
  double issue_rate = 0;
  double dram_bytes_per_second = 0;
  double dram_read_latency_cycles = 0;  ///< the mean
  double dram_row_hit_rate = 0;
  std::optional<sim::RayRates> rays;
};

Rates rates(const Record& record, const Span& span);

/// Of the loads; stores neither hit nor miss.
double hit_rate(const sim::CacheStatistics& cache);

/// `part` over `whole`, or 0.
double share(std::uint64_t part, std::uint64_t whole);

}  // namespace traxlab::app
