#include "isa/elf/unwind.hpp"

#include <dwarf.h>
#include <elfutils/libdw.h>

#include <cstdlib>
#include <cstring>
#include <memory>
#include <optional>

#include "isa/instruction.hpp"
#include "isa/target/trax_layout.h"

namespace traxlab::isa {
namespace {

// DWARF numbers RISC-V's registers as we do.
using Registers = std::array<std::uint32_t, 64>;
constexpr int kIntegerRegisters = 32;

std::optional<std::uint32_t> stack_word(std::span<const std::uint8_t> stack,
                                        std::uint32_t address) {
  const std::uint32_t depth = TRAX_LOCAL_DATA_BASE - address;
  if (depth < 4 || depth > stack.size()) return std::nullopt;
  std::uint32_t word = 0;
  std::memcpy(&word, &stack[stack.size() - depth], sizeof word);
  return word;
}

/// The caller's registers, with the return address in ra. Compilers for RISC-V use only two kinds
/// of rule: the frame is at an offset from a register, and a register is saved at an offset from
/// the frame.
std::optional<Registers> caller_of(Dwarf_Frame* frame, const Registers& registers,
                                   std::span<const std::uint8_t> stack) {
  Dwarf_Op* rule = nullptr;
  std::size_t length = 0;
  if (dwarf_frame_cfa(frame, &rule, &length) != 0 || length != 1 || rule->atom != DW_OP_bregx ||
      rule->number >= kIntegerRegisters) {
    return std::nullopt;
  }
  const std::uint32_t frame_address = registers[rule->number] + rule->number2;

  Registers caller = registers;
  for (int reg = 0; reg < kIntegerRegisters; ++reg) {
    std::array<Dwarf_Op, 3> storage{};
    if (dwarf_frame_register(frame, reg, storage.data(), &rule, &length) != 0) return std::nullopt;
    const bool is_undefined = length == 0 && rule != nullptr;
    if (is_undefined && reg == kReturnAddress) return std::nullopt;
    if (length != 2 || rule[0].atom != DW_OP_call_frame_cfa || rule[1].atom != DW_OP_plus_uconst) {
      continue;
    }
    // A slot beyond the stack was never written: the overflow struck first.
    caller[reg] = stack_word(stack, frame_address + rule[1].number).value_or(registers[reg]);
  }
  caller[kStackPointer] = frame_address;
  return caller;
}

}  // namespace

std::vector<std::uint32_t> unwind(Dwarf* dwarf, std::uint32_t address, Registers registers,
                                  std::span<const std::uint8_t> stack, std::size_t max_calls) {
  Dwarf_CFI* const rules = dwarf_getcfi(dwarf);
  std::vector<std::uint32_t> addresses = {address};
  while (addresses.size() <= max_calls) {
    const bool is_innermost = addresses.size() == 1;
    Dwarf_Frame* found = nullptr;
    if (address >= TRAX_PROGRAM_BASE && dwarf_cfi_addrframe(rules, address, &found) == 0) {
      const std::unique_ptr<Dwarf_Frame, void (*)(void*)> frame(found, std::free);
      const std::optional<Registers> caller = caller_of(frame.get(), registers, stack);
      if (!caller || (!is_innermost && (*caller)[kStackPointer] <= registers[kStackPointer])) break;
      registers = *caller;
    } else if (!is_innermost) {
      break;
    }  // Else it is hand-written assembly or a wild jump, and ra is the best guess.
    address = registers[kReturnAddress] - 4;
    if (address < TRAX_PROGRAM_BASE || address >= TRAX_GLOBAL_BASE) break;
    addresses.push_back(address);
  }
  return addresses;
}

}  // namespace traxlab::isa
