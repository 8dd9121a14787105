#include "isa/instruction.hpp"

#include <span>

namespace traxlab::isa {
namespace {

constexpr std::array<unsigned, 4> kOperandShifts = {7, 15, 20, 27};
constexpr std::array<std::uint8_t Instruction::*, 4> kOperands = {
    &Instruction::rd, &Instruction::rs1, &Instruction::rs2, &Instruction::rs3};
constexpr unsigned kRoundingShift = 12;
constexpr unsigned kCsrShift = 20;

constexpr std::uint32_t low_bits(unsigned count) { return (std::uint32_t{1} << count) - 1; }

/// Some bits of an immediate, and where the instruction keeps them.
struct Slice {
  unsigned in_word;
  unsigned in_immediate;
  unsigned width;
};

/// The most significant slice comes first. If it ends at bit 31 of the word, it holds a sign.
std::span<const Slice> immediate_slices(const OpInfo& op) {
  static constexpr Slice kI[] = {{20, 0, 12}};
  static constexpr Slice kShift[] = {{20, 0, 5}};
  static constexpr Slice kStore[] = {{25, 5, 7}, {7, 0, 5}};
  static constexpr Slice kB[] = {{31, 12, 1}, {7, 11, 1}, {25, 5, 6}, {8, 1, 4}};
  static constexpr Slice kU[] = {{12, 12, 20}};
  static constexpr Slice kJ[] = {{31, 20, 1}, {12, 12, 8}, {20, 11, 1}, {21, 1, 10}};
  static constexpr Slice kCsr[] = {{15, 0, 5}};
  switch (op.format) {
    case Format::kI:
    case Format::kLoad:
    case Format::kFence:
      return kI;
    case Format::kShift:
      return kShift;
    case Format::kStore:
      return kStore;
    case Format::kB:
      return kB;
    case Format::kU:
      return kU;
    case Format::kJ:
      return kJ;
    case Format::kCsr:
      return std::span(kCsr).first(op.operands[1] == '-' ? 1 : 0);
    default:
      return {};
  }
}

/// Every bit that is not an operand must equal the table's.
std::uint32_t fixed_bits(const OpInfo& op) {
  std::uint32_t free = 0;
  for (std::size_t i = 0; i < kOperands.size(); ++i) {
    if (op.operands[i] != '-') free |= low_bits(5) << kOperandShifts[i];
  }
  for (const Slice& slice : immediate_slices(op)) free |= low_bits(slice.width) << slice.in_word;
  if (op.format == Format::kRounded) free |= low_bits(3) << kRoundingShift;
  if (op.format == Format::kCsr) free |= low_bits(2) << kCsrShift;
  return ~free;
}

Op identify(std::uint32_t word) {
  static const auto masks = [] {
    std::array<std::uint32_t, kOpCount - 1> all{};
    for (std::size_t i = 0; i < all.size(); ++i) all[i] = fixed_bits(kOps[i]);
    return all;
  }();
  std::size_t i = 0;
  while (i < masks.size() && (word & masks[i]) != kOps[i].match) ++i;
  return static_cast<Op>(i);
}

std::uint32_t immediate(const OpInfo& op, std::uint32_t word) {
  std::uint32_t value = 0;
  for (const Slice& slice : immediate_slices(op)) {
    value |= ((word >> slice.in_word) & low_bits(slice.width)) << slice.in_immediate;
    if (slice.in_word + slice.width == 32 && (word >> 31) != 0) {
      value |= ~low_bits(slice.in_immediate + slice.width - 1);
    }
  }
  return value;
}

}  // namespace

Unit Instruction::unit() const {
  const bool move = (op == Op::kAddi && (imm == 0 || rs1 == 0)) || (op == Op::kFsgnj && rs1 == rs2);
  return move ? Unit::kNone : info(op).unit;
}

Instruction decode(std::uint32_t word) {
  Instruction result{.op = identify(word)};
  const OpInfo& op = info(result.op);
  for (std::size_t i = 0; i < kOperands.size(); ++i) {
    if (op.operands[i] == '-') continue;
    result.*kOperands[i] = ((word >> kOperandShifts[i]) & low_bits(5)) +
                           (op.operands[i] == 'f' ? kFirstFloatRegister : 0);
  }
  if (result.rd + result.results() > kRegisterCount) return {};
  result.imm = immediate(op, word);
  if (op.format == Format::kRounded) {
    result.rounding = static_cast<Rounding>((word >> kRoundingShift) & low_bits(3));
    if (result.rounding > Rounding::kNearestAway && result.rounding != Rounding::kDynamic)
      return {};
  }
  if (op.format == Format::kCsr) {
    result.csr = static_cast<Csr>((word >> kCsrShift) & low_bits(2));
    if (result.csr < Csr::kFlags) return {};
  }
  return result;
}

std::uint32_t encode(const Instruction& instruction) {
  const OpInfo& op = info(instruction.op);
  std::uint32_t word = op.match;
  for (std::size_t i = 0; i < kOperands.size(); ++i) {
    if (op.operands[i] != '-')
      word |= (instruction.*kOperands[i] & low_bits(5)) << kOperandShifts[i];
  }
  for (const Slice& slice : immediate_slices(op)) {
    word |= ((instruction.imm >> slice.in_immediate) & low_bits(slice.width)) << slice.in_word;
  }
  if (op.format == Format::kRounded) {
    word |= static_cast<std::uint32_t>(instruction.rounding) << kRoundingShift;
  }
  if (op.format == Format::kCsr) word |= static_cast<std::uint32_t>(instruction.csr) << kCsrShift;
  return word;
}

}  // namespace traxlab::isa
