#include "app/record/summary.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "app/console/text_table.hpp"
#include "app/record/bottleneck.hpp"
#include "app/record/pass_tables.hpp"
#include "compiler/toolchain/compile.hpp"
#include "sim/config/machine_key.hpp"
#include "sim/cost/unit_usage.hpp"

namespace traxlab::app {
namespace {

using sim::Activity;

template <class Value>
Value option(const Record& record, const std::string& name) {
  const auto found = record.inputs.options.find(name);
  const Value* value =
      found == record.inputs.options.end() ? nullptr : std::get_if<Value>(&found->second);
  return value == nullptr ? Value() : *value;
}

std::string file_name(const std::string& path) {
  const std::filesystem::path normal = std::filesystem::path(path).lexically_normal();
  return normal.has_filename() ? normal.filename() : normal.parent_path().filename();
}

/// As it was typed; but "." says nothing, so its first source stands for it.
std::string program_name(const Record& record) {
  const auto program = option<std::vector<std::string>>(record, "program");
  std::string name = program.empty() ? "" : file_name(program.front());
  if (name != "." && name != "..") return name;
  constexpr std::string_view kSource = "source:";
  for (const auto& [input, hash] : record.inputs.hashes) {
    if (input.starts_with(kSource) && toolchain::is_source(input))
      return input.substr(kSource.size());
  }
  return name;
}

TextTable counters(const sim::Statistics& statistics) {
  TextTable table("lr", {"Counters", ""});
  for (const auto& [name, count] : statistics.counters) table.add({name, with_commas(count)});
  return table;
}

/// The tables of one span.
class Tables {
 public:
  Tables(const Record& record, const Style& style, bool verbose)
      : record_(record),
        span_(record.reported()),
        stats_(span_.statistics),
        rates_(rates(record, span_)),
        style_(style),
        verbose_(verbose) {}

  std::vector<TextTable> all() const {
    return {headline(),        thread_cycles(),  units(),  walkers(),
            instruction_mix(), caches(),         ranges(), dram(),
            regions(),         counters(stats_), costs()};
  }

 private:
  /// Of all thread-cycles. A dash tells none from very few.
  std::string of_all(std::uint64_t count) const {
    return count == 0 ? "-" : percent(share(count, stats_.thread_cycles.total()));
  }

  static std::string rate(std::uint64_t part, std::uint64_t whole) {
    return whole == 0 ? "-" : percent(share(part, whole));
  }

  std::string power(double joules) const {
    return with_prefix(sim::ratio(joules, rates_.seconds), "W");
  }

  TextTable headline() const {
    const double joules = span_.energy.total_j();
    const double frame_seconds = sim::seconds(record_.machine, record_.whole.statistics);
    TextTable table("lrllrllr");
    table.add({"Cycles", with_commas(stats_.cycles), "", "Time", with_prefix(rates_.seconds, "s"),
               "", "Area", fmt::format("{:.2f} mm2", record_.area_mm2.total())});
    table.add(
        {"Instructions", with_commas(stats_.thread_cycles[Activity::kIssued]), "", "Frames/s",
         record_.partial() ? "-" : with_prefix(sim::ratio(record_.frame_count(), frame_seconds)),
         "", "Energy", with_prefix(joules, "J")});
    const auto& rays = rates_.rays;
    table.add({"Issue rate", percent(rates_.issue_rate), "", rays ? "Rays/s" : "",
               rays ? with_prefix(rays->per_second) : "", "", "Power", power(joules)});
    if (rays) {
      table.add({"", "", "", "Rays/s/mm2", with_prefix(rays->per_second_per_mm2), "", "Rays/J",
                 with_prefix(rays->per_joule)});
    }
    return table;
  }

