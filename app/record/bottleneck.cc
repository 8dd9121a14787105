#include "app/record/bottleneck.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <functional>

#include "sim/config/validate.hpp"
#include "sim/cost/cost.hpp"
#include "sim/cost/unit_usage.hpp"

namespace traxlab::app {
namespace {

using isa::Unit;
using sim::Activity;
using sim::ratio;

enum class Step : std::uint8_t { kUp, kDown };

class LimitFinder {
 public:
  LimitFinder(const sim::Machine& machine, const sim::Statistics& statistics)
      : machine_(machine), stats_(statistics) {}

  std::vector<Limit> find() && {
    for (const std::size_t kind : sim::kinds_in(machine_)) {
      is_walker(sim::plug_in_of_kind(kind)) ? add_walker(kind) : add_unit(kind);
    }
    add_icaches();
    add_l1_conflicts();
    add_memory_latency();
    add_processor();
    add_coordination();
    for (Limit& limit : limits_) {
      std::ranges::stable_sort(limit.reliefs, std::greater(), &Relief::promise);
    }
    std::erase_if(limits_, [](const Limit& limit) { return limit.share == 0; });
    std::ranges::stable_sort(limits_, std::greater(), &Limit::share);
    return std::move(limits_);
  }

 private:
  void add(std::string name, double thread_cycles, std::string finding) {
    const double share = ratio(thread_cycles, stats_.thread_cycles.total());
    limits_.push_back({std::move(name), share, std::move(finding), {}});
  }

  /// Of the limit added last, of which it might remove the fraction `weight`.
  void relieve(const std::string& name, Step step, double weight) {
    const sim::MachineKey& key = sim::machine_key(name);
    const double now = key.get(machine_).value_or(0);
    const double value = step == Step::kUp ? std::min(std::max(2 * now, 1.0), key.range.max)
                                           : std::max(std::floor(now / 2), key.range.min);
    const Relief relief{&key, value, weight * limits_.back().share};
    if (value == now || weight == 0 || sim::find_problem(relief.applied_to(machine_))) return;
    limits_.back().reliefs.push_back(relief);
  }

  void add_unit(std::size_t kind) {
    const std::string_view name = sim::kUnitKindNames[kind];
    const std::string key = fmt::format("tm.units.{}.", name);
    const sim::UnitConfig& unit = machine_.tm.units[kind];
    const sim::UnitUsage usage = unit_usage(machine_, stats_, static_cast<sim::UnitKind>(kind));
    add(fmt::format("{} units", name), usage.conflicts,
        fmt::format("wait for a free {} unit ({} in a TM, {:.0f}% busy)", name, unit.count,
                    100 * usage.utilization));
    if (unit.count < machine_.tm.threads) relieve(key + "count", Step::kUp, 0.9);
    relieve(key + "interval", Step::kDown, 0.8);

    const bool divides = static_cast<sim::UnitKind>(kind) == sim::UnitKind::kFpInv;
    add(fmt::format("{} latency", name), usage.waited_for,
        fmt::format("wait for {} results ({}latency {})", name,
                    divides ? "divides and square roots, " : "", unit.latency));
    relieve(key + "latency", Step::kDown, 0.5);
  }

  /// A walk waits for its turn to read, for the L1 and all behind it, and for the pipelines.
  void add_walker(std::size_t kind) {
    const std::string_view name = sim::kUnitKindNames[kind];
    const std::string key = fmt::format("tm.units.{}.", name);
    const sim::UnitConfig& unit = machine_.tm.units[kind];
    const sim::UnitUsage usage = unit_usage(machine_, stats_, static_cast<sim::UnitKind>(kind));
    add(fmt::format("{} rays in flight", name), usage.conflicts,
        fmt::format("wait for one of the {} places in a TM's {} units",
                    unit.count * unit.rays_in_flight, name));
    relieve(key + "rays_in_flight", Step::kUp, 0.7);

    const double busy = usage.utilization;
    add(fmt::format("{} walks", name), usage.waited_for,
        fmt::format("wait for the {} unit, which reads the L1 in {:.0f}% of its cycles", name,
                    100 * busy));
    relieve("tm.l1.banks", Step::kUp, 0.4 * busy);
    relieve(key + "interval", Step::kDown, 0.5 * busy);
    relieve(key + "latency", Step::kDown, 0.1 * (1 - busy));
    relieve("tm.threads", Step::kUp, 0.3 * (1 - busy));
    relieve("tm.l1.size", Step::kUp, 0.5 * ratio(stats_.l1.misses, stats_.l1.loads));
    relieve("l2.size", Step::kUp, 0.3 * (1 - busy) * ratio(stats_.l2.misses, stats_.l2.loads));
    for (std::size_t number = 0; number < isa::kPlugInCount; ++number) {
      const std::string_view pipeline = sim::kUnitKindNames[sim::kFixedKindCount + number];
      const double queued = ratio(stats_.plug_ins[number].queued_cycles, usage.waited_for);
      relieve(fmt::format("tm.units.{}.count", pipeline), Step::kUp, 0.5 * std::min(queued, 1.0));
    }
  }

