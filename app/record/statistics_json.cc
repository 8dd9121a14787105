#include "app/record/statistics_json.hpp"

#include <algorithm>

#include "sim/cost/unit_usage.hpp"

namespace traxlab::app {
namespace {

void lay_out(JsonFields fields, sim::CacheStatistics& cache) {
  fields.stored("loads", cache.loads);
  fields.stored("stores", cache.stores);
  fields.stored("hits", cache.hits);
  fields.stored("misses", cache.misses);
  fields.stored("merged", cache.merged);
  fields.stored("bank_conflicts", cache.bank_conflicts);
  fields.stored("limit_stalls", cache.limit_stalls);
  fields.derived("hit_rate", hit_rate(cache));
}

void lay_out(JsonFields fields, sim::DramStatistics& dram, const Rates& rates) {
  for (const sim::DramCounter& counter : sim::kDramCounters) {
    fields.stored(counter.name, dram.*counter.member);
  }
  fields.derived("bytes_per_second", rates.dram_bytes_per_second);
  fields.derived("mean_read_latency", rates.dram_read_latency_cycles);
  fields.derived("row_hit_rate", rates.dram_row_hit_rate);
}

void lay_out(JsonFields fields, sim::RangeStatistics& range) {
  fields.stored("loads", range.loads);
  fields.stored("stores", range.stores);
  fields.stored("l1_misses", range.l1_misses);
  fields.stored("l2_loads", range.l2_loads);
  fields.stored("l2_misses", range.l2_misses);
  fields.stored("dram_reads", range.dram_reads);
}

void lay_out_ranges(JsonFields fields, std::map<std::string, sim::RangeStatistics>& ranges) {
  for (const std::string& name : fields.names()) ranges.try_emplace(name);
  for (auto& [name, range] : ranges) lay_out(fields.group(name), range);
}

void lay_out_regions(JsonFields fields, sim::Statistics& statistics) {
  for (std::size_t number = 0; number < sim::kRegionCount; ++number) {
    sim::RegionStatistics& region = statistics.regions[number];
    const std::string name = std::to_string(number);
    if (!fields.has(name, region.calls > 0)) continue;
    fields.group(name).stored("calls", region.calls);
    fields.group(name).stored("thread_cycles", region.thread_cycles);
  }
}

void lay_out(JsonFields fields, const sim::Machine& machine, sim::UnitCounts& counts) {
  for (std::size_t i = 0; i < counts.size(); ++i) {
    if (machine.tm.has(static_cast<isa::Unit>(i))) fields.stored(isa::kUnitNames[i], counts[i]);
  }
}

void lay_out_plug_in(JsonFields fields, isa::Unit unit, sim::Statistics& statistics) {
  sim::PlugInStatistics& own = statistics.plug_ins[plug_in_number(unit)];
  if (is_walker(unit)) {
    fields.stored("steps", own.steps);
    fields.stored("reads", own.reads);
    fields.stored("refused_reads", own.refused_reads);
    fields.stored("extra_uses", own.extra_uses);
  } else {
    fields.stored("from_walkers", own.from_walkers);
    fields.stored("queued_cycles", own.queued_cycles);
  }
}

void lay_out_units(JsonFields fields, const sim::Machine& machine, sim::Statistics& statistics) {
  for (const std::size_t kind : sim::kinds_in(machine)) {
    const sim::UnitUsage usage = unit_usage(machine, statistics, static_cast<sim::UnitKind>(kind));
    JsonFields unit = fields.group(sim::kUnitKindNames[kind]);
    unit.derived("issued", usage.issued);
    unit.derived("conflicts", usage.conflicts);
    unit.derived("waited_for", usage.waited_for);
    unit.derived("utilization", usage.utilization);
    if (kind >= sim::kFixedKindCount) lay_out_plug_in(unit, sim::plug_in_of_kind(kind), statistics);
  }
}

void lay_out_issue(JsonFields fields, const sim::Machine& machine, sim::Statistics& statistics) {
  lay_out(fields.group("thread_cycles"), statistics.thread_cycles, sim::kActivityNames);
  lay_out_units(fields.group("units"), machine, statistics);
  lay_out(fields.group("issued_by_pipe"), machine, statistics.issued);
  lay_out(fields.group("resource_conflicts"), machine, statistics.conflicts);
  fields.group("resource_conflicts").stored("processor", statistics.processor_conflicts);
  lay_out(fields.group("data_dependence"), machine, statistics.waited_for);
  fields.group("data_dependence").stored("register_ports", statistics.register_port_stalls);
  lay_out(fields.group("instruction_mix"), statistics.instruction_mix);
}

void lay_out_memory(JsonFields fields, sim::Statistics& statistics, const Rates& rates) {
  fields.group("register_files").stored("reads", statistics.register_reads);
  fields.group("register_files").stored("writes", statistics.register_writes);
  fields.group("local_stores").stored("loads", statistics.local_loads);
  fields.group("local_stores").stored("stores", statistics.local_stores);
  fields.group("icaches").stored("fills", statistics.icache_fills);
  lay_out(fields.group("l1"), statistics.l1);
  lay_out(fields.group("l2"), statistics.l2);
  lay_out(fields.group("dram"), statistics.dram, rates);
  lay_out_ranges(fields.group("ranges"), statistics.ranges);
}

void lay_out(JsonFields fields, const sim::Machine& machine, sim::Energy& energy) {
  fields.derived("total", energy.total_j());
  fields.derived("chip", energy.chip_j());
  fields.derived("dram", energy.dram.total_j());
  lay_out(fields, machine, energy.dynamic_j);
  fields.stored("leakage", energy.leakage_j);
  for (const sim::DramPart& part : sim::kDramParts) {
    fields.group("dram_parts").stored(part.name, energy.dram.*part.member);
  }
}

void lay_out_power(JsonFields fields, const sim::Machine& machine, sim::Energy energy,
                   double seconds) {
  const auto to_watts = [seconds](double& joules) { joules = sim::ratio(joules, seconds); };
  std::ranges::for_each(energy.dynamic_j.units, to_watts);
  for (const sim::ChipPart& part : sim::kChipParts) to_watts(energy.dynamic_j.*part.member);
  for (const sim::DramPart& part : sim::kDramParts) to_watts(energy.dram.*part.member);
  to_watts(energy.leakage_j);
  lay_out(std::move(fields), machine, energy);
}

}  // namespace

void lay_out(JsonFields fields, const sim::Machine& machine, sim::ByPart& parts) {
  for (const std::size_t kind : sim::kinds_in(machine)) {
    fields.group("units").stored(sim::kUnitKindNames[kind], parts.units[kind]);
  }
  for (const sim::ChipPart& part : sim::kChipParts) fields.stored(part.name, parts.*part.member);
}

void lay_out(JsonFields fields, const Record& record, Span& span) {
  sim::Statistics& statistics = span.statistics;
  const Rates span_rates = rates(record, span);
  fields.stored("cycles", statistics.cycles);
  fields.derived("threads", record.machine.threads());
  fields.derived("instructions", statistics.thread_cycles[sim::Activity::kIssued]);
  fields.derived("issue_rate", span_rates.issue_rate);
  fields.derived("seconds", span_rates.seconds);
  if (&span == &record.whole && !record.partial()) {
    fields.derived("frames_per_second", sim::ratio(record.frame_count(), span_rates.seconds));
  }
  if (const auto& rays = span_rates.rays) {
    fields.derived("rays_per_second", rays->per_second);
    fields.derived("rays_per_second_per_mm2", rays->per_second_per_mm2);
    fields.derived("rays_per_joule", rays->per_joule);
  }
  lay_out_issue(fields, record.machine, statistics);
  lay_out_memory(fields, statistics, span_rates);
  lay_out(fields.group("counters"), statistics.counters);
  lay_out_regions(fields.group("regions"), statistics);
  lay_out(fields.group("energy_j"), record.machine, span.energy);
  lay_out_power(fields.group("power_w"), record.machine, span.energy, span_rates.seconds);
}

}  // namespace traxlab::app
