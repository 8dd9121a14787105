#include "sim/core/chip_operations.hpp"

#include <fmt/core.h>

#include <csignal>
#include <vector>

#include "isa/execute.hpp"
#include "isa/semantics.hpp"
#include "sim/units/catalogue.hpp"

namespace traxlab::sim {
namespace {

using isa::Op;

std::string access_fault(const isa::Instruction& in, const isa::ThreadState& thread,
                         const AddressSpace& space) {
  constexpr std::uint32_t kNearNull = 1 << 16;
  constexpr std::uint32_t kBelowLocalStore = TRAX_LOCAL_DATA_BASE / 2;
  const char* action = kind(in.op) == isa::Kind::kStore ? "store to" : "load from";
  const std::uint32_t target = thread.target(in);
  const unsigned bytes = access_bytes(in.op);
  const std::size_t words = space.memory().words().size();

  if (is_word_addressed(in.op)) {
    return fmt::format("wild address: {} word {} of global memory, which has words 0 to {}", action,
                       static_cast<std::int32_t>(target), words - 1);
  }
  if (target < space.local_base() && target >= kBelowLocalStore &&
      thread.registers[isa::kStackPointer] < space.local_base()) {
    return fmt::format(
        "stack overflow: the stack needs at least {} bytes and has {}; raise tm.local_store, or "
        "use less recursion and smaller arrays",
        TRAX_LOCAL_DATA_BASE - thread.registers[isa::kStackPointer], space.stack_bytes());
  }
  if (space.can_load(target, bytes)) return fmt::format("store to a constant, at {:#010x}", target);
  if (space.can_load(target, 1) && AddressSpace::is_cached(target)) {
    return fmt::format("misaligned access: {}-byte {} {:#010x}", bytes, action, target);
  }
  return fmt::format("{}: {} {:#010x}, where there is no memory",
                     target < kNearNull ? "null pointer" : "wild address", action, target);
}

/// The names of those that the machine lacks, of a plug-in unit and the pipelines that it uses.
std::vector<std::string_view> missing_units(isa::Unit unit, const Machine& machine) {
  std::vector<std::string_view> names;
  const auto want = [&](isa::Unit each) {
    if (!machine.tm.has(each)) names.push_back(isa::kUnitNames[index(each)]);
  };
  want(unit);
  for (const units::Number pipeline : plug_in(unit).pipelines) want(isa::plug_in_unit(pipeline));
  return names;
}

std::string chip_fault(const isa::Instruction& in, std::int32_t operand, const Machine& machine) {
  if (is_plug_in(in.unit())) {
    std::string settings;
    for (const std::string_view name : missing_units(in.unit(), machine)) {
      settings += fmt::format(" --set tm.units.{}.count=1", name);
    }
    return fmt::format("this machine lacks the hardware for {}; add{}", info(in.op).mnemonic,
                       settings);
  }
  switch (in.op) {
    case Op::kTraxHalt:
      return fmt::format("the program ended with status {}{}", operand,
                         operand == 128 + SIGABRT ? ", as after a failed assert or abort()" : "");
    case Op::kTraxId:
      return fmt::format("there is no id {}; they are 0 to {}", operand, TRAX_ID_TM_THREAD_COUNT);
    case Op::kTraxRegion:
      return fmt::format("there is no region {}; they are 0 to {}", operand, kRegionCount - 1);
    case Op::kTraxCount:
      return "a counter's name must be a string literal";
    default:
      return fmt::format(
          "there is no global register {}; they are 0 to {} (global_registers.count)", operand,
          machine.global_registers.count - 1);
  }
}

}  // namespace

bool is_allowed(const isa::Instruction& in, const isa::ThreadState& thread, const Machine& machine,
                const AddressSpace& space) {
  const std::uint32_t operand = thread.registers[in.rs1];
  switch (in.op) {
    case Op::kTraxHalt:
      return operand == 0;
    case Op::kTraxId:
      return operand <= TRAX_ID_TM_THREAD_COUNT ||
             operand - units::kFirstUnitId < isa::kPlugInCount;
    case Op::kTraxRegion:
      return operand < kRegionCount;
    case Op::kTraxCount:
      return space.is_constant(operand);
    default:
      if (is_plug_in(in.unit())) return missing_units(in.unit(), machine).empty();
      return in.unit() != isa::Unit::kGlobalRegister || operand < machine.global_registers.count;
  }
}

std::uint32_t identity(std::uint32_t which, ThreadId id, const Machine& machine) {
  switch (which) {
    case TRAX_ID_CHIP_THREAD:
      return id.tm * machine.tm.threads + id.thread;
    case TRAX_ID_THREAD:
      return id.thread;
    case TRAX_ID_TM:
      return id.tm;
    case TRAX_ID_L2:
      return id.tm / machine.tms_per_l2;
    case TRAX_ID_CHIP_THREAD_COUNT:
      return machine.threads();
    case TRAX_ID_TM_THREAD_COUNT:
      return machine.tm.threads;
    default:
      return machine.tm.plug_in(isa::plug_in_unit(which - units::kFirstUnitId)).count;
  }
}

Request::Kind register_request_kind(Op op) {
  switch (op) {
    case Op::kTraxAdd:
      return Request::Kind::kAdd;
    case Op::kTraxSet:
      return Request::Kind::kSet;
    case Op::kTraxIncReset:
      return Request::Kind::kIncReset;
    case Op::kTraxBarrier:
      return Request::Kind::kBarrier;
    default:
      return Request::Kind::kAcquire;
  }
}

std::string fault_cause(const isa::Instruction& in, const isa::ThreadState& thread,
                        const Machine& machine, const AddressSpace& space) {
  switch (kind(in.op)) {
    case isa::Kind::kLoad:
    case isa::Kind::kStore:
      return access_fault(in, thread, space);
    case isa::Kind::kBranch:
    case isa::Kind::kJump:
      return fmt::format("wild address: jump to {:#010x}, where there is no code",
                         in.op == Op::kJalr ? thread.target(in) : thread.pc + in.imm);
    case isa::Kind::kChip:
      return chip_fault(in, static_cast<std::int32_t>(thread.registers[in.rs1]), machine);
    case isa::Kind::kCompute:
      return "illegal instruction: frm holds no valid rounding mode";
    default:
      break;
  }
  if (in.op == Op::kEbreak) return "trap: the program reached an ebreak";
  if (in.op == Op::kEcall) return "illegal instruction: ecall, on a chip with no operating system";
  if (!space.is_code(thread.pc)) return "wild address: the thread ran off the end of the code";
  return fmt::format(
      "illegal instruction {:#010x}: a trap, or the end of a function that returns no value",
      space.cached_word(thread.pc));
}

std::string walk_fault(isa::Unit walker, const std::string& failure) {
  return fmt::format("in the {} unit: {}", isa::kUnitNames[index(walker)], failure);
}

}  // namespace traxlab::sim
