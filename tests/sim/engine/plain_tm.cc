#include "tests/sim/engine/plain_tm.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <utility>

#include "isa/semantics.hpp"
#include "sim/core/chip_operations.hpp"
#include "sim/core/pipes.hpp"

namespace traxlab::test {

using namespace sim;
using isa::Kind;
using isa::Op;
using isa::Unit;

/// A thread's view of memory. Stores to global memory are the TM's to make.
class PlainTm::ThreadBus : public isa::Bus {
 public:
  ThreadBus(const PlainTm& tm, Thread& thread, bool is_trial)
      : tm_(tm), thread_(thread), is_trial_(is_trial) {}

  std::optional<std::uint32_t> load(std::uint32_t address, unsigned bytes) override {
    if (!tm_.space_.can_load(address, bytes)) return std::nullopt;
    if (!AddressSpace::is_cached(address))
      return tm_.space_.load_local(thread_.local.data(), address, bytes);
    std::uint32_t word = tm_.space_.cached_word(address);
    for (const Request& store : tm_.own_stores_) {
      if (store.address / 4 == address / 4 && !is_trial_) GlobalMemory::apply(store, word);
    }
    return word >> address % 4 * 8;
  }
  bool store(std::uint32_t address, unsigned bytes, std::uint32_t value) override {
    if (!tm_.space_.can_store(address, bytes)) return false;
    if (!is_trial_ && !AddressSpace::is_cached(address)) {
      std::memcpy(&thread_.local[address - tm_.space_.local_base()], &value, bytes);
    }
    return true;
  }
  bool is_code(std::uint32_t address) const override { return tm_.space_.is_code(address); }

