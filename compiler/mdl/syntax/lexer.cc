#include "compiler/mdl/syntax/lexer.hpp"

#include <unordered_map>
#include <unordered_set>

#include "compiler/mdl/limits.hpp"

namespace traxlab::mdl::syntax {
namespace {

bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool is_letter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_'; }
bool ends_line(char c) { return c == '\n' || c == '\r'; }

class Lexer {
 public:
  Lexer(const ir::SourceFile& file, Reporter& reporter, const Embedded* embedded)
      : file_(file),
        reporter_(reporter),
        embedded_(embedded),
        text_(embedded != nullptr ? embedded->text : file.text),
        next_(text_.c_str()),
        end_(next_ + text_.size()),
        line_start_(next_) {}

  std::vector<Token> run() {
    tokens_.reserve(text_.size() / 6);
    for (skip_space(); next_ < end_; skip_space()) read_token();
    add(TokenKind::kEnd, next_);
    return std::move(tokens_);
  }

 private:
  ir::Location location(const char* place) const {
    if (embedded_ != nullptr) return embedded_->places[place - text_.c_str()];
    return {&file_, line_, static_cast<std::uint32_t>(place - line_start_ + 1)};
  }

  void add(TokenKind kind, const char* start) {
    const std::string_view text(start, next_ - start);
    const bool coded = kind == TokenKind::kKeyword || kind == TokenKind::kPunctuator;
    const ir::Location at = location(start);
    tokens_.push_back({kind, at.line, at.column, coded ? code_of(text) : 0, text});
  }

  void skip_character() {
    const char c = *next_++;
    if (c == '\n' || (c == '\r' && *next_ != '\n')) {
      ++line_;
      line_start_ = next_;
    }
  }

  // The text ends in a zero, so one character past any other may be read.
  void skip_space() {
    while (next_ < end_) {
      if (*next_ == ' ' || (*next_ >= '\t' && *next_ <= '\r')) {
        skip_character();
      } else if (*next_ == '/' && next_[1] == '/') {
        while (next_ < end_ && !ends_line(*next_)) ++next_;
      } else if (*next_ == '/' && next_[1] == '*') {
        skip_block_comment();
      } else {
        return;
      }
    }
  }

  void skip_block_comment() {
    const ir::Location start = location(next_);
    int open = 0;
    do {
      if (next_ == end_) reporter_.fatal(start, "this comment is never closed (comments nest)");
      const bool opens = *next_ == '/' && next_[1] == '*';
      if (opens || (*next_ == '*' && next_[1] == '/')) {
        open += opens ? 1 : -1;
        next_ += 2;
      } else {
        skip_character();
      }
    } while (open > 0);
  }

  void read_token() {
    const char* start = next_;
    if (is_letter(*next_)) {
      read_word();
    } else if (is_digit(*next_) || (*next_ == '.' && is_digit(next_[1]))) {
      read_number();
    } else if (*next_ == '"' || *next_ == '\'') {
      read_quoted();
    } else if (const int length = punctuator_length(); length > 0) {
      next_ += length;
      add(TokenKind::kPunctuator, start);
    } else {
      skip_stray();
    }
  }

  void read_word() {
    const char* start = next_;
    while (is_letter(*next_) || is_digit(*next_)) ++next_;
    const std::string_view word(start, next_ - start);
    if (word.size() > kMaxNameLength) {
      reporter_.fatal(location(start),
                      fmt::format("a name has at most {} characters", kMaxNameLength));
    }
    add(keyword_since(word) != 0 ? TokenKind::kKeyword : TokenKind::kName, start);
  }

  /// Takes any letters that follow too; the parser judges the whole.
  void read_number() {
    const char* start = next_;
    const bool hexadecimal = *next_ == '0' && (next_[1] == 'x' || next_[1] == 'X');
    bool real = false;
    while (is_digit(*next_) || is_letter(*next_) || *next_ == '.') {
      const bool exponent = !hexadecimal && (*next_ == 'e' || *next_ == 'E');
      real = real || exponent || *next_ == '.';
      next_ += exponent && (next_[1] == '+' || next_[1] == '-') ? 2 : 1;
    }
    add(real ? TokenKind::kReal : TokenKind::kInteger, start);
  }

  void read_quoted() {
    const char* start = next_++;
    while (next_ < end_ && *next_ != *start && !ends_line(*next_)) {
      next_ += *next_ == '\\' && next_ + 1 < end_ && !ends_line(next_[1]) ? 2 : 1;
    }
    if (*next_ != *start) {
      reporter_.fatal(location(start), fmt::format("missing the closing {} on this line", *start));
    }
    ++next_;
    add(*start == '"' ? TokenKind::kString : TokenKind::kQuotedName, start);
  }

