#include "compiler/backend/print/dialect.hpp"

#include <fmt/format.h>

#include <cmath>
#include <limits>

namespace traxlab::backend {
namespace {

using ir::Op;

constexpr std::size_t kLongestNamePart = 96;

bool is_letter_or_digit(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9');
}

std::string int_literal(std::int32_t value) {
  if (value == std::numeric_limits<std::int32_t>::min()) return "(-2147483647 - 1)";
  return value < 0 ? fmt::format("({})", value) : std::to_string(value);
}

/// Nothing for a number that a shader compiler might not read back exactly.
template <class Real>
std::optional<std::string> real_literal(Real value, std::string_view suffix) {
  if (!std::isnormal(value) && (value != 0 || std::signbit(value))) return std::nullopt;
  std::string text = fmt::format("{}", value);
  if (text.find_first_of(".e") == std::string::npos) text += ".0";
  text += suffix;
  return value < 0 ? "(" + text + ")" : text;
}

const char* helper_for(Op op) {
  switch (op) {
    case Op::kSqrt:
      return "mdl_sqrt";
    case Op::kRsqrt:
      return "mdl_rsqrt";
    case Op::kFloor:
      return "mdl_floor";
    case Op::kAbs:
      return "mdl_abs";
    case Op::kMin:
      return "mdl_min";
    case Op::kMax:
      return "mdl_max";
    case Op::kFloatToBits:
      return "mdl_bits";
    case Op::kBitsToFloat:
      return "mdl_float";
    default:
      return nullptr;
  }
}

}  // namespace

const Dialect& Dialect::of(Language language) {
  static const Dialect kCpp = {
      .is_shader = false,
      .preludes = {"mdl_types.h", "prelude.hpp"},
      .vectors = {"MdlBool", "MdlInt", "MdlFloat", "MdlDouble"},
      .unsigned_int = "unsigned",
      .double_suffix = "",
      .exact = "",
      .output_parameter = "{}& {}",
      .vector_value = "{}{{{}}}",
      .table = "static const int {}[{}] = {{{}}};\n",
      .internal = "static ",
      .noinline = "__attribute__((noinline)) ",
      .always_inline = "__attribute__((always_inline)) ",
      .rarely = "bool(__builtin_expect({}, false))",
      .external = "extern \"C\" ",
      .state_parameter = "const MdlState* state",
      .state_member = "state->",
      .context_parameters =
          "const MdlState* __restrict state, const MdlWord* __restrict resources, "
          "const MdlWord* __restrict arguments",
      .context = "state, resources, arguments",
      .runtime_parameters = "const MdlState* state, const void* resources",
      .runtime_context = "state, resources",
      .argument_word = "arguments[{}]",
      .resource_word = "(*(resources + {}))"};
  static const Dialect kGlsl = {.preludes = {"prelude.glsl", "prelude.shader"},
                                .vectors = {"bvec", "ivec", "vec", "dvec"},
                                .double_suffix = "LF",
                                .table = "const int {0}[{1}] = int[{1}]({2});\n"};
  static const Dialect kHlsl = {.preludes = {"prelude.hlsl", "prelude.shader"},
                                .vectors = {"bool", "int", "float", "double"},
                                .double_suffix = "L",
                                .table = "static const int {}[{}] = {{{}}};\n"};
  return language == Language::kCpp ? kCpp : language == Language::kGlsl ? kGlsl : kHlsl;
}

std::string Dialect::type(Scalar scalar, int size) const {
  constexpr std::array kScalars = {"bool", "int", "float", "double"};
  const auto index = static_cast<std::size_t>(scalar);
  return size == 1 ? kScalars[index] : fmt::format("{}{}", vectors[index], size);
}

std::string Dialect::type(const ir::Type* type) const {
  return this->type(scalar_of(type), component_count(type));
}

std::string Dialect::literal(Operand constant) const {
  std::optional<std::string> text;
  switch (constant.type) {
    case Scalar::kBool:
      return constant.is_zero() ? "false" : "true";
    case Scalar::kInt:
      return int_literal(constant.as_int());
    case Scalar::kFloat:
      text = real_literal(constant.value().as_float(), "f");
      break;
    case Scalar::kDouble:
      text = real_literal(constant.value().as_double(), double_suffix);
  }
  return text ? *text : from_words(constant.type, [&](int word) {
    return int_literal(static_cast<std::int32_t>(constant.bits >> (32 * word)));
  });
}

std::string Dialect::operation(const Instruction& instruction,
                               const std::vector<std::string>& texts) const {
  const Op op = instruction.op;
  const Scalar from = instruction.operands[0].type, to = instruction.results[0].type;
  if (const char* helper = helper_for(op)) {
    return fmt::format("{}({})", helper, fmt::join(texts, ", "));
  }
  if (op == Op::kSelect) return fmt::format("({} ? {} : {})", texts[0], texts[1], texts[2]);
  if (op == Op::kConvert) {
    if (to == Scalar::kBool) {
      return fmt::format("({} != {})", texts[0], literal(Operand::zero(from)));
    }
    return fmt::format("{}({})", to == Scalar::kInt && is_real(from) ? "mdl_int" : type(to),
                       texts[0]);
  }
  if (to == Scalar::kInt) {
    if (std::string text = integer_operation(instruction, texts); !text.empty()) return text;
  }
  return texts.size() == 1 ? fmt::format("({}{})", ir::spelling(op), texts[0])
                           : fmt::format("({} {} {})", texts[0], ir::spelling(op), texts[1]);
}

/// Empty where the language's own operator is defined for every input, and does what TRaX does.
std::string Dialect::integer_operation(const Instruction& instruction,
                                       const std::vector<std::string>& texts) const {
  const Operand right = instruction.operands.back();
  const std::string &a = texts.front(), &b = texts.back();
  const std::string count = right.is_constant() ? std::to_string(right.bits & 31) : b + " & 31";
  const std::string_view sign = ir::spelling(instruction.op);
  switch (instruction.op) {
    case Op::kNegate:
      return is_shader ? "" : fmt::format("int(0U - {})", a);
    case Op::kAdd:
    case Op::kSubtract:
    case Op::kMultiply:
      return is_shader ? "" : fmt::format("int(unsigned({}) {} {})", a, sign, b);
    case Op::kDivide:
      return fmt::format("mdl_divide({}, {})", a, b);
    case Op::kRemainder:
      return fmt::format("mdl_remainder({}, {})", a, b);
    case Op::kShiftRight:
      return fmt::format("({} >> ({}))", a, count);
    case Op::kShiftLeft:
    case Op::kShiftRightUnsigned:
      return fmt::format("int({}({}) {} ({}))", unsigned_int, a, sign.substr(0, 2), count);
    default:
      return "";
  }
}

std::string Dialect::vector(const ir::Type* type, std::span<const std::string> components) const {
  if (components.size() == 1) return components[0];
  return fmt::format(fmt::runtime(vector_value), this->type(type),
                     fmt::to_string(fmt::join(components, ", ")));
}

int component_count(const ir::Type* type) {
  if (type->is(ir::TypeKind::kVector) || type->is(ir::TypeKind::kColor)) return type->size;
  return type->is_compound() ? 0 : 1;
}

std::string component(const std::string& name, int index, int count) {
  return count == 1 ? name : fmt::format("{}.{}", name, "xyzw"[index]);
}

std::string from_words(Scalar type, const std::function<std::string(int)>& word) {
  if (type == Scalar::kBool) return fmt::format("({} != 0)", word(0));
  if (type == Scalar::kFloat) return fmt::format("mdl_float({})", word(0));
  return type == Scalar::kInt ? word(0) : fmt::format("mdl_double({}, {})", word(0), word(1));
}

std::vector<std::string> to_words(Scalar type, const std::string& value) {
  if (type == Scalar::kDouble) return {"mdl_low(" + value + ")", "mdl_high(" + value + ")"};
  if (type == Scalar::kInt) return {value};
  return {(type == Scalar::kFloat ? "mdl_bits(" : "int(") + value + ")"};
}

std::string identifier_from(std::string_view text) {
  std::string name;
  for (const char c : text.substr(0, kLongestNamePart)) {
    if (is_letter_or_digit(c)) {
      name += c;
    } else if (!name.empty() && name.back() != '_') {
      name += '_';
    }
  }
  if (name.ends_with('_')) name.pop_back();
  // GLSL keeps gl_ for itself, and the preludes have mdl_.
  const std::string start = name + "_";
  const bool is_taken = start.starts_with("gl_") || start.starts_with("mdl_");
  return name.empty() || name[0] <= '9' || is_taken ? "f" + name : name;
}

std::string string_literal(std::string_view text) {
  std::string literal = "\"";
  for (const char c : text) {
    if (is_letter_or_digit(c) || std::string_view("/._- ").find(c) != std::string_view::npos) {
      literal += c;
    } else {
      literal += fmt::format("\\{:03o}", static_cast<unsigned char>(c));
    }
  }
  return literal + '"';
}

}  // namespace traxlab::backend