  void add_icaches() {
    const sim::IcacheConfig& icache = machine_.tm.icache;
    add("icache banks", stats_.thread_cycles[Activity::kIcacheConflict],
        fmt::format("wait for an icache bank ({} x {} banks for {} threads)", icache.count,
                    icache.banks, machine_.tm.threads));
    relieve("tm.icache.banks", Step::kUp, 0.7);
    if (icache.count < machine_.tm.threads) relieve("tm.icache.count", Step::kUp, 0.65);
    relieve("tm.icache.pumps", Step::kUp, 0.6);

    // An icache that has fetched less than it holds is only cold, or its lines collide.
    const double turnovers =
        ratio(static_cast<double>(stats_.icache_fills) * machine_.line_bytes,
              static_cast<double>(icache.size_bytes) * icache.count * machine_.tms());
    add("icache misses", stats_.thread_cycles[Activity::kIcacheMiss],
        turnovers > 1
            ? fmt::format("wait for code that is not in the {} icaches", value_of("tm.icache.size"))
            : "wait for code to reach the icaches, which start empty");
    relieve("tm.icache.size", Step::kUp, turnovers > 1 ? 0.8 : 0.05);
    relieve("tm.icache.ways", Step::kUp, turnovers > 1 ? 0.4 : 0.02);
  }

  void add_l1_conflicts() {
    const sim::CacheStatistics& l1 = stats_.l1;
    const double refused = stats_.conflicts[Unit::kMemory];
    const double for_queues = refused * ratio(l1.limit_stalls, l1.bank_conflicts + l1.limit_stalls);
    add("L1 banks", refused - for_queues,
        fmt::format("wait for an L1 bank ({} for {} threads)", machine_.tm.l1.banks,
                    machine_.tm.threads));
    relieve("tm.l1.banks", Step::kUp, 0.6);
    relieve("tm.l1.broadcast", Step::kUp, 0.5);

    add("L1 queues", for_queues, "wait for room among the L1's misses and stores in flight");
    const double by_stores = ratio(l1.stores, l1.stores + l1.misses - l1.merged);
    relieve("tm.l1.misses_in_flight", Step::kUp, 0.7 * (1 - by_stores));
    relieve("tm.l1.stores_in_flight", Step::kUp, 0.7 * by_stores);
    relieve("link_bytes_per_cycle", Step::kUp, 0.3);
    relieve(dram_width_key(), Step::kUp, 0.2);
  }

  /// The wait is known exactly; how the levels share it is estimated from their latencies.
  void add_memory_latency() {
    const sim::CacheStatistics& l1 = stats_.l1;
    const sim::CacheStatistics& l2 = stats_.l2;
    const double dram_latency = ratio(stats_.dram.read_latency_cycles, stats_.dram.reads);
    add("memory latency", stats_.waited_for[Unit::kMemory],
        fmt::format("wait for loads (the L1 hits {:.1f}%, the L2 {:.1f}%, and a DRAM read takes "
                    "{:.0f} cycles)",
                    100 * ratio(l1.hits, l1.loads), 100 * ratio(l2.hits, l2.loads), dram_latency));
    const double trips = l1.misses - l1.merged;
    const double in_l1 = l1.loads * std::max(machine_.l1_latency() - 1.0, 0.0);
    const double to_l2 = trips * (2.0 * machine_.link_latency + machine_.l2_latency());
    const double at_banks = trips * ratio(l2.bank_conflicts, l2.loads + l2.stores);
    const double at_queues = trips * ratio(l2.limit_stalls, l2.loads + l2.stores);
    const double in_dram = trips * ratio(l2.misses, l2.loads) * dram_latency;
    const double all = in_l1 + to_l2 + at_banks + at_queues + in_dram;
    const double past_l1 = ratio(all - in_l1, all);
    relieve("tm.l1.latency", Step::kDown, 0.5 * ratio(in_l1, all));
    relieve(machine_.tm.l1.enabled ? "tm.l1.size" : "tm.l1.enabled", Step::kUp, 0.35 * past_l1);
    if (machine_.tm.l1.enabled) relieve("tm.l1.ways", Step::kUp, 0.25 * past_l1);
    relieve("l2.latency", Step::kDown, 0.25 * ratio(to_l2, all));
    relieve("l2.banks", Step::kUp, 0.7 * ratio(at_banks, all));
    relieve("l2.misses_in_flight", Step::kUp, 0.6 * ratio(at_queues, all));
    relieve(machine_.l2.enabled ? "l2.size" : "l2.enabled", Step::kUp, 0.3 * ratio(in_dram, all));
    if (machine_.l2.enabled) relieve("l2.ways", Step::kUp, 0.2 * ratio(in_dram, all));
    relieve(dram_width_key(), Step::kUp, 0.2 * ratio(in_dram + at_queues, all));
  }

