#include "compiler/distill/rule_file.hpp"

#include <algorithm>
#include <cctype>

#include "support/data_directory.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/named_file.hpp"
#include "support/text.hpp"

namespace traxlab::distill {
namespace {

namespace fs = std::filesystem;

constexpr int kMaxPatternDepth = 32;
constexpr int kMaxUseDepth = 32;
constexpr SizeLimit kRuleFile = {"a rule file", 1 << 20};

bool is_word_character(char c) {
  return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_';
}

/// Just past the string that starts at `start`, or else the end of its line.
std::size_t end_of_string(std::string_view text, std::size_t start) {
  std::size_t i = start + 1;
  while (i < text.size() && text[i] != '"' && text[i] != '\n') i += text[i] == '\\' ? 2 : 1;
  return std::min(i + 1, text.size());
}

/// With line feeds alone, and with spaces where the comments were.
std::string without_comments(const fs::path& file, std::string_view source) {
  std::string text;
  for (std::size_t i = 0; i < source.size(); ++i) {
    if (source.substr(i, 2) != "\r\n") text += source[i] == '\r' ? '\n' : source[i];
  }
  for (std::size_t i = 0; i < text.size();) {
    const std::string_view pair = std::string_view(text).substr(i, 2);
    if (pair != "//" && pair != "/*") {
      i = text[i] == '"' ? end_of_string(text, i) : i + 1;
      continue;
    }
    const bool is_block = pair == "/*";
    const std::size_t close = text.find(is_block ? "*/" : "\n", i + 2);
    if (is_block && close == std::string::npos) {
      throw InputError(file, 1 + std::ranges::count(text.substr(0, i), '\n'),
                       "this comment is never closed");
    }
    const std::size_t end = is_block ? close + 2 : std::min(close, text.size());
    for (; i < end; ++i) text[i] = text[i] == '\n' ? '\n' : ' ';
  }
  return text;
}

class RuleScanner {
 public:
  RuleScanner(fs::path file, std::string text) : file_(std::move(file)), text_(std::move(text)) {}

  bool at_end() {
    skip_spaces();
    return place_ == text_.size();
  }

  bool accept(std::string_view token) {
    if (!is_at(token)) return false;
    take(place_ + token.size());
    return true;
  }

  bool is_at(std::string_view token) {
    skip_spaces();
    return rest().starts_with(token) &&
           !(is_word_character(token.back()) && is_word_character(text_[place_ + token.size()]));
  }

  void expect(std::string_view token, std::string_view purpose) {
    if (!accept(token)) refuse(fmt::format("expected '{}' {}", token, purpose));
  }

  /// A name, which may be qualified, or a number.
  Passage word(std::string_view what) {
    skip_spaces();
    std::size_t end = place_ + (text_[place_] == '-' && text_[place_ + 1] != '>' ? 1 : 0);
    while (is_word_character(text_[end]) || text_[end] == '.' || text_.compare(end, 2, "::") == 0) {
      end += text_[end] == ':' ? 2 : 1;
    }
    if (end == place_) refuse(fmt::format("expected {}", what));
    return take(end);
  }

  /// Up to `stop` outside brackets, which it then skips.
  Passage until(std::string_view stop, std::string_view what) {
    skip_spaces();
    const std::size_t end = find_outside_brackets(
        [&](std::size_t i) { return text_.compare(i, stop.size(), stop) == 0 || text_[i] == ';'; });
    if (text_.compare(end, stop.size(), stop) != 0) {
      refuse(fmt::format("{} does not end in '{}', or its brackets do not match", what, stop));
    }
    if (end == place_) refuse(fmt::format("expected {}", what));
    Passage passage = take(end);
    accept(stop);
    return passage;
  }

  /// One declaration of MDL.
  Passage declaration() {
    const std::size_t end = find_outside_brackets(
        [&](std::size_t i) { return text_[i] == ';' || (i > place_ && text_[i - 1] == '}'); });
    return take(text_[end] == ';' ? end + 1 : end);
  }

  WrittenPattern pattern(int depth = 0) {
    if (depth > kMaxPatternDepth) {
      refuse(fmt::format("a pattern nests at most {} deep", kMaxPatternDepth));
    }
    WrittenPattern found;
    do {
      found.words.push_back(word("a pattern"));
    } while (accept("|"));
    found.is_call = accept("(");
    if (!found.is_call && found.words.size() > 1) refuse("expected '(' after the alternatives");
    if (!found.is_call || accept(")")) return found;
    do {
      found.operands.push_back(operand(depth));
    } while (accept(","));
    expect(")", "or ',' in the pattern");
    return found;
  }

  [[noreturn]] void refuse(const std::string& cause) const {
    throw InputError(file_, line_, cause);
  }