  TextTable thread_cycles() const {
    constexpr double kFullBar = 36;
    TextTable table("lrrl", {"Thread-cycles"});
    for (std::size_t i = 0; i < sim::kActivityCount; ++i) {
      const std::uint64_t count = stats_.thread_cycles[i];
      const std::string bar(std::lround(kFullBar * share(count, stats_.thread_cycles.total())),
                            '#');
      table.add(
          {std::string(kActivityLabels[i]), with_commas(count), of_all(count),
           static_cast<Activity>(i) == Activity::kIssued ? style_.green(bar) : style_.yellow(bar)});
    }
    return table;
  }

  /// The last two columns are shares of all thread-cycles.
  TextTable units() const {
    TextTable table("lrrrrr", {"Units", "per TM", "issued", "busy", "conflicts", "waited for"});
    for (const std::size_t kind : sim::kinds_in(record_.machine)) {
      const auto usage = sim::unit_usage(record_.machine, stats_, static_cast<sim::UnitKind>(kind));
      table.add({std::string(sim::kUnitKindNames[kind]),
                 with_commas(record_.machine.tm.units[kind].count), with_commas(usage.issued),
                 percent(usage.utilization), of_all(usage.conflicts), of_all(usage.waited_for)});
    }
    const auto add_pipe = [&](const std::string& label, isa::Unit pipe) {
      table.add({label, "", with_commas(stats_.issued[pipe]), "", of_all(stats_.conflicts[pipe]),
                 of_all(stats_.waited_for[pipe])});
    };
    add_pipe("global memory", isa::Unit::kMemory);
    add_pipe("global registers", isa::Unit::kGlobalRegister);
    add_pipe("moves, local store", isa::Unit::kNone);
    if (stats_.processor_conflicts > 0) {
      table.add({"shared processor", "", "", "", of_all(stats_.processor_conflicts), "-"});
    }
    if (stats_.register_port_stalls > 0) {
      table.add({"register ports", "", "", "", "-", of_all(stats_.register_port_stalls)});
    }
    return table;
  }

  /// All but the first column are for each walk.
  TextTable walkers() const {
    TextTable table("lrrrrr", {"Walks", "in flight", "cycles", "steps", "reads", "refused reads"});
    for (std::size_t number = 0; number < isa::kPlugInCount; ++number) {
      const isa::Unit unit = isa::plug_in_unit(number);
      if (!is_walker(unit) || stats_.issued[unit] == 0) continue;
      const sim::PlugInStatistics& own = stats_.plug_ins[number];
      const auto mean = [&](std::uint64_t count, std::uint64_t among) {
        return fmt::format("{:.1f}", share(count, among));
      };
      const std::uint64_t walks = stats_.issued[unit];
      const std::uint64_t cycles = walks + stats_.waited_for[unit];
      table.add({std::string(isa::kUnitNames[index(unit)]),
                 mean(cycles, stats_.cycles * record_.machine.tms()), mean(cycles, walks),
                 mean(own.steps, walks), mean(own.reads, walks), mean(own.refused_reads, walks)});
    }
    return table;
  }

  TextTable instruction_mix() const {
    constexpr std::size_t kColumns = 4;
    constexpr std::size_t kUsuallyShown = 3 * kColumns;
    std::vector<std::pair<std::string, std::uint64_t>> mix(stats_.instruction_mix.begin(),
                                                           stats_.instruction_mix.end());
    std::ranges::stable_sort(mix, [](const auto& a, const auto& b) { return a.second > b.second; });
    while (!verbose_ && mix.size() > kUsuallyShown) {
      const std::uint64_t last = mix.back().second;
      mix.pop_back();
      mix.back() = {"others", mix.back().second + last};
    }
    TextTable table("lrllrllrllrl", {"Instructions"});
    const std::size_t rows = (mix.size() + kColumns - 1) / kColumns;
    for (std::size_t row = 0; row < rows; ++row) {
      std::vector<std::string> cells;
      for (std::size_t i = row; i < mix.size(); i += rows) {
        const std::string amount = rate(mix[i].second, stats_.thread_cycles[Activity::kIssued]);
        cells.insert(cells.end(), {mix[i].first, amount, ""});
      }
      table.add(std::move(cells));
    }
    return table;
  }

