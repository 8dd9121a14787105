#include "app/workload/material_costs.hpp"

#include <algorithm>

#include "isa/elf/call_graph.hpp"

namespace traxlab::app {
namespace {

/// init, evaluate, sample and pdf are listed even if they were never called.
constexpr std::size_t kMainFunctions = 4;

std::uint64_t take_counter(sim::Statistics& statistics, const std::string& name) {
  const auto counter = statistics.counters.extract(name);
  return counter ? counter.mapped() : 0;
}

/// One for each label.
std::vector<MaterialShare> take_shares(const std::vector<tracer::MaterialLabel>& labels,
                                       sim::Statistics& statistics) {
  std::vector<MaterialShare> shares;
  for (std::size_t i = 0; i < labels.size(); ++i) {
    const std::uint64_t cycles = take_counter(statistics, tracer::cycles_counter(i));
    shares.push_back({labels[i].name, labels[i].definition,
                      static_cast<std::uint32_t>(labels[i].code),
                      take_counter(statistics, tracer::points_counter(i)), cycles,
                      share(cycles, statistics.thread_cycles.total())});
  }
  return shares;
}

/// Charges each instruction to the function of `costs`, by address, that it ran in or under.
void charge_functions(const sim::Profile& profile, const isa::CallGraph& graph,
                      const std::map<std::uint32_t, FunctionCost*>& costs) {
  std::vector<FunctionCost*> callers(profile.contexts.size());
  const auto owner = [&](std::uint32_t context, std::uint32_t address) {
    const auto found = costs.find(graph.function_at(address));
    return callers[context] != nullptr || found == costs.end() ? callers[context] : found->second;
  };
  for (std::size_t i = 1; i < callers.size(); ++i) {
    callers[i] = owner(profile.contexts[i].parent, profile.contexts[i].call_address);
  }
  for (const sim::Profile::Entry& entry : profile.entries) {
    FunctionCost* const cost = owner(entry.context, entry.address);
    if (cost == nullptr) continue;
    cost->thread_cycles += entry.thread_cycles;
    if (callers[entry.context] == nullptr && costs.contains(entry.address)) {
      cost->calls += entry.thread_cycles[sim::Activity::kIssued];
    }
  }
}

MaterialCost cost_of_first(const Workload& workload, const sim::Profile& profile) {
  const tracer::MaterialLabel& label = workload.materials.labels.front();
  const isa::CallGraph graph(workload.compiled.executable, workload.program);
  MaterialCost cost{.name = label.name,
                    .functions = std::vector<FunctionCost>(label.functions.size()),
                    .argument_bytes = label.argument_bytes,
                    .cache_bytes = label.cache_bytes,
                    .resource_bytes = workload.materials.resource_bytes};
  std::map<std::uint32_t, FunctionCost*> by_address;
  std::set<std::uint32_t> addresses;
  for (std::size_t i = 0; i < label.functions.size(); ++i) {
    const std::uint32_t address = graph.find(label.functions[i].symbol);
    cost.functions[i] = {
        label.functions[i].role, 0, {}, graph.code_bytes({address}), graph.stack_bytes(address)};
    cost.stack_bytes = std::max(cost.stack_bytes, cost.functions[i].stack_bytes);
    if (address != 0) by_address[address] = &cost.functions[i];
    addresses.insert(address);
  }
  cost.code_bytes = graph.code_bytes(addresses);
  charge_functions(profile, graph, by_address);
  cost.functions.erase(std::remove_if(cost.functions.begin() + kMainFunctions, cost.functions.end(),
                                      [](const FunctionCost& each) { return each.calls == 0; }),
                       cost.functions.end());
  return cost;
}

}  // namespace

void record_materials(const Workload& workload, const sim::Profile& profile, Record& record) {
  const std::vector<tracer::MaterialLabel>& labels = workload.materials.labels;
  record.materials = take_shares(labels, record.whole.statistics);
  if (workload.materials.costs_first) {
    record.material_cost = cost_of_first(workload, profile);
    record.material_cost->points = record.materials.front().points;
    record.material_cost->icache_misses = record.whole.statistics.icache_fills;
  }
  if (record.measured) record.materials = take_shares(labels, record.measured->statistics);
  std::erase_if(record.materials, [](const MaterialShare& each) { return each.points == 0; });
  std::ranges::stable_sort(record.materials, std::greater(), &MaterialShare::thread_cycles);
}

}  // namespace traxlab::app
