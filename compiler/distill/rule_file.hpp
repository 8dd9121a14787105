// The syntax of a .rules file, which docs/distilling-rules.md describes. Whatever is not a rule, an
// operator or a `use` is MDL, and is left for the MDL front end.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace traxlab::distill {

/// Text from a file, without its comments.
struct Passage {
  std::filesystem::path file;
  std::size_t line = 0;  ///< of its first character
  std::string text;

  [[noreturn]] void refuse(const std::string& cause) const;
};

/// A word or a number, or else a call: `tint(tint: c, base)`.
struct WrittenPattern {
  Passage operand;             ///< its name in the call around it, if it has one
  std::vector<Passage> words;  ///< several for `a | b (...)`
  bool is_call = false;
  std::vector<WrittenPattern> operands;
};

struct WrittenRule {
  Passage name;
  WrittenPattern pattern;
  Passage guard;  ///< empty if there is none
  Passage result;
};

struct WrittenOperator {
  Passage name;
  std::string result;
  std::string argument;
};

struct RuleText {
  std::vector<std::filesystem::path> files;
  std::vector<Passage> imports;
  /// MDL, with a file's after those of the files that it uses. An operator is a function here.
  std::vector<Passage> declarations;
  std::vector<WrittenOperator> operators;
  /// In the order that they are tried: a file's before those of the files read before it.
  std::vector<WrittenRule> rules;
};

/// The folder of traxlab's own rules, where `use` looks after the user's folder.
std::filesystem::path rules_directory();

/// Reads each file once, however often it is used. Throws InputError.
RuleText read_rule_files(const std::vector<std::filesystem::path>& files);

}  // namespace traxlab::distill
