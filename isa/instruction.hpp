#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "isa/unit.hpp"

namespace traxlab::isa {

enum class Op : std::uint8_t {
#define INSTRUCTION(identifier, ...) identifier,
#include "isa/instructions.def"
#undef INSTRUCTION
  kIllegal,
};
inline constexpr std::size_t kOpCount = static_cast<std::size_t>(Op::kIllegal) + 1;

/// The RISC-V formats, told apart further where the fixed bits or the assembly syntax differ.
enum class Format : std::uint8_t {
  kR,
  kRounded,  ///< R or R4, with a rounding mode
  kI,
  kShift,  ///< I, with a 5-bit immediate
  kLoad,   ///< I, written imm(rs1)
  kStore,
  kB,
  kU,
  kJ,
  kCsr,
  kFence,
};

/// One row of instructions.def.
struct OpInfo {
  std::string_view mnemonic;
  Format format;
  std::string_view operands;
  std::uint32_t match;
  Unit unit;
  std::string_view description;
};

inline constexpr std::array<OpInfo, kOpCount> kOps = {{
#define INSTRUCTION(identifier, mnemonic, format, operands, match, unit, description) \
  {mnemonic, Format::format, operands, match, Unit::unit, description},
#include "isa/instructions.def"
#undef INSTRUCTION
    {"illegal", Format::kR, "----", 0, Unit::kNone, ""},
}};

constexpr const OpInfo& info(Op op) { return kOps[static_cast<std::size_t>(op)]; }

/// Registers have one numbering: x0-x31, and then f0-f31.
inline constexpr std::uint8_t kRegisterCount = 64;
inline constexpr std::uint8_t kFirstFloatRegister = 32;
inline constexpr std::uint8_t kReturnAddress = 1;
inline constexpr std::uint8_t kStackPointer = 2;

/// For each operation, a bit for each register that it reads without naming it.
inline constexpr auto kUnnamedSources = [] {
  std::array<std::uint64_t, kOpCount> sources{};
  for (std::size_t op = 0; op < kOpCount; ++op) {
    if (!is_plug_in(kOps[op].unit)) continue;
    const unsigned count = kPlugIns[plug_in_number(kOps[op].unit)].operands;
    sources[op] = ((1ULL << count) - 1) << kFirstFloatRegister;
  }
  return sources;
}();

enum class Rounding : std::uint8_t {
  kNearestEven,
  kTowardZero,
  kDown,
  kUp,
  kNearestAway,
  kDynamic = 7,  ///< whatever frm holds
};

enum class Csr : std::uint8_t { kFlags = 1, kRounding = 2, kBoth = 3 };

/// An operand that the instruction does not have is x0.
struct Instruction {
  Op op = Op::kIllegal;
  std::uint8_t rd = 0;
  std::uint8_t rs1 = 0;
  std::uint8_t rs2 = 0;
  std::uint8_t rs3 = 0;
  Rounding rounding = Rounding::kNearestEven;
  Csr csr = Csr::kBoth;
  std::uint32_t imm = 0;  ///< sign-extended

  /// The table's unit, except that `mv`, `li` and `fmv.s` need none.
  Unit unit() const;
  /// A bit for each register that is read through the register file's ports, x0 aside.
  std::uint64_t named_sources() const { return (1ULL << rs1 | 1ULL << rs2 | 1ULL << rs3) & ~1ULL; }
  /// Those, and a plug-in unit's operands.
  std::uint64_t sources() const {
    return named_sources() | kUnnamedSources[static_cast<std::size_t>(op)];
  }
  /// How many registers it writes, from rd on.
  unsigned results() const {
    if (is_plug_in(info(op).unit)) return kPlugIns[plug_in_number(info(op).unit)].results;
    return rd != 0 ? 1 : 0;
  }
  bool is_call() const { return (op == Op::kJal || op == Op::kJalr) && rd == kReturnAddress; }
  bool is_return() const { return op == Op::kJalr && rd == 0 && rs1 == kReturnAddress; }

  bool operator==(const Instruction&) const = default;
};

Instruction decode(std::uint32_t word);

/// The inverse of `decode`.
std::uint32_t encode(const Instruction& instruction);

}  // namespace traxlab::isa
