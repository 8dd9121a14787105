// Rules that have been checked: each is well typed, and together they always end.
#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "compiler/distill/pattern.hpp"

namespace traxlab::distill {

/// A call of an operator in a rule's result, on one of the pattern's variables or a field of it.
struct Need {
  const ir::Function* operation = nullptr;
  int variable = 0;
  std::vector<int> fields = {};
};

struct Rule {
  Passage name;
  /// The operator that it defines. Null if it turns one distribution function into another.
  const ir::Function* operation = nullptr;
  CheckedPattern pattern;
  /// Functions of the pattern's variables. There need be no guard.
  const ir::Function* guard = nullptr;
  const ir::Function* result = nullptr;
  std::vector<Need> needs = {};
};

class RuleSet {
 public:
  /// The rules of later files are tried first. Throws an InputError with the file, line and cause.
  explicit RuleSet(const std::vector<std::filesystem::path>& files);

  /// In the order that they are tried.
  const std::vector<Rule>& rules() const { return rules_; }
  bool is_operator(const ir::Function& function) const;
  /// A function or operator of the files. Null if there is none.
  const ir::Function* find(std::string_view name) const;

  /// It holds the files' functions and types, and the rules' results.
  const std::shared_ptr<const ir::Module>& module() const { return module_; }
  /// With those that they use.
  const std::vector<std::filesystem::path>& files() const { return files_; }

 private:
  std::vector<Need> needs_of(const Rule& rule) const;
  void refuse_operators_in(const ir::Function& function, const Passage& place) const;

  std::shared_ptr<const ir::Module> module_;
  std::vector<std::filesystem::path> files_;
  std::vector<const ir::Function*> operators_;  // in the order of their declarations
  std::vector<Rule> rules_;
};

}  // namespace traxlab::distill