 private:
  const PlainTm& tm_;
  Thread& thread_;
  bool is_trial_;
};

PlainTm::PlainTm(const Machine& machine, const isa::Program& program, const AddressSpace& space,
                 std::uint32_t number, CacheTags& l1, PlainRecord& record)
    : machine_(machine),
      config_(machine.tm),
      space_(space),
      number_(number),
      l1_(l1),
      record_(record),
      counts_(record.statistics),
      threads_(config_.threads),
      icaches_(config_.icache.count, {config_.icache.size_bytes / machine.line_bytes,
                                      config_.icache.ways, Replacement::kLru}) {
  for (std::uint32_t i = 0; i < config_.threads; ++i) {
    Thread& thread = threads_[i];
    thread.number = i;
    thread.state.pc = program.entry;
    thread.state.registers[isa::kStackPointer] = TRAX_LOCAL_DATA_BASE;
    thread.state.random.seed(number * config_.threads + i);
    thread.local.resize(space.stack_bytes());
    thread.local.insert(thread.local.end(), program.local_data.begin(), program.local_data.end());
  }
}

void PlainTm::run_cycle(Cycle now) {
  now_ = now;
  requests_this_cycle_ = 0;
  take_replies();
  Banks banks;
  for (std::size_t number = 0; number < isa::kPlugInCount; ++number) {
    if (const Unit unit = isa::plug_in_unit(number); is_walker(unit)) run_walker(unit, banks);
  }

  std::vector<Thread*> by_priority;
  for (std::size_t i = 0; i < threads_.size(); ++i)
    by_priority.push_back(&threads_[(now + i) % threads_.size()]);

  std::map<std::pair<unsigned, unsigned>, unsigned> fetches;
  for (Thread* thread : by_priority) fetch(*thread, fetches);
  for (Thread& thread : threads_) {
    if (!thread.cell && !std::exchange(thread.holding, true)) check_icache(thread);
    if (!thread.cell) check_operands(thread);
    if (!thread.cell) check_ports(thread);
  }

  std::set<unsigned> busy_processors;
  for (Thread* thread : by_priority) {
    if (thread->cell) continue;
    const std::uint32_t pc = thread->state.pc;
    if (!busy_processors.insert(thread->number % (config_.threads / config_.threads_per_processor))
             .second) {
      ++counts_.processor_conflicts;
      charge(*thread, Activity::kResourceConflict, pc);
    } else if (thread->unit == Unit::kMemory ? access_memory(*thread, banks) : take_unit(*thread)) {
      charge(*thread, Activity::kIssued, pc);
      issue(*thread);
    } else {
      ++counts_.conflicts[thread->unit];
      charge(*thread, Activity::kResourceConflict, pc);
    }
  }
  for (Thread& thread : threads_) {
    if (thread.cell->activity == Activity::kIssued && kind(thread.instruction.op) == Kind::kChip)
      operate_chip(thread);
    if (number_ == 0) record_.pipeline.push_back(*thread.cell);
    thread.cell.reset();
  }
}

void PlainTm::charge(Thread& thread, Activity activity, std::uint32_t address) {
  thread.cell = {address, activity};
  ++counts_.thread_cycles[activity];
  ++record_.profile[address].thread_cycles[activity];
}

Request PlainTm::request_from(const Thread& thread, Request::Kind kind,
                              std::uint32_t address) const {
  Request request{.cycle = now_,
                  .address = address,
                  .value = thread.state.registers[thread.instruction.rs2],
                  .kind = kind};
  request.tm = number_;
  request.thread = thread.number;
  request.bytes = access_bytes(thread.instruction.op);
  request.range = space_.memory().range_of(address);
  return request;
}

void PlainTm::take_replies() {
  std::ranges::sort(inbox_, {}, [](const Reply& reply) {
    return std::pair(reply.arrival, reply.request.origin());
  });
  std::uint64_t link_room = machine_.link_bytes_per_cycle;
  std::erase_if(inbox_, [&](const Reply& reply) {
    const Request& request = reply.request;
    if (reply.arrival > now_) return false;
    if (request.kind == Request::Kind::kStore) {
      --stores_in_flight_;
    } else if (request.is_for_register()) {
      Thread& thread = threads_[request.thread];
      thread.state.write(thread.instruction.rd, request.value);
      thread.blocked.reset();
    } else {
      const std::uint64_t bytes = std::min(link_room, machine_.line_bytes - link_bytes_);
      link_room -= bytes;
      link_bytes_ += bytes;
      if (link_bytes_ < machine_.line_bytes) return false;
      link_bytes_ = 0;
      take_line(request);
    }
    return true;
  });
}

void PlainTm::take_line(const Request& request) {
  const std::uint32_t line = request.address / machine_.line_bytes;
  if (request.kind == Request::Kind::kFetch) {
    const unsigned icache = request.thread % icaches_.size();
    icaches_[icache].fill(line);
    for (Thread& thread : threads_) {
      if (thread.number % icaches_.size() == icache && thread.missing_line == line)
        thread.missing_line = 0;
    }
    return;
  }
  missing_lines_.erase(missing_lines_.find(line));
  if (config_.l1.enabled) l1_.fill(line);
  take_line_for_walks(request);
  for (Thread& thread : threads_) {
    for (Result& result : thread.results) {
      if (result.ready != kNever) continue;
      if (thread.number == request.thread && result.issued == request.cycle) result.ready = now_;
      if (result.shared_line == line) result.ready = now_ + config_.l1.latency;
    }
  }
}

void PlainTm::fetch(Thread& thread, std::map<std::pair<unsigned, unsigned>, unsigned>& fetches) {
  const std::uint32_t pc = thread.state.pc;
  if (thread.blocked) {
    if (thread.blocked == Activity::kDataDependence) {
      ++counts_.waited_for[thread.unit];
      ++record_.profile[thread.last_pc].waited_for;
    }
    return charge(thread, *thread.blocked, thread.last_pc);
  }
  if (thread.missing_line != 0) return charge(thread, Activity::kIcacheMiss, pc);
  if (now_ < thread.fetch_from) return charge(thread, Activity::kBranch, thread.last_pc);
  if (thread.holding) return;
  if (++fetches[{thread.number % config_.icache.count, pc / 4 % config_.icache.banks}] >
      config_.icache.pumps) {
    return charge(thread, Activity::kIcacheConflict, pc);
  }
  thread.instruction =
      space_.is_code(pc) ? isa::decode(space_.cached_word(pc)) : isa::Instruction{};
}

void PlainTm::check_icache(Thread& thread) {
  const unsigned icache = thread.number % icaches_.size();
  const std::uint32_t line = thread.state.pc / machine_.line_bytes;
  if (icaches_[icache].contains(line)) return;
  if (std::ranges::none_of(threads_, [&](const Thread& other) {
        return other.number % icaches_.size() == icache && other.missing_line == line;
      })) {
    ++counts_.icache_fills;
    record_.requests.push_back(request_from(thread, Request::Kind::kFetch, thread.state.pc));
  }
  thread.missing_line = line;
  charge(thread, Activity::kIcacheMiss, thread.state.pc);
}

void PlainTm::check_operands(Thread& thread) {
  const isa::Instruction& in = thread.instruction;
  const Result* latest = nullptr;
  for (std::uint64_t sources = in.sources(); sources != 0; sources &= sources - 1) {
    const Result& result = thread.results[std::countr_zero(sources)];
    if (result.ready > now_ && (!latest || result.issued > latest->issued)) latest = &result;
  }
  if (latest != nullptr) {
    ++counts_.waited_for[latest->unit];
    ++record_.profile[latest->producer].waited_for;
    return charge(thread, Activity::kDataDependence, thread.state.pc);
  }

  isa::ThreadState trial = thread.state;
  ThreadBus bus(*this, thread, true);
  const isa::Outcome outcome = execute(in, trial, bus);
  if (outcome == isa::Outcome::kFault ||
      (outcome == isa::Outcome::kForChip && !is_allowed(in, trial, machine_, space_))) {
    fault(thread, fault_cause(in, trial, machine_, space_));
    return charge(thread, Activity::kHalted, trial.pc);
  }
  const bool is_access = kind(in.op) == Kind::kLoad || kind(in.op) == Kind::kStore;
  thread.unit = is_access && AddressSpace::is_cached(access_address(in, thread.state))
                    ? Unit::kMemory
                    : in.unit();
}

bool PlainTm::takes_write_port(const Thread& thread) const {
  return thread.instruction.rd != 0 && thread.unit != Unit::kMemory &&
         thread.unit != Unit::kGlobalRegister && !is_plug_in(thread.unit);
}

void PlainTm::check_ports(Thread& thread) {
  const RegisterFileConfig& ports = config_.register_file;
  const unsigned operands = std::max(1, std::popcount(thread.instruction.named_sources()));
  if (!thread.operands_read)
    thread.operands_read = now_ + (operands + ports.read_ports - 1) / ports.read_ports - 1;
  const Cycle written = now_ + pipe_config(machine_, thread.unit).latency;
  if (now_ < *thread.operands_read || (ports.write_ports != 0 && takes_write_port(thread) &&
                                       thread.writes.count(written) >= ports.write_ports)) {
    ++counts_.register_port_stalls;
    ++record_.profile[thread.state.pc].waited_for;
    charge(thread, Activity::kDataDependence, thread.state.pc);
  }
}

Cycle& PlainTm::first_free(Unit unit) {
  std::vector<Cycle>& free_at = units_free_at_[unit];
  free_at.resize(pipe_config(machine_, unit).count);
  return *std::ranges::min_element(free_at);
}

bool PlainTm::take_unit(Thread& thread) {
  if (is_walker(thread.unit)) return admit_walk(thread);
  const std::vector<Unit> needed = thread.unit == Unit::kFused
                                       ? std::vector{Unit::kFpMul, Unit::kFpAdd}
                                       : std::vector{thread.unit};
  if (std::ranges::any_of(needed, [&](Unit each) { return first_free(each) > now_; })) return false;
  for (const Unit each : needed) first_free(each) = now_ + pipe_config(machine_, each).interval;
  return true;
}

bool PlainTm::access_memory(Thread& thread, Banks& banks) {
  const bool is_load = kind(thread.instruction.op) == Kind::kLoad;
  const std::uint32_t address = access_address(thread.instruction, thread.state);
  if (!is_load && stores_in_flight_ == config_.l1.stores_in_flight) {
    ++counts_.l1.limit_stalls;
    return false;
  }
  const auto [bank, is_free] = banks.try_emplace(address / 4 % config_.l1.banks);
  if (is_free && is_load) bank->second = address / 4;
  if (!is_free && !(config_.l1.broadcast && is_load && bank->second == address / 4)) {
    ++counts_.l1.bank_conflicts;
    return false;
  }

  const Request request =
      request_from(thread, is_load ? Request::Kind::kLoad : Request::Kind::kStore, address);
  if (std::optional<Result> result = is_load ? load(request) : std::nullopt) {
    result->producer = thread.state.pc;
    thread.results[thread.instruction.rd] = *result;
    return true;
  }
  if (is_load || !send(request)) {
    ++counts_.l1.limit_stalls;
    return false;
  }
  ++counts_.ranges[space_.memory().range_names()[request.range]].stores;
  ++counts_.l1.stores;
  ++stores_in_flight_;
  own_stores_.push_back(request);
  return true;
}

std::optional<PlainTm::Result> PlainTm::load(const Request& request) {
  RangeStatistics& range = counts_.ranges[space_.memory().range_names()[request.range]];
  const std::uint32_t line = request.address / machine_.line_bytes;
  Result result{kNever, now_, Unit::kMemory};
  if (l1_.use(line)) {
    ++counts_.l1.hits;
    result.ready = now_ + config_.l1.latency;
  } else {
    if (config_.l1.enabled && missing_lines_.contains(line)) {
      ++counts_.l1.merged;
      result.shared_line = line;
    } else {
      if (missing_lines_.size() == config_.l1.misses_in_flight || !send(request))
        return std::nullopt;
      missing_lines_.insert(line);
    }
    ++counts_.l1.misses;
    ++range.l1_misses;
  }
  ++range.loads;
  ++counts_.l1.loads;
  return result;
}

bool PlainTm::send(const Request& request) {
  if (8 * (requests_this_cycle_ + 1) > machine_.link_bytes_per_cycle) return false;
  ++requests_this_cycle_;
  record_.requests.push_back(request);
  return true;
}

void PlainTm::issue(Thread& thread) {
  const isa::Instruction& in = thread.instruction;
  const Cycle done = now_ + pipe_config(machine_, thread.unit).latency;
  ++counts_.issued[thread.unit];
  ++counts_.instruction_mix[std::string(info(in.op).mnemonic)];
  counts_.register_reads += std::popcount(in.sources());
  counts_.register_writes += in.results();
  if (thread.unit != Unit::kMemory) {
    counts_.local_loads += kind(in.op) == Kind::kLoad ? 1 : 0;
    counts_.local_stores += kind(in.op) == Kind::kStore ? 1 : 0;
    for (unsigned i = 0; i < in.results(); ++i) {
      thread.results[in.rd + i] = {done, now_, thread.unit, thread.state.pc};
    }
  }
  if (takes_write_port(thread)) thread.writes.insert(done);
  thread.operands_read.reset();
  thread.holding = false;
  thread.last_pc = thread.state.pc;

  ThreadBus bus(*this, thread, false);
  const bool jumped = execute(in, thread.state, bus) == isa::Outcome::kJumped;
  if (thread.unit == Unit::kBlt) thread.fetch_from = done + (jumped ? config_.branch_penalty : 0);
}

void PlainTm::operate_chip(Thread& thread) {
  if (is_plug_in(thread.unit)) return operate_plug_in(thread);
  const isa::Instruction& in = thread.instruction;
  isa::ThreadState& state = thread.state;
  const std::uint32_t a = state.registers[in.rs1];
  state.pc += 4;
  if (thread.unit == Unit::kGlobalRegister) {
    record_.requests.push_back(request_from(thread, register_request_kind(in.op), a));
    const bool is_sync = in.op == Op::kTraxBarrier || in.op == Op::kTraxAcquire;
    thread.blocked = is_sync ? Activity::kSync : Activity::kDataDependence;
  }
  if (in.op == Op::kTraxHalt) halt(thread);
  if (in.op == Op::kTraxPutc) print(thread, static_cast<char>(a));
  if (in.op == Op::kTraxCount) counts_.counters[space_.constant_text(a)] += state.registers[in.rs2];
  if (in.op == Op::kTraxId) state.write(in.rd, identity(a, {number_, thread.number}, machine_));
  if (in.op == Op::kTraxClock) state.write(in.rd, now_);
  if (in.op == Op::kTraxProbe) {
    const std::uint32_t address = access_address(in, state);
    state.write(in.rd, address != 0 && l1_.contains(address / machine_.line_bytes) ? 1 : 0);
  }
  if (in.op == Op::kTraxRegion && !thread.open_regions.try_emplace(a, now_).second) {
    ++counts_.regions[a].calls;
    counts_.regions[a].thread_cycles += now_ - thread.open_regions.extract(a).mapped();
  }
}

void PlainTm::fault(Thread& thread, std::string cause) {
  Fault fault{std::move(cause),
              {number_, thread.number},
              now_,
              thread.state.pc,
              {},
              {thread.local.begin(), thread.local.begin() + space_.stack_bytes()}};
  std::copy_n(thread.state.registers.begin(), fault.registers.size(), fault.registers.begin());
  const auto order = [](const Fault& each) { return std::pair(each.cycle, each.thread); };
  if (!record_.fault || order(fault) < order(*record_.fault)) record_.fault = fault;
  thread.last_pc = thread.state.pc;
  halt(thread);
}

void PlainTm::halt(Thread& thread) {
  thread.blocked = Activity::kHalted;
  ++record_.halted;
  record_.after_last_halt = now_ + 1;
  if (!thread.line.empty()) print(thread, '\n');
}

void PlainTm::print(Thread& thread, char byte) {
  if (byte == '\n') {
    record_.lines.emplace_back(now_, ThreadId{number_, thread.number},
                               std::exchange(thread.line, {}));
  } else {
    thread.line += byte;
  }
}

void PlainTm::flush_lines(Cycle now) {
  now_ = now;
  for (Thread& thread : threads_) {
    if (!thread.line.empty()) print(thread, '\n');
  }
}

}  // namespace traxlab::test