  TextTable caches() const {
    TextTable table("lrrrrr",
                    {"Caches", "loads", "hit rate", "lines fetched", "stores", "bank conflicts"});
    const auto add = [&](const std::string& name, bool enabled, const sim::CacheStatistics& cache) {
      table.add({name, with_commas(cache.loads), enabled ? rate(cache.hits, cache.loads) : "off",
                 with_commas(cache.misses - cache.merged), with_commas(cache.stores),
                 with_commas(cache.bank_conflicts)});
    };
    add("L1", record_.machine.tm.l1.enabled, stats_.l1);
    add("L2", record_.machine.l2.enabled, stats_.l2);
    return table;
  }

  TextTable ranges() const {
    TextTable table("lrrrrr", {"By range", "loads", "L1 hits", "L2 hits", "DRAM reads", "stores"});
    const auto& hashes = record_.inputs.hashes;
    const bool has_scene = std::ranges::any_of(hashes, [](const auto& input) {
      return input.first.starts_with("scene:") || input.first == "memory";
    });
    if (!has_scene && !verbose_) return table;
    for (const auto& [name, range] : stats_.ranges) {
      if (range == sim::RangeStatistics()) continue;
      table.add({name, with_commas(range.loads), rate(range.loads - range.l1_misses, range.loads),
                 rate(range.l2_loads - range.l2_misses, range.l2_loads),
                 with_commas(range.dram_reads), with_commas(range.stores)});
    }
    return table;
  }

  TextTable dram() const {
    const sim::DramStatistics& dram = stats_.dram;
    const sim::MachineKey& model = sim::machine_key("dram.model");
    TextTable table("lrrrrr", {"DRAM", "reads", "writes", "bandwidth", "read latency", "row hits"});
    table.add(
        {model.format(model.get(record_.machine)), with_commas(dram.reads),
         with_commas(dram.writes), with_prefix(rates_.dram_bytes_per_second, "B/s"),
         dram.reads == 0 ? "-" : fmt::format("{:.0f} cycles", rates_.dram_read_latency_cycles),
         rate(dram.row_hits, dram.row_hits + dram.row_misses + dram.row_conflicts)});
    return table;
  }

  TextTable regions() const {
    TextTable table("lrrrr", {"Regions", "calls", "thread-cycles", "share", "for each call"});
    for (std::size_t number = 0; number < sim::kRegionCount; ++number) {
      const auto [calls, cycles] = stats_.regions[number];
      if (calls == 0) continue;
      table.add({std::to_string(number), with_commas(calls), with_commas(cycles), of_all(cycles),
                 fmt::format("{:.1f}", share(cycles, calls))});
    }
    return table;
  }

  TextTable costs() const {
    const sim::ByPart& area = record_.area_mm2;
    const sim::Energy& energy = span_.energy;
    TextTable table("lrrr", {"Cost", "mm2", "energy", "power"});
    const auto add = [&](std::string_view name, std::optional<double> mm2, double joules) {
      table.add({std::string(name), mm2 ? fmt::format("{:.3f}", *mm2) : "",
                 with_prefix(joules, "J"), power(joules)});
    };
    add("functional units", area.all_units(), energy.dynamic_j.all_units());
    for (const std::size_t kind : sim::kinds_in(record_.machine)) {
      if (!verbose_ && kind < sim::kFixedKindCount) continue;
      add(fmt::format("  {}", sim::kUnitKindNames[kind]), area.units[kind],
          energy.dynamic_j.units[kind]);
    }
    for (const sim::ChipPart& part : sim::kChipParts) {
      add(part.label, area.*part.member, energy.dynamic_j.*part.member);
    }
    add("leakage", {}, energy.leakage_j);
    add("DRAM", {}, energy.dram.total_j());
    for (const sim::DramPart& part : sim::kDramParts) {
      if (verbose_) add(fmt::format("  {}", part.name), {}, energy.dram.*part.member);
    }
    return table;
  }

