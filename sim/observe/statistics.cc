#include "sim/observe/statistics.hpp"

namespace traxlab::sim {
namespace {

// Each `add` is total += factor * part, in every count. A factor of -1 wraps around to subtract.
using Count = std::uint64_t;

void add(Count& total, Count part, Count factor) { total += factor * part; }

template <class T, class... Members>
void add_members(T& total, const T& part, Count factor, Members... members);

void add(CacheStatistics& total, const CacheStatistics& part, Count factor) {
  using T = CacheStatistics;
  add_members(total, part, factor, &T::loads, &T::stores, &T::hits, &T::misses, &T::merged,
              &T::bank_conflicts, &T::limit_stalls);
}

void add(RangeStatistics& total, const RangeStatistics& part, Count factor) {
  using T = RangeStatistics;
  add_members(total, part, factor, &T::loads, &T::stores, &T::l1_misses, &T::l2_loads,
              &T::l2_misses, &T::dram_reads);
}

void add(RegionStatistics& total, const RegionStatistics& part, Count factor) {
  add_members(total, part, factor, &RegionStatistics::calls, &RegionStatistics::thread_cycles);
}

void add(PlugInStatistics& total, const PlugInStatistics& part, Count factor) {
  using T = PlugInStatistics;
  add_members(total, part, factor, &T::from_walkers, &T::queued_cycles, &T::steps, &T::reads,
              &T::refused_reads, &T::extra_uses);
}

void add(DramStatistics& total, const DramStatistics& part, Count factor) {
  for (const DramCounter& counter : kDramCounters) add_members(total, part, factor, counter.member);
}

template <class T, std::size_t kSize>
void add(std::array<T, kSize>& total, const std::array<T, kSize>& part, Count factor) {
  for (std::size_t i = 0; i < kSize; ++i) add(total[i], part[i], factor);
}

template <class T>
void add(std::map<std::string, T>& total, const std::map<std::string, T>& part, Count factor) {
  for (const auto& [name, value] : part) add(total[name], value, factor);
}

template <class T, class... Members>
void add_members(T& total, const T& part, Count factor, Members... members) {
  (add(total.*members, part.*members, factor), ...);
}

void add(Statistics& total, const Statistics& part, Count factor) {
  using T = Statistics;
  add_members(total, part, factor, &T::cycles, &T::thread_cycles, &T::issued, &T::conflicts,
              &T::processor_conflicts, &T::waited_for, &T::register_port_stalls, &T::plug_ins,
              &T::instruction_mix, &T::register_reads, &T::register_writes, &T::local_loads,
              &T::local_stores, &T::icache_fills, &T::l1, &T::l2, &T::dram, &T::ranges,
              &T::counters, &T::regions);
  std::erase_if(total.instruction_mix, [](const auto& entry) { return entry.second == 0; });
}

}  // namespace

RangeStatistics& RangeStatistics::operator+=(const RangeStatistics& other) {
  add(*this, other, 1);
  return *this;
}

Statistics& Statistics::operator+=(const Statistics& other) {
  add(*this, other, 1);
  return *this;
}

Statistics& Statistics::operator-=(const Statistics& earlier) {
  add(*this, earlier, -1);
  return *this;
}

}  // namespace traxlab::sim
