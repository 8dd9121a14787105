#include "sim/core/run_ahead.hpp"

#include "isa/semantics.hpp"
#include "sim/core/chip_operations.hpp"
#include "sim/units/catalogue.hpp"

namespace traxlab::sim {

RunAhead::RunAhead(const Machine& machine, const Code& code, const Steps& steps,
                   const AddressSpace& space)
    : machine_(machine), code_(code), space_(space) {
  context_.local_base = space.local_base();
  context_.last_readable = space.local_bytes() - 4;
  context_.constants_offset = space.writable_bytes();
  context_.constants =
      reinterpret_cast<std::uintptr_t>(space.constants().data()) - space.writable_bytes();
  context_.global = space.memory().words().data();
  context_.global_words = space.memory().words().size();
  context_.steps = steps.all.data();
  context_.run_starts = steps.run_starts.data();
  context_.instruction_count = code.instructions.size() - 1;
  context_.taken_patch = code.taken_patch;
}

RunAhead::Trace RunAhead::run(Speculation& thread, std::uint32_t instructions) {
  thread_ = &thread;
  thread.begin();
  StepContext& at = context_;
  at.end_of_runs = runs_.data();
  at.next = at.run = at.steps + index_of_instruction(thread.state.pc);
  at.access = thread.accesses.data();
  at.room = instructions;

  std::optional<Stop> stop;
  while (!stop) {
    if (instructions > 1) at.next->function(at.next, &thread, &at, at.run, at.access, at.room);
    thread.state.pc = address_of_instruction(index_of(at.next));
    stop = at.room > 0 ? execute_next() : Stop::kFull;
  }
  thread.end_of_accesses = at.access;
  return {{runs_.data(), at.end_of_runs}, *stop};
}

std::optional<RunAhead::Stop> RunAhead::execute_next() {
  StepContext& at = context_;
  const isa::Instruction& in = code_.instructions[index_of(at.next)];
  const Access* const first_access = at.access;
  const isa::Outcome outcome = carry_out(in);
  const bool for_chip = outcome == isa::Outcome::kForChip;
  if (outcome == isa::Outcome::kFault ||
      (for_chip && !is_allowed(in, thread_->state, machine_, space_))) {
    if (at.run != at.next) *at.end_of_runs++ = {at.run, at.next, 0};
    return Stop::kFault;
  }

  Token patch = outcome == isa::Outcome::kJumped ? code_.taken_patch : 0;
  if (at.access != first_access && !is_word_addressed(in.op)) patch = code_.cached_patch;
  *at.end_of_runs++ = {at.run, at.next + 1, patch};
  if (for_chip) return Stop::kForChip;

  at.room -= at.next + 1 - at.run;
  at.next = at.run = at.steps + index_of_instruction(thread_->state.pc);
  if (at.room <= 0 || at.access > &thread_->accesses[Speculation::kAccesses] ||
      thread_->end_of_overwrites > &thread_->overwrites[Speculation::kOverwrites]) {
    return Stop::kFull;
  }
  return std::nullopt;
}

isa::Outcome RunAhead::carry_out(const isa::Instruction& in) {
  const isa::Unit unit = info(in.op).unit;
  if (!is_pipeline(unit) || !machine_.tm.has(unit)) return execute(in, thread_->state, *this);
  run_pipeline(in, thread_->state);
  thread_->state.pc += 4;
  return isa::Outcome::kDone;
}

void RunAhead::rewind(Speculation& thread, std::uint32_t instructions) {
  thread_ = &thread;
  thread.undo();
  context_.access = thread.accesses.data();
  replaying_ = true;
  for (std::uint32_t i = 0; i < instructions; ++i) {
    carry_out(code_.instructions[index_of_instruction(thread.state.pc)]);
  }
  replaying_ = false;
}

std::optional<std::uint32_t> RunAhead::load(std::uint32_t address, unsigned bytes) {
  if (!space_.can_load(address, bytes)) return std::nullopt;
  if (!AddressSpace::is_cached(address)) return space_.load_local(thread_->local, address, bytes);
  Access& access = *context_.access++;
  if (!replaying_) access = {address / 4, space_.cached_word(address)};
  return access.value >> address % 4 * 8;
}

bool RunAhead::store(std::uint32_t address, unsigned bytes, std::uint32_t value) {
  if (!space_.can_store(address, bytes)) return false;
  if (AddressSpace::is_cached(address)) {
    *context_.access++ = {address / 4 | Access::kStore, value};
    *context_.access++ = {address, bytes};
  } else {
    thread_->store_local(address - space_.local_base(), bytes, value);
  }
  return true;
}

}  // namespace traxlab::sim