 private:
  std::string_view rest() const { return std::string_view(text_).substr(place_); }

  void skip_spaces() { take(std::min(text_.find_first_not_of(" \t\n", place_), text_.size())); }

  Passage take(std::size_t end) {
    Passage passage = {file_, line_, text_.substr(place_, end - place_)};
    line_ += std::ranges::count(passage.text, '\n');
    place_ = end;
    return passage;
  }

  /// The end of the text if there is no such place.
  template <class Test>
  std::size_t find_outside_brackets(const Test& is_wanted) const {
    std::size_t i = place_;
    for (int depth = 0; i < text_.size() && !(depth == 0 && is_wanted(i));) {
      const char c = text_[i];
      depth += c == '(' || c == '{' || c == '[' ? 1 : c == ')' || c == '}' || c == ']' ? -1 : 0;
      i = c == '"' ? end_of_string(text_, i) : i + 1;
    }
    return i;
  }

  WrittenPattern operand(int depth) {
    WrittenPattern first = pattern(depth + 1);
    if (first.is_call || !accept(":")) return first;
    WrittenPattern named = pattern(depth + 1);
    named.operand = first.words.front();
    return named;
  }

  fs::path file_;
  std::string text_;
  std::size_t place_ = 0;
  std::size_t line_ = 1;
};

class RuleReader {
 public:
  void read(const fs::path& file, int depth) {
    const auto is_it = [&](const fs::path& known) {
      std::error_code missing;
      return fs::equivalent(known, file, missing);
    };
    if (std::ranges::any_of(found_.files, is_it)) return;
    const std::string source = read_text_file(file, kRuleFile);
    found_.files.push_back(file);

    RuleScanner scanner(file, without_comments(file, source));
    std::vector<WrittenRule> rules;
    while (!scanner.at_end()) {
      if (scanner.accept("rule")) {
        rules.push_back(read_rule(scanner));
      } else if (scanner.accept("operator")) {
        read_operator(scanner);
      } else if (scanner.accept("use")) {
        read_used(scanner.until(";", "the file's name"), depth);
      } else {
        const bool is_import = scanner.is_at("import") || scanner.is_at("using");
        (is_import ? found_.imports : found_.declarations).push_back(scanner.declaration());
      }
    }
    found_.rules.insert(found_.rules.begin(), rules.begin(), rules.end());
  }

  RuleText finish() { return std::move(found_); }

 private:
  static WrittenRule read_rule(RuleScanner& scanner) {
    WrittenRule rule;
    rule.name = scanner.word("the rule's name");
    scanner.expect(":", "after the rule's name");
    rule.pattern = scanner.pattern();
    if (scanner.accept("if")) {
      rule.guard = scanner.until("->", "the rule's condition");
    } else {
      scanner.expect("->", "after the pattern");
    }
    rule.result = scanner.until(";", "the rule's result");
    return rule;
  }

  void read_operator(RuleScanner& scanner) {
    WrittenOperator declared;
    declared.result = scanner.word("the type that the operator gives").text;
    declared.name = scanner.word("the operator's name");
    scanner.expect("(", "after the operator's name");
    declared.argument = scanner.word("the type that the operator takes").text;
    scanner.expect(")", "after the one type that an operator takes");
    scanner.expect(";", "after the operator");
    found_.declarations.push_back({declared.name.file, declared.name.line,
                                   fmt::format("{0} {1}({2} term) = {0}();", declared.result,
                                               declared.name.text, declared.argument)});
    found_.operators.push_back(std::move(declared));
  }

  void read_used(const Passage& quoted, int depth) {
    const std::string_view text = trim(quoted.text);
    if (text.size() < 3 || text.front() != '"' || text.back() != '"') {
      quoted.refuse("expected a file's name in double quotes");
    }
    if (depth >= kMaxUseDepth) quoted.refuse(fmt::format("uses nest over {} deep", kMaxUseDepth));
    const fs::path name = text.substr(1, text.size() - 2);
    for (const fs::path& file :
         {named_file(quoted.file.parent_path(), name.native()), rules_directory() / name}) {
      std::error_code unreadable;
      if (fs::is_regular_file(file, unreadable) && file != quoted.file)
        return read(file, depth + 1);
    }
    quoted.refuse(
        fmt::format("{} is neither beside this file nor in {}", text, rules_directory().string()));
  }

  RuleText found_;
};

}  // namespace

void Passage::refuse(const std::string& cause) const { throw InputError(file, line, cause); }

fs::path rules_directory() { return data_directory() / "compiler/distill/rules"; }

RuleText read_rule_files(const std::vector<fs::path>& files) {
  RuleReader reader;
  for (const fs::path& file : files) reader.read(file, 0);
  return reader.finish();
}

}  // namespace traxlab::distill
