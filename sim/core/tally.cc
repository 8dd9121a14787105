#include "sim/core/tally.hpp"

#include <bit>
#include <numeric>

#include "isa/semantics.hpp"

namespace traxlab::sim {
namespace {

/// Adds what follows from how often each instruction issued, and from the L1's accesses.
void add_instructions(Statistics& total, const Tally& tally, const Code& code) {
  CountsBy<isa::Op, isa::kOpCount> by_op;
  const std::vector<std::uint64_t> counts = tally.issue_counts();
  for (std::uint32_t slot = 0; slot < counts.size(); ++slot) {
    const std::uint64_t count = counts[slot];
    if (count == 0) continue;
    const std::uint32_t index = tally.profiler ? tally.profiler->index_of(slot) : slot;
    const isa::Instruction& in = code.instructions[index];
    by_op[in.op] += count;
    total.issued[in.unit()] += count;
    if (in.unit() != isa::Unit::kBlt)
      total.waited_for[in.unit()] += count * token::gap(code.tokens[index]);
    total.register_reads += count * std::popcount(in.sources());
    total.register_writes += count * in.results();
    total.local_loads += kind(in.op) == isa::Kind::kLoad ? count : 0;
    total.local_stores += kind(in.op) == isa::Kind::kStore ? count : 0;
  }
  for (std::size_t op = 0; op < by_op.size(); ++op) {
    if (by_op[op] != 0) total.instruction_mix[std::string(isa::kOps[op].mnemonic)] = by_op[op];
  }
  // An ordinary load or store needs no unit, unless its address takes it to the L1.
  std::uint64_t loads = total.l1.loads;
  for (const PlugInStatistics& unit : total.plug_ins) loads -= unit.reads;
  const std::uint64_t cached = loads + total.l1.stores;
  total.issued[isa::Unit::kNone] -= cached - total.issued[isa::Unit::kMemory];
  total.issued[isa::Unit::kMemory] = cached;
  total.local_loads -= loads;
  total.local_stores -= total.l1.stores;
}

}  // namespace

Tally::Tally(const Code& code, bool profile) {
  if (profile) {
    profiler.emplace(code);
  } else {
    run_edges.resize(code.tokens.size());
  }
}

void Tally::retract(std::uint32_t slot, Token token, const Code& code) {
  --run_edges[slot];
  ++run_edges[slot + 1];
  if (profiler) {
    const unsigned penalty = token::gap(token) - token::gap(code.tokens[token::index(token)]);
    (*profiler)[slot].thread_cycles[Activity::kBranch] -= penalty;
  }
}

std::vector<std::uint64_t> Tally::issue_counts() const {
  std::vector<std::uint64_t> counts(run_edges.size());
  std::partial_sum(run_edges.begin(), run_edges.end(), counts.begin());
  return counts;
}

Statistics Tally::statistics(const Code& code, const AddressSpace& space) const {
  Statistics total;
  total.thread_cycles = thread_cycles;
  total.conflicts = conflicts;
  total.conflicts[isa::Unit::kMemory] = l1.bank_conflicts + l1.limit_stalls;
  total.processor_conflicts = processor_conflicts;
  total.waited_for = waited_for;
  total.register_port_stalls = register_port_stalls;
  total.icache_fills = icache_fills;
  total.plug_ins = plug_ins;
  total.regions = regions;
  for (const auto& [address, count] : counters)
    total.counters[space.constant_text(address)] += count;

  total.l1 = l1;
  const std::vector<std::string>& names = space.memory().range_names();
  for (std::size_t range = 0; range < names.size(); ++range) {
    total.ranges[names[range]] +=
        {.loads = loads[range], .stores = stores[range], .l1_misses = misses[range]};
    total.l1.loads += loads[range];
    total.l1.stores += stores[range];
    total.l1.misses += misses[range];
  }
  total.l1.hits = total.l1.loads - total.l1.misses;
  add_instructions(total, *this, code);
  return total;
}

}  // namespace traxlab::sim
