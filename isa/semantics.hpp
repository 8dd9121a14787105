// What each instruction computes, free of timing. The functions are always inlined, so that a
// caller who names a constant `op` gets that one case and no switch.
#pragma once

#include <cstdint>
#include <limits>

#include "isa/float_arithmetic.hpp"
#include "isa/instruction.hpp"

namespace traxlab::isa {

enum class Kind : std::uint8_t {
  kCompute,  ///< a result from the operands alone
  kBranch,
  kJump,
  kLoad,
  kStore,
  kThread,  ///< uses the thread's state beyond its registers
  kChip,    ///< takes effect outside the thread, or needs a plug-in unit
  kTrap,
};

constexpr Kind kind(Op op) {
  using enum Op;
  if (op == kJal || op == kJalr) return Kind::kJump;
  if (op == kEcall || op == kEbreak || op == kIllegal) return Kind::kTrap;
  if (op == kAuipc || op == kTraxRand || op == kTraxSrand) return Kind::kThread;
  if (op == kTraxProbe || op >= kTraxAdd) return Kind::kChip;
  switch (info(op).format) {
    case Format::kB:
      return Kind::kBranch;
    case Format::kLoad:
      return Kind::kLoad;
    case Format::kStore:
      return Kind::kStore;
    case Format::kCsr:
      return Kind::kThread;
    default:
      return Kind::kCompute;
  }
}

/// Whether a load or store counts in words of global memory, and not in bytes.
constexpr bool is_word_addressed(Op op) { return info(op).unit == Unit::kMemory; }

constexpr unsigned access_bytes(Op op) {
  using enum Op;
  if (op == kLb || op == kLbu || op == kSb) return 1;
  return op == kLh || op == kLhu || op == kSh ? 2 : 4;
}

/// A load's result, from a word that has the bytes read at its low end.
constexpr std::uint32_t extend_loaded(Op op, std::uint32_t word) {
  const unsigned unused = 32 - 8 * access_bytes(op);
  const bool is_signed = op == Op::kLb || op == Op::kLh;
  return is_signed ? static_cast<std::int32_t>(word << unused) >> unused : word << unused >> unused;
}

[[gnu::always_inline]] constexpr bool is_taken(Op op, std::uint32_t a, std::uint32_t b) {
  switch (op) {
    case Op::kBeq:
      return a == b;
    case Op::kBne:
      return a != b;
    case Op::kBlt:
      return static_cast<std::int32_t>(a) < static_cast<std::int32_t>(b);
    case Op::kBge:
      return static_cast<std::int32_t>(a) >= static_cast<std::int32_t>(b);
    case Op::kBltu:
      return a < b;
    default:
      return a >= b;
  }
}

constexpr std::uint32_t float_class(std::uint32_t a) {
  if (is_nan(a)) return is_signalling(a) ? 1U << 8 : 1U << 9;
  const std::uint32_t size = a & ~kSignBit;
  const unsigned rank = (size > 0) + (size >= 0x00800000) + (size == kInfinity);
  return 1U << ((a & kSignBit) != 0 ? 3 - rank : 4 + rank);
}

/// fmin.s and fmax.s, which pass over a NaN and put -0 below +0.
constexpr std::uint32_t float_extreme(std::uint32_t a, std::uint32_t b, bool smaller) {
  if (is_nan(a)) return is_nan(b) ? kCanonicalNan : b;
  if (is_nan(b)) return a;
  const bool a_is_less = as_float(a) < as_float(b) || (as_float(a) == as_float(b) && a > b);
  return a_is_less == smaller ? a : b;
}

/// The result of an instruction of Kind::kCompute, from the values of rs1, rs2 and rs3.
template <class Arithmetic>
[[gnu::always_inline]] inline std::uint32_t compute(Op op, std::uint32_t a, std::uint32_t b,
                                                    std::uint32_t c, std::uint32_t imm,
                                                    Arithmetic& fp) {
  using enum Op;
  using Signed = std::numeric_limits<std::int32_t>;
  if (info(op).format == Format::kI || info(op).format == Format::kShift) b = imm;
  const auto sa = static_cast<std::int32_t>(a);
  const auto sb = static_cast<std::int32_t>(b);
  const float x = as_float(a);
  const float y = as_float(b);
  const float z = as_float(c);

  // clang-format off
  switch (op) {
    case kLui:               return imm;
    case kAdd:  case kAddi:  return a + b;
    case kSub:               return a - b;
    case kSlt:  case kSlti:  return sa < sb;
    case kSltu: case kSltiu: return a < b;
    case kXor:  case kXori:  return a ^ b;
    case kOr:   case kOri:   return a | b;
    case kAnd:  case kAndi:  return a & b;
    case kSll:  case kSlli:  return a << (b & 31);
    case kSrl:  case kSrli:  return a >> (b & 31);
    case kSra:  case kSrai:  return sa >> (b & 31);

    case kMul:    return a * b;
    case kMulh:   return (std::int64_t{sa} * sb) >> 32;
    case kMulhsu: return (std::int64_t{sa} * b) >> 32;
    case kMulhu:  return (std::uint64_t{a} * b) >> 32;
    case kDiv:    return b == 0 ? ~0U : sb == -1 ? -a : sa / sb;
    case kDivu:   return b == 0 ? ~0U : a / b;
    case kRem:    return b == 0 ? a : sb == -1 ? 0 : sa % sb;
    case kRemu:   return b == 0 ? a : a % b;

    case kFadd:    return fp.add(x, y);
    case kFsub:    return fp.subtract(x, y);
    case kFmul:    return fp.multiply(x, y);
    case kFdiv:    return fp.divide(x, y);
    case kFsqrt:   return fp.square_root(x);
    case kFmadd:   return fp.fused(x, y, z);
    case kFmsub:   return fp.fused(x, y, -z);
    case kFnmsub:  return fp.fused(-x, y, z);
    case kFnmadd:  return fp.fused(-x, y, -z);
    case kFcvtWS:  return fp.to_integer(x, Signed::min(), Signed::max());
    case kFcvtWuS: return fp.to_integer(x, 0, ~0U);
    case kFcvtSW:  return fp.from_integer(sa);
    case kFcvtSWu: return fp.from_integer(a);
    case kFsgnj:   return (a & ~kSignBit) | (b & kSignBit);
    case kFsgnjn:  return (a & ~kSignBit) | (~b & kSignBit);
    case kFsgnjx:  return a ^ (b & kSignBit);
    case kFclass:  return float_class(a);
    case kFmvXW: case kFmvWX: return a;
    case kFmin: case kFmax:
      fp.invalid_if(is_signalling(a) || is_signalling(b));
      return float_extreme(a, b, op == kFmin);
    case kFeq: fp.invalid_if(is_signalling(a) || is_signalling(b)); return x == y;
    case kFlt: fp.invalid_if(std::isunordered(x, y));               return x < y;
    case kFle: fp.invalid_if(std::isunordered(x, y));               return x <= y;

    case kTraxInvSqrt: return canonical(1.0F / std::sqrt(x));
    case kTraxMin:     return bits_of(x < y ? x : y);
    case kTraxMax:     return bits_of(x > y ? x : y);
    default:           return 0;
  }
  // clang-format on
}

}  // namespace traxlab::isa
