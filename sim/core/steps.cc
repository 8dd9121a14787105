#include "sim/core/steps.hpp"

#include <algorithm>
#include <cstring>
#include <type_traits>
#include <utility>

#include "isa/semantics.hpp"
#include "sim/core/address_space.hpp"

namespace traxlab::sim {
namespace {

using isa::ExactArithmetic;
using isa::HostArithmetic;
using isa::Kind;
using isa::Op;

#define STEP_PARAMETERS                                                                         \
  const Step *step, Speculation *thread, StepContext *context, const Step *run, Access *access, \
      std::intptr_t room
#define STEP_ARGUMENTS step, thread, context, run, access, room

/// Returns to RunAhead, with `step` not yet done.
[[gnu::noinline]] void leave(const Step* step, Speculation* /*thread*/, StepContext* context,
                             const Step* run, Access* access, std::intptr_t room) {
  context->next = step;
  context->run = run;
  context->access = access;
  context->room = room;
}

/// Records the run that ends before `end`, and says whether the trace has room for another.
[[gnu::always_inline]] inline bool end_run(const Step* run, const Step* end, Token patch,
                                           const Speculation* thread, StepContext* context,
                                           const Access* access, std::intptr_t& room) {
  *context->end_of_runs++ = {run, end, patch};
  room -= end - run;
  return room > 0 && access <= &thread->accesses[Speculation::kAccesses];
}

void start_run(STEP_PARAMETERS) {
  if (run != step && !end_run(run, step, 0, thread, context, access, room)) {
    return leave(step, thread, context, step, access, 0);
  }
  run = step;
  return context->run_starts[static_cast<std::size_t>(step - context->steps) / kRunLength](
      STEP_ARGUMENTS);
}

[[gnu::always_inline]] inline void jump(const Step* target, STEP_PARAMETERS) {
  if (!end_run(run, step + 1, context->taken_patch, thread, context, access, room)) [[unlikely]] {
    return leave(target, thread, context, target, access, 0);
  }
  return target->function(target, thread, context, target, access, room);
}

/// Does an instruction that stays in the run, or says that it cannot.
template <class Arithmetic, Op op>
[[gnu::always_inline]] inline bool perform(const Step* step, Speculation* thread,
                                           const StepContext* context, Access*& access) {
  auto& registers = thread->state.registers;
  const std::uint32_t a = registers[step->rs1];
  if constexpr (kind(op) == Kind::kCompute) {
    const auto result = [&](auto fp) __attribute__((always_inline)) {
      return compute(op, a, registers[step->rs2], registers[step->rs3], step->imm, fp);
    };
    if constexpr (std::is_same_v<Arithmetic, HostArithmetic>) {
      registers[step->rd] = result(HostArithmetic());
    } else {
      const auto mode = thread->state.rounding_for(static_cast<isa::Rounding>(step->imm));
      if (info(op).format == isa::Format::kRounded && mode > isa::Rounding::kNearestAway)
        return false;
      registers[step->rd] = result(ExactArithmetic(mode, thread->state.float_flags));
    }
  } else if constexpr (kind(op) == Kind::kLoad && is_word_addressed(op)) {
    const std::uint32_t word = a + step->imm;
    if (word >= context->global_words) [[unlikely]]
      return false;
    const std::uint32_t value = GlobalMemory::peek(context->global[word]);
    registers[step->rd] = value;
    *access++ = {TRAX_GLOBAL_BASE / 4 + word, value};
  } else if constexpr (kind(op) == Kind::kLoad) {
    const std::uint32_t offset = a + step->imm - context->local_base;
    if (offset > context->last_readable) [[unlikely]]
      return false;
    // Arithmetic, because the host would guess a branch wrong.
    const std::uintptr_t is_own = -std::uintptr_t{offset < context->constants_offset};
    const std::uintptr_t base =
        (reinterpret_cast<std::uintptr_t>(thread->local) & is_own) | (context->constants & ~is_own);
    std::uint32_t value = 0;
    std::memcpy(&value, reinterpret_cast<const void*>(base + offset), access_bytes(op));
    registers[step->rd] = extend_loaded(op, value);
  } else if constexpr (kind(op) == Kind::kStore && !is_word_addressed(op)) {
    const std::uint32_t offset = a + step->imm - context->local_base;
    if (offset > context->constants_offset - access_bytes(op) || thread->is_out_of_overwrites())
        [[unlikely]] {
      return false;
    }
    thread->store_local(offset, access_bytes(op), registers[step->rs2]);
  } else {
    return false;
  }
  return true;
}

/// The function of a step that does the next few as well, to save the host's jumps between them.
template <class Arithmetic, Op op, Op... rest>
[[gnu::always_inline]] inline void chain(STEP_PARAMETERS) {
  auto& registers = thread->state.registers;
  if constexpr (kind(op) == Kind::kBranch) {
    if (is_taken(op, registers[step->rs1], registers[step->rs2])) {
      return jump(step + static_cast<std::int32_t>(step->imm), STEP_ARGUMENTS);
    }
  } else if constexpr (kind(op) == Kind::kJump) {
    const Step* target = step + static_cast<std::int32_t>(step->imm);
    if constexpr (op == Op::kJalr) {
      const std::uint32_t address = registers[step->rs1] + step->imm;
      if (address % 4 != 0 || index_of_instruction(address) >= context->instruction_count) {
        return leave(STEP_ARGUMENTS);
      }
      target = context->steps + index_of_instruction(address);
    }
    registers[step->rd] = address_of_instruction(step + 1 - context->steps);
    return jump(target, STEP_ARGUMENTS);
  } else if (!perform<Arithmetic, op>(step, thread, context, access)) {
    return leave(STEP_ARGUMENTS);
  }
  ++step;
  if constexpr (sizeof...(rest) > 0) {
    return chain<Arithmetic, rest...>(STEP_ARGUMENTS);
  } else {
    return step->function(STEP_ARGUMENTS);
  }
}

template <class Arithmetic, Op... ops>
void function_for(STEP_PARAMETERS) {
  return chain<Arithmetic, ops...>(STEP_ARGUMENTS);
}

/// A function for every sequence of `kLength` operations from `kOps`.
template <class Arithmetic, auto kOps, std::size_t kLength>
class Sequences {
 public:
  /// Nothing if `ops` is too short, or has one that is not of these.
  static StepFunction find(std::span<const Op> ops) {
    static constexpr auto kFunctions = all(std::make_index_sequence<power(kLength)>());
    if (ops.size() < kLength) return nullptr;
    std::size_t number = 0;
    for (std::size_t place = 0; place < kLength; ++place) {
      const auto* digit = std::ranges::find(kOps, ops[place]);
      if (digit == kOps.end()) return nullptr;
      number += (digit - kOps.begin()) * power(place);
    }
    return kFunctions[number];
  }