  void add_processor() {
    add("branch penalty", stats_.thread_cycles[Activity::kBranch], "go on taken branches");
    relieve("tm.branch_penalty", Step::kDown, 0.5);
    add("shared processors", stats_.processor_conflicts + stats_.conflicts[Unit::kNone],
        fmt::format("wait for a processor that {} threads share",
                    machine_.tm.threads_per_processor));
    relieve("tm.threads_per_processor", Step::kDown, 0.7);
    add("register ports", stats_.register_port_stalls + stats_.waited_for[Unit::kNone],
        "wait for a port of the register file");
    relieve("tm.register_file.read_ports", Step::kUp, 0.7);
    if (machine_.tm.register_file.write_ports > 0) {
      relieve("tm.register_file.write_ports", Step::kUp, 0.6);
    }
  }

  void add_coordination() {
    const Unit unit = Unit::kGlobalRegister;
    const double busy =
        ratio(stats_.issued[unit], stats_.cycles * machine_.global_registers.operations_per_cycle);
    add("global registers", stats_.conflicts[unit] + stats_.waited_for[unit],
        fmt::format("wait for atomic operations (the global registers are {:.0f}% busy)",
                    100 * busy));
    relieve("global_registers.operations_per_cycle", Step::kUp, 0.7 * busy);
    relieve("global_registers.latency", Step::kDown, 0.25 * (1 - busy));
    add("synchronisation", stats_.thread_cycles[Activity::kSync],
        "wait at barriers and semaphores");
    add("idle threads", stats_.thread_cycles[Activity::kHalted],
        "belong to threads that have halted, so the work is too little or unevenly shared");
  }

  std::string dram_width_key() const {
    return machine_.dram.model == sim::DramModel::kFixed ? "dram.bytes_per_cycle" : "dram.channels";
  }

  std::string value_of(std::string_view name) const {
    const sim::MachineKey& key = sim::machine_key(name);
    return key.format(key.get(machine_));
  }

  const sim::Machine& machine_;
  const sim::Statistics& stats_;
  std::vector<Limit> limits_;
};

}  // namespace

sim::Machine Relief::applied_to(sim::Machine machine) const {
  key->set(machine, value);
  return machine;
}

std::string Relief::assignment() const { return key->name + "=" + key->format(value); }

std::vector<Limit> find_limits(const sim::Machine& machine, const sim::Statistics& statistics) {
  return LimitFinder(machine, statistics).find();
}

std::vector<Relief> rank_reliefs(const sim::Machine& machine, const sim::Statistics& statistics) {
  std::vector<Relief> ranked;
  for (const Limit& limit : find_limits(machine, statistics)) {
    for (const Relief& relief : limit.reliefs) {
      const auto same = std::ranges::find(ranked, relief.key, &Relief::key);
      if (same == ranked.end()) {
        ranked.push_back(relief);
      } else {
        same->promise += relief.promise;
      }
    }
  }
  std::ranges::stable_sort(ranked, std::greater(), &Relief::promise);
  return ranked;
}

std::string bottleneck_sentence(const sim::Machine& machine, const sim::Statistics& statistics) {
  constexpr double kWorthNaming = 0.02;
  const std::vector<Limit> limits = find_limits(machine, statistics);
  if (limits.empty() || limits.front().share < kWorthNaming) {
    return "Bottleneck: instruction count; no stall takes even 2% of thread-cycles.";
  }
  const Limit& worst = limits.front();
  return fmt::format("Bottleneck: {}; {:.1f}% of thread-cycles {}.", worst.name, 100 * worst.share,
                     worst.finding);
}

}  // namespace traxlab::app