  int punctuator_length() const {
    const char first = *next_;
    int length = 1;
    switch (first) {
      case '(':
      case ')':
      case '{':
      case '}':
      case ']':
      case ',':
      case ';':
      case '?':
      case '~':
        return 1;
      case '[':
      case ':':
      case '.':
        return next_[1] == first ? 2 : 1;
      case '+':
      case '-':
      case '&':
      case '|':
        return next_[1] == first || next_[1] == '=' ? 2 : 1;
      case '<':
      case '>':
        while (next_[length] == first && length < (first == '<' ? 2 : 3)) ++length;
        [[fallthrough]];
      case '*':
      case '/':
      case '%':
      case '^':
      case '!':
      case '=':
        return length + (next_[length] == '=' ? 1 : 0);
      default:
        return 0;
    }
  }

  void skip_stray() {
    const ir::Location at = location(next_);
    const auto byte = static_cast<unsigned char>(*next_++);
    if (byte == '#') {
      reporter_.error(at, "unexpected '#': MDL has no preprocessor");
      while (next_ < end_ && !ends_line(*next_)) ++next_;
    } else if (byte >= 0x80) {
      reporter_.error(at, "a character outside ASCII may only be in a comment or between quotes");
      while ((*next_ & 0x80) != 0) ++next_;
    } else if (byte > ' ' && byte < 0x7f) {
      reporter_.error(at, "unexpected character '{}'", static_cast<char>(byte));
    } else {
      reporter_.error(at, "unexpected control character {:#04x}", byte);
    }
  }

  const ir::SourceFile& file_;
  Reporter& reporter_;
  const Embedded* embedded_;
  const std::string& text_;
  const char* next_;
  const char* end_;
  const char* line_start_;
  std::uint32_t line_ = 1;
  std::vector<Token> tokens_;
};

}  // namespace

std::vector<Token> tokenize(const ir::SourceFile& file, Reporter& reporter,
                            const Embedded* embedded) {
  return Lexer(file, reporter, embedded).run();
}

void forget_later_keywords(std::vector<Token>& tokens, ir::Version version) {
  for (Token& token : tokens) {
    if (token.kind == TokenKind::kKeyword && keyword_since(token.text) > version) {
      token.kind = TokenKind::kName;
      token.code = 0;
    }
  }
}

ir::Version keyword_since(std::string_view word) {
  // `auto`, `module` and `operator` were reserved before they had a meaning.
  static const std::unordered_map<std::string_view, ir::Version> keywords = {
      {"annotation", 100},
      {"auto", 100},
      {"break", 100},
      {"case", 100},
      {"cast", 105},
      {"const", 100},
      {"continue", 100},
      {"declarative", 109},
      {"default", 100},
      {"do", 100},
      {"else", 100},
      {"enum", 100},
      {"export", 100},
      {"false", 100},
      {"for", 100},
      {"if", 100},
      {"import", 100},
      {"in", 100},
      {"let", 100},
      {"mdl", 100},
      {"module", 100},
      {"operator", 100},
      {"return", 100},
      {"struct", 100},
      {"struct_category", 109},
      {"switch", 100},
      {"true", 100},
      {"typedef", 100},
      {"uniform", 100},
      {"using", 100},
      {"varying", 100},
      {"while", 100}};
  const auto found = keywords.find(word);
  return found == keywords.end() ? 0 : found->second;
}

bool is_reserved_for_future(std::string_view word) {
  static const std::unordered_set<std::string_view> words = {"catch",
                                                             "char",
                                                             "class",
                                                             "const_cast",
                                                             "delete",
                                                             "dynamic_cast",
                                                             "explicit",
                                                             "extern",
                                                             "external",
                                                             "foreach",
                                                             "friend",
                                                             "goto",
                                                             "graph",
                                                             "half",
                                                             "half2",
                                                             "half2x2",
                                                             "half2x3",
                                                             "half2x4",
                                                             "half3",
                                                             "half3x2",
                                                             "half3x3",
                                                             "half3x4",
                                                             "half4",
                                                             "half4x2",
                                                             "half4x3",
                                                             "half4x4",
                                                             "inline",
                                                             "inout",
                                                             "lambda",
                                                             "long",
                                                             "mutable",
                                                             "namespace",
                                                             "native",
                                                             "new",
                                                             "out",
                                                             "package",
                                                             "phenomenon",
                                                             "private",
                                                             "protected",
                                                             "public",
                                                             "reinterpret_cast",
                                                             "sampler",
                                                             "shader",
                                                             "short",
                                                             "signed",
                                                             "sizeof",
                                                             "static",
                                                             "static_cast",
                                                             "technique",
                                                             "template",
                                                             "this",
                                                             "throw",
                                                             "try",
                                                             "typeid",
                                                             "typename",
                                                             "union",
                                                             "unsigned",
                                                             "virtual",
                                                             "void",
                                                             "volatile",
                                                             "wchar_t"};
  return words.contains(word);
}

}  // namespace traxlab::mdl::syntax