 private:
  static constexpr std::size_t power(std::size_t n) {
    return n == 0 ? 1 : kOps.size() * power(n - 1);
  }

  template <std::size_t kNumber, std::size_t... kPlaces>
  static constexpr StepFunction one(std::index_sequence<kPlaces...> /*places*/) {
    return function_for<Arithmetic, kOps[kNumber / power(kPlaces) % kOps.size()]...>;
  }
  template <std::size_t... kNumbers>
  static constexpr auto all(std::index_sequence<kNumbers...> /*numbers*/) {
    return std::array<StepFunction, sizeof...(kNumbers)>{
        one<kNumbers>(std::make_index_sequence<kLength>())...};
  }
};

constexpr auto kEveryOp = [] {
  std::array<Op, isa::kOpCount> ops{};
  for (std::size_t i = 0; i < ops.size(); ++i) ops[i] = static_cast<Op>(i);
  return ops;
}();
// What ray tracers mostly consist of.
constexpr std::array kCommonOps = {Op::kFadd,    Op::kFsub, Op::kFmul, Op::kTraxMin, Op::kTraxMax,
                                   Op::kTraxFlw, Op::kFlw,  Op::kFlt,  Op::kFle,     Op::kFsgnj,
                                   Op::kAddi,    Op::kAdd,  Op::kLui,  Op::kAnd,     Op::kSlli,
                                   Op::kLw,      Op::kBeq,  Op::kBne,  Op::kSw,      Op::kFsw};
constexpr std::array kCommonestOps = {Op::kFadd,    Op::kFsub,    Op::kFmul,
                                      Op::kTraxMin, Op::kTraxMax, Op::kTraxFlw};
// And what materials spend between their calls.
constexpr std::array kStackOps = {Op::kLw, Op::kSw, Op::kFlw, Op::kFsw};

/// Whether the program could tell HostArithmetic from the real thing.
bool uses_float_state(const isa::Instruction& in) {
  if (info(in.op).format != isa::Format::kCsr) return false;
  const bool reads_flags = in.rd != 0 && in.csr != isa::Csr::kRounding;
  const bool sets_rounding = in.csr != isa::Csr::kFlags && (in.rs1 != 0 || in.imm != 0);
  return reads_flags || sets_rounding;
}

bool rounds_as_host(const isa::Instruction& in) {
  using enum isa::Rounding;
  if (in.op == Op::kFcvtWS || in.op == Op::kFcvtWuS) return in.rounding == kTowardZero;
  return in.rounding == kNearestEven || in.rounding == kDynamic;
}

Step step_for(const isa::Instruction& in, std::uint32_t index, std::uint32_t count, bool is_exact) {
  Step step{nullptr, in.rd == 0 ? isa::kRegisterCount : in.rd, in.rs1, in.rs2, in.rs3, in.imm};
  if (info(in.op).format == isa::Format::kRounded)
    step.imm = static_cast<std::uint32_t>(in.rounding);
  if (kind(in.op) == Kind::kBranch || in.op == Op::kJal) {
    step.imm = static_cast<std::int32_t>(in.imm) / 4;
    if (in.imm % 4 != 0 || index + step.imm >= count) step.function = leave;
  }
  if (is_exact) step.function = Sequences<ExactArithmetic, kEveryOp, 1>::find({&in.op, 1});
  return step;
}

}  // namespace

Steps::Steps(const Code& code) {
  const std::size_t count = code.instructions.size();
  const bool float_state_shows = std::ranges::any_of(code.instructions, uses_float_state);
  std::vector<Op> chainable(count, Op::kIllegal);
  for (const isa::Instruction& in : code.instructions) {
    const isa::Unit unit = in.unit();
    const bool raises_flags = info(in.op).format == isa::Format::kRounded ||
                              unit == isa::Unit::kFpCmp || in.op == Op::kFmin || in.op == Op::kFmax;
    const bool is_exact = raises_flags && (float_state_shows || !rounds_as_host(in));
    const std::size_t index = all.size();
    if (!all.emplace_back(step_for(in, index, count - 1, is_exact)).function)
      chainable[index] = in.op;
  }

  for (std::size_t i = 0; i < count; ++i) {
    const auto ahead =
        std::span(chainable).subspan(i, std::min(count - i, kRunLength - i % kRunLength));
    StepFunction& function = all[i].function;
    if (!function) function = Sequences<HostArithmetic, kCommonestOps, 3>::find(ahead);
    if (!function) function = Sequences<HostArithmetic, kStackOps, 3>::find(ahead);
    if (!function) function = Sequences<HostArithmetic, kCommonOps, 2>::find(ahead);
    if (!function) function = Sequences<HostArithmetic, kEveryOp, 1>::find(ahead);
    if (i % kRunLength == 0) run_starts.push_back(std::exchange(function, start_run));
  }
}

}  // namespace traxlab::sim
