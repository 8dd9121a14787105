#include "compiler/backend/print/entry_printer.hpp"

#include <fmt/format.h>

#include "compiler/backend/print/routine_printer.hpp"
#include "compiler/backend/scalar/prune.hpp"

namespace traxlab::backend {
namespace {

using Texts = std::vector<std::string>;

class EntryPrinter {
 public:
  EntryPrinter(UnitPrinter& unit, Layout& layout, const EntryPoint& entry)
      : unit_(unit),
        dialect_(unit.dialect()),
        layout_(layout),
        entry_(entry),
        lines_(unit.has_line_directives()) {}

  std::string print(const Routine& routine, const std::vector<bool>& used_inputs) {
    lines_.set_location(routine.location);
    const Texts inputs = dialect_.is_shader ? open_shader_function() : open_cpp_function();
    const Texts results =
        print_results(unit_, lines_, routine, masked(inputs, used_inputs), "mdl_r");
    if (is_native(entry_.type)) {
      lines_.add(fmt::format("return {};", dialect_.vector(entry_.type, results)));
    } else {
      store_words(routine, results);
    }
    lines_.add("}");
    return lines_.text();
  }

 private:
  bool is_native(const ir::Type* type) const {
    return dialect_.is_shader && component_count(type) != 0;
  }

  /// Adds the scalars of a value that lies in the array from `word` on, and moves `word` past it.
  void read_words(const ir::Type* type, const std::string& array, int& word, Texts& scalars) {
    for (const Scalar scalar : layout_.value_types(type)) {
      scalars.push_back(
          from_words(scalar, [&](int i) { return fmt::format("{}[{}]", array, word + i); }));
      word += words_of(scalar);
    }
  }

  // Each of these returns the scalars of the inputs.

  Texts open_cpp_function() {
    lines_.add(fmt::format(
        "extern \"C\" void {}(void* mdl_result, const MdlState* state, const void* mdl_resources, "
        "const void* mdl_arguments, const void* mdl_inputs) {{",
        entry_.name));
    print_word_pointers(lines_, {"resources", "arguments", "inputs"});
    lines_.add("auto* result = static_cast<MdlWord*>(mdl_result);");
    Texts scalars;
    int word = 0;
    for (const ir::Type* type : entry_.inputs) read_words(type, "inputs", word, scalars);
    return scalars;
  }

  Texts open_shader_function() {
    Texts parameters = {std::string(dialect_.state_parameter)}, scalars;
    for (const ir::Type* type : entry_.inputs) {
      const std::string name = fmt::format("input{}", parameters.size());
      const int count = component_count(type);
      for (int i = 0; i < count; ++i) scalars.push_back(component(name, i, count));
      int words = 0;
      if (count == 0) read_words(type, name, words, scalars);
      if (count != 0) parameters.push_back(dialect_.type(type) + " " + name);
      if (words != 0) parameters.push_back(fmt::format("int {}[{}]", name, words));
    }
    if (!is_native(entry_.type)) {
      parameters.push_back(fmt::format("out int result[{}]", material::word_count(entry_.type)));
    }
    lines_.add(fmt::format("{} {}({}) {{",
                           is_native(entry_.type) ? dialect_.type(entry_.type) : "void",
                           entry_.name, fmt::join(parameters, ", ")));
    return scalars;
  }

  void store_words(const Routine& routine, const Texts& results) {
    int word = 0;
    for (std::size_t i = 0; i < results.size(); ++i) {
      for (const std::string& value : to_words(routine.results[i], results[i])) {
        lines_.add(fmt::format("result[{}] = {};", word++, value));
      }
    }
  }

  UnitPrinter& unit_;
  const Dialect& dialect_;
  Layout& layout_;
  const EntryPoint& entry_;
  Lines lines_;
};

}  // namespace

std::string print_entry(UnitPrinter& unit, Layout& layout, const EntryPoint& entry,
                        const Routine& routine, const std::vector<bool>& used_inputs) {
  return EntryPrinter(unit, layout, entry).print(routine, used_inputs);
}

}  // namespace traxlab::backend
