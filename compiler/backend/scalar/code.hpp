// The form between the typed form and the printer: structured code on scalars alone.
//
// Vectors, matrices, structs and small arrays have been taken apart, so every target sees the same
// operations in the same order, and a component that nobody reads is dead code like any other.
#pragma once

#include <bit>
#include <compare>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "compiler/ir/function.hpp"

namespace traxlab::backend {

/// Enums, strings and resources are ints.
enum class Scalar : std::uint8_t { kBool, kInt, kFloat, kDouble };

inline bool is_real(Scalar type) { return type >= Scalar::kFloat; }
inline int words_of(Scalar type) { return type == Scalar::kDouble ? 2 : 1; }
/// What a scalar, vector, color or matrix is made of; int for the rest.
Scalar scalar_of(const ir::Type* type);

struct Operand {
  enum class Kind : std::uint8_t { kConstant, kRegister, kArgument, kCached };

  Kind kind = Kind::kConstant;
  Scalar type = Scalar::kInt;
  /// A constant's bits, a register's number, or a word's place in the argument block or in
  /// text_results, whose words are all floats.
  std::uint64_t bits = 0;

  static Operand zero(Scalar type) { return {Kind::kConstant, type, 0}; }
  static Operand of_bool(bool value) { return {Kind::kConstant, Scalar::kBool, value ? 1U : 0U}; }
  static Operand of_int(std::int64_t value) {
    return {Kind::kConstant, Scalar::kInt, static_cast<std::uint32_t>(value)};
  }
  static Operand of_real(Scalar type, double value);
  /// Of a bool, int, enum, float or double.
  static Operand of(const ir::Value& value);

  bool is_constant() const { return kind == Kind::kConstant; }
  bool is_register() const { return kind == Kind::kRegister; }
  bool is_zero() const { return is_constant() && bits == 0; }
  std::int32_t as_int() const { return static_cast<std::int32_t>(bits); }
  /// Of a constant.
  ir::Value value() const;

  auto operator<=>(const Operand&) const = default;
};

/// A value of any type, as its scalars in order.
using Flat = std::vector<Operand>;

struct Instruction;
struct Routine;
using Block = std::vector<Instruction>;

/// A register is written once, unless a kDeclare made it.
enum class Opcode : std::uint8_t {
  // These depend on their operands alone.
  kCompute,       ///< `op`; the floor of a float also takes its kFloorToInt
  kFloorToInt,    ///< int(floor(x)), which is one instruction on TRaX
  kRarely,        ///< a bool as it is, with the hint that it is seldom true
  kArgumentWord,  ///< from the argument block, at the sum of the operands
  kResourceWord,  ///< likewise from the built-in runtime's data
  kTableWord,     ///< likewise from constant table `index`
  kState,         ///< field `index` of the state; an operand picks its element
  kCall,          ///< of `routine`
  kCallRenderer,  ///< of `external`

  kDeclare,  ///< results[0] is a variable or an array
  kCopy,     ///< variable results[0] = operands[0]
  kRead,     ///< what variable operands[0] holds now
  kFill,     ///< every element of array results[0] = operands[0]
  kStore,    ///< results[0][operands[0]] = operands[1]
  kLoad,     ///< operands[0][operands[1]]

  kIf,      ///< operands[0] picks the first or the second block
  kLoop,    ///< repeats its block
  kSwitch,  ///< on operands[0]; every block ends in a jump
  kBreak,
  kContinue,
  kReturn,
};

struct Instruction {
  Opcode opcode = Opcode::kCompute;
  ir::Op op = ir::Op::kNegate;
  int index = 0;
  const Routine* routine = nullptr;
  const ir::Function* external = nullptr;
  Flat operands = {};
  Flat results = {};
  std::vector<std::shared_ptr<Block>> blocks = {};
  /// Of each block of a kSwitch. The default has none.
  std::vector<std::vector<std::int32_t>> labels = {};
  ir::Location location = {};

  bool is_pure() const { return opcode <= Opcode::kCallRenderer; }
};

struct Register {
  Scalar type = Scalar::kInt;
  int length = 0;         ///< of an array
  std::string name = {};  ///< of the MDL variable that holds it, if any
};

/// A function, specialized for what its callers know.
struct Routine {
  std::string name;
  ir::Location location;
  bool in_library = false;
  bool is_noinline = false;  ///< as ::anno::noinline asks
  bool is_always_inline = false;
  bool keeps_name = false;  ///< even if another has the same code
  std::vector<Register> registers;
  Flat parameters;
  std::vector<Scalar> results;
  /// For each result, the constant, argument word or parameter that it always is, if any.
  std::vector<std::optional<Operand>> known_results;
  /// For each result, the first that is always the same.
  std::vector<std::size_t> first_equal;
  Block body;
};

using Words = std::vector<std::uint32_t>;

/// The constant's one or two words.
void append_words(Operand constant, Words& words);

}  // namespace traxlab::backend
