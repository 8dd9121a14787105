#include "compiler/backend/print/routine_printer.hpp"

#include <fmt/format.h>

namespace traxlab::backend {
namespace {

/// A longer expression gets a variable of its own.
constexpr std::size_t kLongestFoldedText = 72;

class RoutinePrinter {
 public:
  RoutinePrinter(UnitPrinter& unit, const Routine& routine)
      : unit_(unit),
        dialect_(unit.dialect()),
        routine_(routine),
        lines_(unit.has_line_directives()),
        uses_(routine.registers.size()),
        texts_(routine.registers.size()) {
    count_uses(routine.body);
  }

  std::string print();

 private:
  using Texts = std::vector<std::string>;

  struct Use {
    int count = 0;
    const Block* block = nullptr;  // of the last
    const Instruction* user = nullptr;
  };

  void count_uses(const Block& block);
  std::string text(Operand operand);
  Texts texts(const Flat& operands);
  std::string fresh_name(const std::string& hint);
  const std::string& name(Operand variable);
  std::string variable_type(Scalar type) const;
  bool can_fold(const Instruction& instruction, const Block& block) const;

  void print(const Block& block);
  void print_statement(const Instruction& instruction, const Texts& operands);
  void print_value(const Instruction& instruction, const Block& block, const Texts& operands);
  std::string expression(const Instruction& instruction, const Texts& operands);
  void print_state(const Instruction& instruction, const Texts& operands);
  void print_runtime_call(const Instruction& instruction, const Texts& operands);
  void take_apart(const Flat& results, std::string value, bool is_call);
  void print_if(const Instruction& instruction, const std::string& condition);
  void print_switch(const Instruction& instruction, const std::string& selector);

  template <class... Arguments>
  void line(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
    lines_.add(fmt::format(format, std::forward<Arguments>(arguments)...));
  }

