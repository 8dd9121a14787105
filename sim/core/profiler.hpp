#pragma once

#include <cstdint>
#include <map>
#include <unordered_map>
#include <vector>

#include "sim/core/code.hpp"
#include "sim/observe/observations.hpp"

namespace traxlab::sim {

/// A thread's place in the tree of calls. A recursive call leaves the context as it is, so that
/// the tree is no larger than the program's chains of distinct calls.
struct CallPosition {
  std::uint32_t context = 0;
  std::uint32_t recursion = 0;  ///< recursive calls in this context that have yet to return
  std::uint32_t suspended = 0;  ///< those of the contexts further out, as the profiler numbers them
};

/// Gives each pair of a context and an instruction a slot, and keeps the stalls charged to it.
/// The slots of a straight run are consecutive, and another follows the last.
class Profiler {
 public:
  struct Charges {
    ThreadCycles thread_cycles;
    std::uint64_t waited_for = 0;
    /// Cycles of this instruction's gap in which the next one was not waiting for it.
    std::uint64_t gap_refund = 0;
  };
  /// Entries by chain of call addresses, and then by address.
  using Merged = std::map<std::vector<std::uint32_t>, std::map<std::uint32_t, Profile::Entry>>;

  explicit Profiler(const Code& code);

  std::uint32_t slot(std::uint32_t context, std::uint32_t index) {
    std::uint32_t& first = contexts_[context].first_slots[index / kRunLength];
    if (first == kNoSlots) first = add_block(context, index);
    return first + index % kRunLength;
  }
  std::size_t slots() const { return charges_.size(); }
  std::uint32_t index_of(std::uint32_t slot) const {
    return blocks_[slot / kBlockSlots].first_index + slot % kBlockSlots;
  }
  Charges& operator[](std::uint32_t slot) { return charges_[slot]; }

  /// Moves a thread past the instruction at `index`.
  void follow(CallPosition& position, std::uint32_t index) {
    const isa::Instruction& in = code_->instructions[index];
    if (in.is_call()) {
      if (!enter(position, index)) ++position.recursion;
    } else if (in.op == isa::Op::kJalr) {
      jump(position, index);
    }
  }

  /// `issued` has a count for each slot.
  void merge_into(Merged& merged, const std::vector<std::uint64_t>& issued) const;
  static Profile flatten(const Merged& merged);

 private:
  static constexpr std::uint32_t kBlockSlots = kRunLength + 1;
  static constexpr std::uint32_t kNoSlots = ~0U;

  struct Context {
    std::uint32_t parent;
    std::uint32_t call_index;
    std::vector<std::uint32_t> first_slots;
  };
  struct Block {
    std::uint32_t context;
    std::uint32_t first_index;
  };

  /// A recursion that has called out to the context `callee`.
  struct Suspension {
    std::uint32_t callee;
    std::uint32_t recursion;
    std::uint32_t outer;

    auto operator<=>(const Suspension&) const = default;
  };

  std::uint32_t add_context(std::uint32_t parent, std::uint32_t call_index);
  std::uint32_t add_block(std::uint32_t context, std::uint32_t index);
  /// Returns false, and stays, if the call is recursive.
  bool enter(CallPosition& position, std::uint32_t index);
  void jump(CallPosition& position, std::uint32_t index);
  bool is_tail_call(std::uint32_t index) const;
  std::vector<std::uint32_t> calls_to(std::uint32_t context) const;

  const Code* code_;
  std::vector<Context> contexts_;
  /// By caller and call. A recursive call leads to the caller itself.
  std::unordered_map<std::uint64_t, std::uint32_t> callees_;
  std::vector<Suspension> suspensions_ = {{}};
  std::map<Suspension, std::uint32_t> suspension_numbers_;
  std::vector<Block> blocks_;
  std::vector<Charges> charges_;
};

}  // namespace traxlab::sim
