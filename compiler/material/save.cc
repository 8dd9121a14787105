#include "compiler/material/save.hpp"

#include <fmt/format.h>

#include <map>

#include "compiler/material/compile.hpp"
#include "compiler/material/mdl_text.hpp"
#include "compiler/mdl/loader.hpp"
#include "support/error.hpp"

namespace traxlab::material {
namespace {

namespace fs = std::filesystem;

class InstanceWriter : MdlText {
 public:
  using MdlText::MdlText;

  SavedModule write(const Instance& instance, const std::string& name) {
    know_modules(instance.definition().owner());
    for (const std::optional<Argument>& given : instance.given()) {
      if (given) count_uses(*given);
    }
    std::vector<std::string> arguments;
    const ir::Function& function = instance.definition().function();
    for (std::size_t i = 0; i < instance.given().size(); ++i) {
      if (const std::optional<Argument>& given = instance.given()[i]) {
        arguments.push_back(function.parameters[i]->name + ": " + text_of(*given, 0));
      }
    }
    std::string body = call_text(name_of(function), arguments);
    if (!temporaries_.empty()) body = fmt::format("let {{\n{}}} in {}", temporaries_, body);
    const std::string type = name_of(instance.type());
    return {fmt::format("{}\nexport {} {}(*) = {};\n", header(), type, name, body), search_paths()};
  }

 private:
  struct Use {
    Argument argument;  // held, so that its identity is not reused
    std::vector<Argument> operands;
    int count = 0;
    std::string name = {};
  };

  using MdlText::name_of;
  using MdlText::text_of;

  void count_uses(const Argument& argument) {
    know_modules(argument.owner());
    if (argument.kind() == Argument::Kind::kValue) return;
    const auto [entry, is_new] = uses_.emplace(argument.identity(), Use{argument, {}});
    Use& use = entry->second;
    ++use.count;
    if (!is_new) return;
    const bool is_call = argument.kind() == Argument::Kind::kCall;
    if (is_call) know_modules(argument.call().definition().owner());
    use.operands = is_call ? argument.call().arguments() : argument.operands();
    for (const Argument& operand : use.operands) count_uses(operand);
  }

  std::string name_of(const ir::Function& function) {
    return prefix(function.module->name) + function.name;
  }

  std::string text_of(const Argument& argument, int nesting) {
    if (argument.kind() == Argument::Kind::kValue) return text_of(argument.value());
    Use& use = uses_.at(argument.identity());
    if (!use.name.empty()) return use.name;
    const bool is_named = use.count > 1 || nesting >= kMostNesting;
    std::vector<std::string> operands;
    for (const Argument& operand : use.operands) {
      operands.push_back(text_of(operand, is_named ? 1 : nesting + 1));
    }
    std::string text = argument.kind() == Argument::Kind::kCall
                           ? function_text(argument.call().definition().function(), operands)
                           : operator_text(argument, operands);
    if (!is_named) return text;
    use.name = fmt::format("shared_{}", ++temporary_count_);
    temporaries_ += fmt::format("  {} {} = {};\n", name_of(argument.type()), use.name, text);
    return use.name;
  }

  std::string function_text(const ir::Function& function, std::vector<std::string> operands) {
    for (std::size_t i = 0; i < operands.size(); ++i) {
      operands[i] = function.parameters[i]->name + ": " + operands[i];
    }
    return call_text(name_of(function), operands);
  }

  std::string operator_text(const Argument& argument, const std::vector<std::string>& texts) {
    std::vector<Operand> operands;
    for (const Argument& operand : argument.operands()) {
      const Argument* inner = &operand;
      while (scales_matrix(argument.op(), argument.type()) &&
             inner->kind() == Argument::Kind::kOperation && inner->op() == ir::Op::kSplat) {
        inner = inner->operands().data();
      }
      operands.push_back({inner->type(),
                          inner == &operand ? texts[operands.size()] : text_of(*inner, 0),
                          inner->kind() == Argument::Kind::kValue ? &inner->value() : nullptr});
    }
    return operation_text(argument.op(), argument.type(), operands);
  }

  std::map<const void*, Use> uses_;
  std::string temporaries_;
  int temporary_count_ = 0;
};

}  // namespace

Digest hash_as_loaded(const SavedModule& saved, const std::string& name, const fs::path& file) {
  try {
    const mdl::ModulePtr module = mdl::Loader(saved.search_paths).load_source(file, saved.text);
    return compile(Instance(find_definition(module, name))).hash();
  } catch (const InputError& error) {
    throw InputError(file, fmt::format("saved there, it would not load: {}", error.what()));
  }
}

SavedModule save_as_mdl(const Instance& instance, const std::string& name, const fs::path& file,
                        const std::vector<fs::path>& search_paths) {
  check_material_name(name);
  const Digest hash = compile(instance).hash();
  SavedModule saved = InstanceWriter(file, search_paths).write(instance, name);
  if (hash_as_loaded(saved, name, file) != hash) {
    throw InputError(file, "saved there, it would find other modules or resources than it has now");
  }
  return saved;
}

}  // namespace traxlab::material
