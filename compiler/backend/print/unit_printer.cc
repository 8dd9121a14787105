#include "compiler/backend/print/unit_printer.hpp"

#include <fmt/format.h>

#include "compiler/backend/print/entry_printer.hpp"
#include "compiler/backend/print/record_printer.hpp"
#include "compiler/backend/print/routine_printer.hpp"
#include "support/data_directory.hpp"
#include "support/error.hpp"
#include "support/files.hpp"

namespace traxlab::backend {
namespace {

/// Of all the small tables together. On TRaX each thread has a copy, in its local store.
constexpr std::size_t kMostInlineWords = 2048;
constexpr std::size_t kWordsPerLine = 8;
constexpr const char* kWarningsOff =
    "\n#pragma clang diagnostic push\n#pragma clang diagnostic ignored \"-Weverything\"\n";
constexpr const char* kWarningsBack = "\n#pragma clang diagnostic pop\n";

std::string word_list(const Dialect& dialect, const Words& words) {
  std::string text;
  for (std::size_t i = 0; i < words.size(); ++i) {
    text += i == 0 ? "\n    " : i % kWordsPerLine == 0 ? ",\n    " : ", ";
    text += dialect.literal(Operand::of_int(words[i]));
  }
  return text;
}

}  // namespace

UnitPrinter::UnitPrinter(Program& program, Language language, std::string suffix)
    : program_(program),
      options_(program.options()),
      dialect_(Dialect::of(language)),
      code_{language, {}, {}},
      suffix_(std::move(suffix)) {}

const std::string& UnitPrinter::routine_name(const Routine& routine) {
  std::string& name = routine_names_[&routine];
  if (!name.empty()) return name;
  // Routines that differed only in dead code have become the same text, and so become one.
  const auto [known, is_new] = names_by_text_.try_emplace(
      {routine.keeps_name ? routine.name : "", print_routine(*this, routine)});
  if (is_new) {
    known->second =
        fmt::format("{}_{}{}", identifier_from(routine.name), names_by_text_.size(), suffix_);
    std::string text = known->first.second;
    functions_ += '\n' + text.replace(text.find(kRoutineName), 1, known->second);
  }
  return name = known->second;
}

std::string UnitPrinter::word(Opcode source, int table, const std::string& address) {
  if (source == Opcode::kTableWord) return table_word(table, address);
  const bool is_argument = source == Opcode::kArgumentWord;
  if (dialect_.is_shader) {
    declarations_.insert(
        fmt::format("int mdl_{}_word(int index);", is_argument ? "argument" : "resource"));
  }
  return fmt::format(fmt::runtime(is_argument ? dialect_.argument_word : dialect_.resource_word),
                     address);
}

std::string UnitPrinter::table_word(int table, const std::string& address) {
  const auto [format, is_new] = table_formats_.try_emplace(table);
  if (is_new) format->second = define_table(program_.tables()[table]);
  return fmt::format(fmt::runtime(format->second), address);
}

/// Returns the format that spells one of its words.
std::string UnitPrinter::define_table(const Words& words) {
  const bool is_inline =
      words.size() <= options_.max_inline_words && inline_words_ + words.size() <= kMostInlineWords;
  if (!is_inline && (dialect_.is_shader || options_.separate_read_only)) {
    return add_to_segment(words);
  }
  if (is_inline) inline_words_ += words.size();
  const std::string name = fmt::format("table_{}{}_words", table_formats_.size(), suffix_);
  tables_ += is_inline ? "\n" : "\nMDL_READ_ONLY ";
  tables_ +=
      fmt::format(fmt::runtime(dialect_.table), name, words.size(), word_list(dialect_, words));
  return name + "[{}]";
}

/// Likewise.
std::string UnitPrinter::add_to_segment(const Words& words) {
  const std::size_t first = code_.read_only.size();
  code_.read_only.insert(code_.read_only.end(), words.begin(), words.end());
  const int field = find_state_field("ro_data_segment");
  const bool is_zero = options_.state[field] == StateAccess::kZero;
  if (dialect_.is_shader) {
    declarations_.insert("int mdl_read_only_word(int index);");
    return fmt::format("mdl_read_only_word({} + {} + {{}})", is_zero ? "0" : state_field(field, ""),
                       first);
  }
  if (is_zero) {
    throw InputError("the code reads its tables through ro_data_segment, so that cannot be zero");
  }
  return fmt::format("static_cast<const MdlWord*>({})[{} + {{}}]", state_field(field, ""), first);
}

std::string UnitPrinter::field_type(const StateField& field) const {
  if (field.shape == StateField::Shape::kSegment && !dialect_.is_shader) return "const void*";
  if (field.shape == StateField::Shape::kCache && !dialect_.is_shader) return "MdlFloat4*";
  return dialect_.type(field.is_int ? Scalar::kInt : Scalar::kFloat, field.components);
}

std::string UnitPrinter::state_field(int field, const std::string& index) {
  const StateField& description = kStateFields[field];
  const std::string type = field_type(description);
  const auto subscript = [&](const auto& value) {
    return index.empty() ? "" : fmt::format("[{}]", value);
  };
  if (is_accessor(field)) {
    declarations_.insert(fmt::format("{}{} mdl_state_{}({}{});", dialect_.external, type,
                                     description.name, dialect_.state_parameter,
                                     index.empty() ? "" : ", int index"));
    return fmt::format("mdl_state_{}(state{}{})", description.name, index.empty() ? "" : ", ",
                       index);
  }
  if (options_.state[field] == StateAccess::kMember) {
    return fmt::format("{}{}{}", dialect_.state_member, description.name, subscript(index));
  }
  // Only the renderer knows whether a shader's input is a varying, a uniform or a global.
  if (!dialect_.is_shader) {
    declarations_.insert(fmt::format("{}{} mdl_{}{};", dialect_.external, type, description.name,
                                     subscript(options_.element_count(description))));
  }
  return fmt::format("mdl_{}{}", description.name, subscript(index));
}

std::string UnitPrinter::cached_word(std::size_t word) {
  const std::string cache =
      dialect_.is_shader ? "state.text_results" : state_field(find_state_field("text_results"), "");
  return component(fmt::format("{}[{}]", cache, word / 4), static_cast<int>(word % 4), 4);
}

std::string UnitPrinter::set_normal(const std::string& value) {
  const int field = find_state_field("normal");
  if (!is_accessor(field)) return fmt::format("{} = {};", state_field(field, ""), value);
  declarations_.insert(fmt::format(
      "{}void mdl_set_state_normal({} state, {} normal);", dialect_.external,
      dialect_.is_shader ? "inout MdlState" : "MdlState*", field_type(kStateFields[field])));
  return fmt::format("mdl_set_state_normal(state, {});", value);
}

std::string UnitPrinter::runtime_function(const Instruction& call) {
  const ir::Function& function = *call.external;
  std::string name = "mdl_" + function.name;
  std::string parameters(dialect_.runtime_parameters);
  for (const ir::Variable* parameter : function.parameters) {
    parameters += fmt::format(", {} {}", dialect_.type(parameter->type), parameter->name);
  }
  declarations_.insert(fmt::format("{}{} {}({});", dialect_.external,
                                   dialect_.type(function.result), name, parameters));
  return name;
}

void UnitPrinter::add_entry(const EntryPoint& entry, const Routine& routine,
                            const std::vector<bool>& used_inputs) {
  const std::string text = print_entry(*this, program_.layout(), entry, routine, used_inputs);
  returns_double_words_ |= text.find("mdl_low(") != std::string::npos;
  functions_ += '\n' + text;
}

void UnitPrinter::add_distribution_entry(const std::string& text) {
  uses_records_ = true;
  functions_ += '\n' + text;
}

std::string UnitPrinter::shader_state() const {
  std::string text = "\n#ifndef MDL_STATE\n#define MDL_STATE\nstruct MdlState {\n";
  for (std::size_t i = 0; i < kStateFields.size(); ++i) {
    const StateField& field = kStateFields[i];
    if (options_.state[i] != StateAccess::kMember) continue;
    if (field.shape == StateField::Shape::kCache) continue;
    if (field.is_derivative && !options_.derivatives) continue;
    const int count = options_.element_count(field);
    text += fmt::format("  {} {}{};\n", field_type(field), field.name,
                        count == 0 ? "" : fmt::format("[{}]", count));
  }
  if (const int count = options_.cached_float4s(); count != 0) {
    text += fmt::format("  {} text_results[{}];\n", dialect_.type(Scalar::kFloat, 4), count);
  }
  return text + "  int arguments;  // where the argument block starts\n};\n#endif\n";
}

Code UnitPrinter::finish() {
  std::string& source = code_.source;
  source = "// Generated by traxlab from MDL.\n";
  if (dialect_.is_shader && uses_doubles_) source += "#define MDL_DOUBLES\n";
  if (dialect_.is_shader && returns_double_words_) source += "#define MDL_DOUBLE_WORDS\n";
  for (const std::string_view prelude : dialect_.preludes) {
    source += '\n' + read_file(data_directory() / "compiler/backend/target" / prelude);
  }
  if (dialect_.is_shader) source += shader_state();
  if (dialect_.is_shader && uses_records_) source += shader_records(dialect_);
  if (!declarations_.empty()) {
    source += fmt::format("\n// The renderer defines these.\n{}\n", fmt::join(declarations_, "\n"));
  }
  source += tables_;
  for (const std::filesystem::path& file : options_.includes) {
    if (has_line_directives()) {
      source += "\n#line 1 " + string_literal(std::filesystem::absolute(file).native());
    }
    source += '\n' + read_text_file(file) + '\n';
  }
  // What clang would warn of, such as comparing a number with itself, is as the MDL has it.
  source += dialect_.is_shader ? functions_ : kWarningsOff + functions_ + kWarningsBack;
  return std::move(code_);
}

}  // namespace traxlab::backend