  UnitPrinter& unit_;
  const Dialect& dialect_;
  const Routine& routine_;
  Lines lines_;
  std::vector<Use> uses_;
  Texts texts_;  // each register's name, or the expression that stands in for it
  int name_count_ = 0;
};

void RoutinePrinter::count_uses(const Block& block) {
  for (const Instruction& instruction : block) {
    for (const Operand& operand : instruction.operands) {
      if (!operand.is_register()) continue;
      uses_[operand.bits] = {uses_[operand.bits].count + 1, &block, &instruction};
    }
    for (const auto& inner : instruction.blocks) count_uses(*inner);
  }
}

std::string RoutinePrinter::text(Operand operand) {
  unit_.note_type(operand.type);
  if (operand.is_constant()) return dialect_.literal(operand);
  if (operand.is_register()) return texts_[operand.bits];
  if (operand.kind == Operand::Kind::kCached) {
    std::string word = unit_.cached_word(operand.bits);
    if (operand.type == Scalar::kFloat) return word;
    return operand.type == Scalar::kBool ? "(" + word + " != 0.0f)" : "int(" + word + ")";
  }
  return from_words(operand.type, [&](int word) {
    return unit_.word(Opcode::kArgumentWord, 0, std::to_string(operand.bits + word));
  });
}

RoutinePrinter::Texts RoutinePrinter::texts(const Flat& operands) {
  Texts all;
  for (const Operand& operand : operands) all.push_back(text(operand));
  return all;
}

/// No keyword or function of any dialect starts with v and a number.
std::string RoutinePrinter::fresh_name(const std::string& hint) {
  return fmt::format("v{}{}", name_count_++, hint.empty() ? "" : "_" + identifier_from(hint));
}

const std::string& RoutinePrinter::name(Operand variable) {
  std::string& known = texts_[variable.bits];
  if (known.empty()) known = fresh_name(routine_.registers[variable.bits].name);
  return known;
}

std::string RoutinePrinter::variable_type(Scalar type) const {
  return std::string(is_real(type) ? dialect_.exact : "") + dialect_.type(type);
}

/// Whether its expression can be written where its result is used.
bool RoutinePrinter::can_fold(const Instruction& instruction, const Block& block) const {
  const Use& use = uses_[instruction.results[0].bits];
  if (!instruction.is_pure() || instruction.results.size() != 1) return false;
  if (use.count != 1 || use.block != &block) return false;
  const Instruction& user = *use.user;
  if (user.opcode == Opcode::kFill || user.opcode == Opcode::kState) return false;
  // `precise` covers only the arithmetic that leads to a variable.
  const bool stays_exact = !is_real(instruction.results[0].type) ||
                           (user.opcode == Opcode::kCompute && is_real(user.results[0].type));
  return (stays_exact || dialect_.exact.empty()) &&
         user.location.file == instruction.location.file &&
         user.location.line == instruction.location.line &&
         user.location.part == instruction.location.part;
}

std::string RoutinePrinter::print() {
  Texts parameters = {std::string(dialect_.context_parameters)};
  for (const Operand& parameter : routine_.parameters) {
    parameters.push_back(dialect_.type(parameter.type) + " " + name(parameter));
  }
  for (std::size_t i = 1; i < routine_.results.size(); ++i) {
    parameters.push_back(fmt::format(fmt::runtime(dialect_.output_parameter),
                                     dialect_.type(routine_.results[i]), fmt::format("out{}", i)));
  }
  lines_.set_location(routine_.location);
  const std::string_view attribute = routine_.is_noinline        ? dialect_.noinline
                                     : routine_.is_always_inline ? dialect_.always_inline
                                                                 : "";
  line("{}{}{} {}({}) {{", attribute, dialect_.internal, dialect_.type(routine_.results[0]),
       kRoutineName, fmt::join(parameters, ", "));
  print(routine_.body);
  // It cannot be reached, but a shader compiler may not see that.
  if (routine_.body.empty() || routine_.body.back().opcode != Opcode::kReturn) {
    line("return {};", text(Operand::zero(routine_.results[0])));
  }
  lines_.add("}");
  return lines_.text();
}

void RoutinePrinter::print(const Block& block) {
  for (const Instruction& instruction : block) {
    lines_.set_location(instruction.location);
    const Texts operands = texts(instruction.operands);
    if (instruction.opcode == Opcode::kState) {
      print_state(instruction, operands);
    } else if (instruction.opcode == Opcode::kCallRenderer) {
      print_runtime_call(instruction, operands);
    } else if (instruction.is_pure() || instruction.opcode == Opcode::kRead ||
               instruction.opcode == Opcode::kLoad) {
      print_value(instruction, block, operands);
    } else {
      print_statement(instruction, operands);
    }
  }
}

void RoutinePrinter::print_value(const Instruction& instruction, const Block& block,
                                 const Texts& operands) {
  const Operand result = instruction.results[0];
  std::string value = expression(instruction, operands);
  // clang heeds a hint only where it stands in the condition itself.
  if (instruction.opcode == Opcode::kRarely ||
      (value.size() <= kLongestFoldedText && can_fold(instruction, block))) {
    texts_[result.bits] = std::move(value);
  } else {
    line("{} {} = {};", variable_type(result.type), name(result), value);
  }
}

std::string RoutinePrinter::expression(const Instruction& instruction, const Texts& operands) {
  switch (instruction.opcode) {
    case Opcode::kCompute:
      return dialect_.operation(instruction, operands);
    case Opcode::kFloorToInt:
      return fmt::format("mdl_floor_to_int({})", operands[0]);
    case Opcode::kRarely:
      return fmt::format(fmt::runtime(dialect_.rarely), operands[0]);
    case Opcode::kRead:
      return operands[0];
    case Opcode::kLoad:
      return fmt::format("{}[{}]", operands[0], operands[1]);
    case Opcode::kCall: {
      Texts results = {""};
      for (const Operand& result : std::span(instruction.results).subspan(1)) {
        results.push_back(name(result));
      }
      return print_call(unit_, lines_, *instruction.routine, operands, results);
    }
    default:
      return from_words(instruction.results[0].type, [&](int word) {
        return unit_.word(instruction.opcode, instruction.index,
                          fmt::format("{}{}", fmt::join(operands, " + "), word == 0 ? "" : " + 1"));
      });
  }
}

void RoutinePrinter::take_apart(const Flat& results, std::string value, bool is_call) {
  const int count = static_cast<int>(results.size());
  if (is_call) {
    const std::string variable = fresh_name("");
    line("{} {} = {};", dialect_.type(results[0].type, count), variable, value);
    value = variable;
  }
  for (int i = 0; i < count; ++i) texts_[results[i].bits] = component(value, i, count);
}

void RoutinePrinter::print_state(const Instruction& instruction, const Texts& operands) {
  take_apart(instruction.results,
             unit_.state_field(instruction.index, operands.empty() ? "" : operands[0]),
             unit_.is_accessor(instruction.index));
}

void RoutinePrinter::print_runtime_call(const Instruction& instruction, const Texts& operands) {
  Texts arguments = {std::string(dialect_.runtime_context)};
  std::span<const std::string> rest = operands;
  for (const ir::Variable* parameter : instruction.external->parameters) {
    const std::size_t count = component_count(parameter->type);
    arguments.push_back(dialect_.vector(parameter->type, rest.first(count)));
    rest = rest.subspan(count);
  }
  take_apart(instruction.results,
             fmt::format("{}({})", unit_.runtime_function(instruction), fmt::join(arguments, ", ")),
             true);
}

void RoutinePrinter::print_statement(const Instruction& instruction, const Texts& operands) {
  const Operand target = instruction.results.empty() ? Operand() : instruction.results[0];
  const int length = target.is_register() ? routine_.registers[target.bits].length : 0;
  switch (instruction.opcode) {
    case Opcode::kDeclare:
      return length == 0 ? line("{} {};", dialect_.type(target.type), name(target))
                         : line("{} {}[{}];", dialect_.type(target.type), name(target), length);
    case Opcode::kCopy:
      return line("{} = {};", name(target), operands[0]);
    case Opcode::kFill:
      return line("for (int {0} = 0; {0} < {1}; ++{0}) {2}[{0}] = {3};", fresh_name(""), length,
                  name(target), operands[0]);
    case Opcode::kStore:
      return line("{}[{}] = {};", name(target), operands[0], operands[1]);
    case Opcode::kIf:
      return print_if(instruction, operands[0]);
    case Opcode::kLoop:
      lines_.add("for (;;) {");
      print(*instruction.blocks[0]);
      lines_.set_location(instruction.location);
      return lines_.add("}");
    case Opcode::kSwitch:
      return print_switch(instruction, operands[0]);
    case Opcode::kReturn:
      for (std::size_t i = 1; i < operands.size(); ++i) line("out{} = {};", i, operands[i]);
      return line("return {};", operands[0]);
    default:
      return lines_.add(instruction.opcode == Opcode::kBreak ? "break;" : "continue;");
  }
}

void RoutinePrinter::print_if(const Instruction& instruction, const std::string& condition) {
  const Block &first = *instruction.blocks[0], &second = *instruction.blocks[1];
  // Extra brackets around == draw a warning from clang.
  const bool is_bracketed = condition.starts_with('(');
  if (first.empty()) {
    line("if (!{}) {{", condition);
  } else {
    line("if {} {{", is_bracketed ? condition : "(" + condition + ")");
    print(first);
    if (!second.empty()) lines_.add("} else {");
  }
  print(second);
  lines_.add("}");
}

void RoutinePrinter::print_switch(const Instruction& instruction, const std::string& selector) {
  line("switch ({}) {{", selector);
  for (std::size_t i = 0; i < instruction.blocks.size(); ++i) {
    std::string labels = instruction.labels[i].empty() ? "default: " : "";
    for (const std::int32_t label : instruction.labels[i]) {
      labels += fmt::format("case {}: ", text(Operand::of_int(label)));
    }
    const Block& block = *instruction.blocks[i];
    lines_.add(labels + "{");
    print(block);
    if (block.empty() || block.back().opcode < Opcode::kBreak) lines_.add("break;");
    lines_.add("}");
  }
  lines_.add("}");
}

}  // namespace

std::string print_routine(UnitPrinter& unit, const Routine& routine) {
  return RoutinePrinter(unit, routine).print();
}

std::string print_call(UnitPrinter& unit, Lines& lines, const Routine& routine,
                       std::vector<std::string> arguments,
                       const std::vector<std::string>& results) {
  const Dialect& dialect = unit.dialect();
  arguments.emplace(arguments.begin(), dialect.context);
  for (std::size_t i = 1; i < results.size(); ++i) {
    lines.add(fmt::format("{} {};", dialect.type(routine.results[i]), results[i]));
    arguments.push_back(results[i]);
  }
  return fmt::format("{}({})", unit.routine_name(routine), fmt::join(arguments, ", "));
}

std::vector<std::string> print_results(UnitPrinter& unit, Lines& lines, const Routine& routine,
                                       const std::vector<std::string>& arguments,
                                       std::string_view stem) {
  std::vector<std::string> results;
  for (std::size_t i = 0; i < routine.results.size(); ++i) {
    results.push_back(fmt::format("{}{}", stem, i));
  }
  const std::string call = print_call(unit, lines, routine, arguments, results);
  lines.add(fmt::format("{} {} = {};", unit.dialect().type(routine.results[0]), results[0], call));
  return results;
}

void print_word_pointers(Lines& lines, std::initializer_list<const char*> names) {
  for (const char* name : names) {
    lines.add(fmt::format("const auto* {0} = static_cast<const MdlWord*>(mdl_{0});", name));
  }
}

}  // namespace traxlab::backend
