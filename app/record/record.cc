#include "app/record/record.hpp"

namespace traxlab::app {

Rates rates(const Record& record, const Span& span) {
  const sim::Statistics& statistics = span.statistics;
  const sim::DramStatistics& dram = statistics.dram;
  const double seconds = sim::seconds(record.machine, statistics);
  const std::uint64_t dram_lines =
      dram.reads - dram.merged_reads + dram.writes - dram.merged_writes;
  return {
      .seconds = seconds,
      .issue_rate = share(statistics.thread_cycles[sim::Activity::kIssued],
                          statistics.cycles * record.machine.threads()),
      .dram_bytes_per_second =
          sim::ratio(static_cast<double>(dram_lines * record.machine.line_bytes), seconds),
      .dram_read_latency_cycles = share(dram.read_latency_cycles, dram.reads),
      .dram_row_hit_rate =
          share(dram.row_hits, dram.row_hits + dram.row_misses + dram.row_conflicts),
      .rays = sim::ray_rates(record.machine, statistics, record.area_mm2.total(),
                             span.energy.total_j()),
  };
}

double hit_rate(const sim::CacheStatistics& cache) { return share(cache.hits, cache.loads); }

double share(std::uint64_t part, std::uint64_t whole) {
  return sim::ratio(static_cast<double>(part), static_cast<double>(whole));
}

}  // namespace traxlab::app