  const Record& record_;
  const Span& span_;
  const sim::Statistics& stats_;
  Rates rates_;
  Style style_;
  bool verbose_;
};

/// Only the user's own files keep their folders.
std::string frame_text(isa::SourceFrame frame) {
  if (!frame.in_user_code) frame.file = file_name(frame.file);
  return isa::describe(frame);
}

/// Runaway recursion repeats one frame, which is shown once.
std::string backtrace_text(std::span<const isa::SourceFrame> frames) {
  const bool is_cut_short = frames.size() > isa::DebugInfo::kMaxCalls && frames.back().in_user_code;
  if (frames.size() > 1 && frames.back().function == "_start" && !frames.back().in_user_code) {
    frames = frames.first(frames.size() - 1);
  }
  std::string text;
  for (auto frame = frames.begin(); frame != frames.end();) {
    const auto next = std::find_if(frame, frames.end(), [&](const auto& f) { return f != *frame; });
    text += fmt::format("\n  #{:<2} {}", frame - frames.begin(), frame_text(*frame));
    if (next - frame > 1) text += fmt::format(" ({} times)", next - frame);
    frame = next;
  }
  return is_cut_short ? text + "\n  ... and perhaps more" : text;
}

std::string fault_message(const FaultReport& fault, bool native) {
  std::string message = thread_name(fault.thread) + " faulted";
  if (!native) message += fmt::format(" at cycle {}", fault.cycle);
  if (!fault.backtrace.empty()) message += " in " + isa::describe(isa::user_frame(fault.backtrace));
  if (!native) message += fmt::format(" (pc {:#x})", fault.address);
  return message + ": " + fault.cause + backtrace_text(fault.backtrace);
}

}  // namespace

std::string run_title(const Record& record) {
  const auto model = option<std::string>(record, "model");
  return fmt::format(
      "{}{}, {}x{}, on {}", program_name(record), model.empty() ? "" : " with " + file_name(model),
      option<std::uint64_t>(record, "width"), option<std::uint64_t>(record, "height"),
      record.native ? counted(record.host.jobs, "host thread") : machine_shape(record.machine));
}

std::string summary(const Record& record, const Style& style, bool verbose) {
  std::string text = style.bold(run_title(record)) + "\n";
  if (record.partial()) text += style.red("PARTIAL: the program did not finish") + "\n";
  if (record.measured) {
    text += fmt::format("These figures cover the measured span: {} of the run's {} cycles.\n",
                        with_commas(record.measured->statistics.cycles),
                        with_commas(record.whole.statistics.cycles));
  }
  if (!record.native && !record.fault) {
    text += bottleneck_sentence(record.machine, record.reported().statistics) + "\n";
  }
  const std::vector<TextTable> tables = record.native
                                            ? std::vector{counters(record.whole.statistics)}
                                            : Tables(record, style, verbose).all();
  for (const TextTable& table : tables) {
    if (!table.empty()) text += "\n" + table.text(style);
  }
  return text + pass_tables(record, style, verbose);
}

std::string ending_message(const Record& record) {
  if (record.fault) return fault_message(*record.fault, record.native);
  const char* how =
      record.ending == sim::Ending::kCycleLimit ? "stopped by --max-cycles" : "interrupted";
  const sim::Cycle cycle = record.whole.statistics.cycles;
  return fmt::format("{}{}; the results are partial", how,
                     record.native ? "" : fmt::format(" at cycle {}", cycle));
}

std::string thread_name(sim::ThreadId thread) {
  return fmt::format("TM {} thread {}", thread.tm, thread.thread);
}

std::string machine_shape(const sim::Machine& machine) {
  return fmt::format("{} x {} at {}", counted(machine.tms(), "TM"),
                     counted(machine.tm.threads, "thread"),
                     sim::machine_key("clock").format(machine.clock_hz));
}

}  // namespace traxlab::app
