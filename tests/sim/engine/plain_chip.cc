#include "tests/sim/engine/plain_chip.hpp"

#include <algorithm>
#include <utility>

#include "sim/memory/dram/dram_timing.hpp"

namespace traxlab::test {

using namespace sim;

namespace {

/// Lets the DRAM catch up with what the TMs did before `now`.
void run_dram(Uncore& uncore, DramTiming& dram, Cycle now) {
  for (const DramRequest& request : uncore.send(now)) {
    const Cycle done = dram.submit(request.id, request.address, request.write, request.cycle);
    if (done != kNever) uncore.complete(request.id, done);
  }
  std::vector<DramCompletion> completions;
  dram.advance(uncore.horizon(now) - 1, completions);
  for (const DramCompletion& completion : completions)
    uncore.complete(completion.id, completion.cycle);
}

}  // namespace

PlainRecord run_plainly(const Machine& machine, const isa::Program& program, Storage& storage,
                        Cycle max_cycles) {
  PlainRecord record;
  const AddressSpace space(machine, program, storage.memory);
  Uncore uncore(machine, storage);
  const std::unique_ptr<DramTiming> dram = make_dram_timing(machine);
  std::vector<PlainTm> tms;
  for (std::uint32_t tm = 0; tm < machine.tms(); ++tm)
    tms.emplace_back(machine, program, space, tm, storage.l1s[tm], record);

  std::vector<Request> stores;
  const auto commit = [&] {
    for (const Request& store : std::exchange(stores, {})) storage.memory.commit(store);
    for (PlainTm& tm : tms) tm.begin_epoch();
  };
  Cycle now = 0;
  while (now < max_cycles && record.halted < machine.threads()) {
    Answers answers;
    uncore.take_answers(now, answers);
    for (const Reply& reply : answers.replies) tms[reply.request.tm].receive(reply);
    for (const Acknowledgement& each : answers.acknowledgements)
      tms[each.tm].receive({each.arrival, {.kind = Request::Kind::kStore}});
    for (PlainTm& tm : tms) tm.run_cycle(now);
    for (const Request& request : std::exchange(record.requests, {})) {
      uncore.accept(request);
      if (request.kind == Request::Kind::kStore) stores.push_back(request);
    }
    run_dram(uncore, *dram, ++now);
    if (now % machine.epoch() != 0) continue;
    commit();
    if (record.fault) break;
  }
  commit();
  for (PlainTm& tm : tms) tm.flush_lines(now);
  std::ranges::stable_sort(record.lines, {},
                           [](const Line& line) { return std::pair(get<0>(line), get<1>(line)); });

  Statistics& counts = record.statistics;
  counts.cycles = now;
  // The write buffers are emptied from the end of the epoch.
  const Cycle flush =
      std::min(max_cycles, (now + machine.epoch() - 1) / machine.epoch() * machine.epoch());
  while (now < flush) run_dram(uncore, *dram, ++now);
  uncore.flush(now);
  while (!uncore.is_idle(now) || (now - flush) % machine.epoch() != 0)
    run_dram(uncore, *dram, ++now);

  counts.l2 = uncore.l2_counts().total;
  counts.dram = dram->statistics(uncore.horizon(now));
  const std::vector<std::string>& names = storage.memory.range_names();
  for (std::size_t range = 0; range < names.size(); ++range)
    counts.ranges[names[range]] += uncore.l2_counts().ranges[range];
  return record;
}

}  // namespace traxlab::test
