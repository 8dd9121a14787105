#include "sim/core/profiler.hpp"

#include <algorithm>

#include "sim/core/address_space.hpp"

namespace traxlab::sim {

Profiler::Profiler(const Code& code) : code_(&code) { add_context(0, 0); }

std::uint32_t Profiler::add_context(std::uint32_t parent, std::uint32_t call_index) {
  const std::size_t blocks = code_->tokens.size() / kRunLength;
  contexts_.push_back({parent, call_index, std::vector(blocks, kNoSlots)});
  return contexts_.size() - 1;
}

std::uint32_t Profiler::add_block(std::uint32_t context, std::uint32_t index) {
  blocks_.push_back({context, index - index % kRunLength});
  charges_.resize(charges_.size() + kBlockSlots);
  return charges_.size() - kBlockSlots;
}

bool Profiler::enter(CallPosition& position, std::uint32_t index) {
  const std::uint32_t caller = position.context;
  const auto [callee, is_new] = callees_.try_emplace(std::uint64_t{caller} << 32 | index, caller);
  if (is_new && std::ranges::count(calls_to(caller), address_of_instruction(index)) == 0) {
    callee->second = add_context(caller, index);
  }
  if (callee->second == caller) return false;
  position.context = callee->second;
  if (position.recursion > 0) {
    const Suspension suspension{position.context, position.recursion, position.suspended};
    const auto [number, is_first] =
        suspension_numbers_.try_emplace(suspension, suspensions_.size());
    if (is_first) suspensions_.push_back(suspension);
    position.recursion = 0;
    position.suspended = number->second;
  }
  return true;
}

// A tail call has a context like any other call, but its return leaves its caller too.
void Profiler::jump(CallPosition& position, std::uint32_t index) {
  if (!code_->instructions[index].is_return()) {
    if (is_tail_call(index)) enter(position, index);
    return;
  }
  while (position.recursion == 0) {
    const std::uint32_t left = position.context;
    const Suspension& last = suspensions_[position.suspended];
    position.context = contexts_[left].parent;
    if (last.callee == left) position = {position.context, last.recursion, last.outer};
    if (!is_tail_call(contexts_[left].call_index)) return;
  }
  --position.recursion;
}

// The assembler's `tail`. One through a pointer looks like a `switch`, and is not followed.
bool Profiler::is_tail_call(std::uint32_t index) const {
  const isa::Instruction& in = code_->instructions[index];
  if (index == 0 || in.rd != 0) return false;
  const isa::Instruction& before = code_->instructions[index - 1];
  return before.op == isa::Op::kAuipc && before.rd == in.rs1;
}

std::vector<std::uint32_t> Profiler::calls_to(std::uint32_t context) const {
  std::vector<std::uint32_t> calls;
  for (; context != 0; context = contexts_[context].parent) {
    calls.push_back(address_of_instruction(contexts_[context].call_index));
  }
  std::ranges::reverse(calls);
  return calls;
}

void Profiler::merge_into(Merged& merged, const std::vector<std::uint64_t>& issued) const {
  for (std::size_t block = 0; block < blocks_.size(); ++block) {
    auto& entries = merged[calls_to(blocks_[block].context)];
    for (std::size_t slot = block * kBlockSlots; slot < block * kBlockSlots + kRunLength; ++slot) {
      Charges charges = charges_[slot];
      if (issued[slot] == 0 && charges.thread_cycles.total() == 0) continue;
      const std::uint32_t index = index_of(slot);
      const Token token = code_->tokens[index];
      const std::uint64_t gaps = issued[slot] * token::gap(token) - charges.gap_refund;
      charges.thread_cycles[Activity::kIssued] = issued[slot];
      if (token::unit(token) == isa::Unit::kBlt) {
        charges.thread_cycles[Activity::kBranch] += gaps;
      } else if (gaps != 0) {
        charges.waited_for += gaps;
        entries[address_of_instruction(index + 1)].thread_cycles[Activity::kDataDependence] += gaps;
      }
      Profile::Entry& entry = entries[address_of_instruction(index)];
      entry.thread_cycles += charges.thread_cycles;
      entry.waited_for += charges.waited_for;
    }
  }
}

Profile Profiler::flatten(const Merged& merged) {
  Profile profile;
  std::map<std::vector<std::uint32_t>, std::uint32_t> numbers;
  for (const auto& [calls, entries] : merged) {
    if (entries.empty()) continue;  // only reached by running ahead
    const std::uint32_t number = numbers[calls] = profile.contexts.size();
    Profile::Context& context = profile.contexts.emplace_back();
    if (!calls.empty()) context = {numbers.at({calls.begin(), calls.end() - 1}), calls.back()};
    for (auto [address, entry] : entries) {
      entry.context = number;
      entry.address = address;
      profile.entries.push_back(entry);
    }
  }
  return profile;
}

}  // namespace traxlab::sim
