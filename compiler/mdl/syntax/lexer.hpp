#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/ir/value.hpp"
#include "compiler/mdl/embedded.hpp"
#include "compiler/mdl/reporter.hpp"

namespace traxlab::mdl::syntax {

/// A keyword or a punctuator as one number, to compare and to switch on.
constexpr std::uint64_t code_of(std::string_view spelling) {
  std::uint64_t code = 0;
  for (const char c : spelling) code = code * 131 + static_cast<unsigned char>(c);
  return code;
}

/// A spelling whose code is worked out at compile time: `at("(")` compares two numbers.
struct Spelling {
  consteval Spelling(const char* spelling) : text(spelling), code(code_of(spelling)) {}

  const char* text;
  std::uint64_t code;
};

enum class TokenKind : std::uint8_t {
  kEnd,
  kName,  ///< the names of built-in types too
  kQuotedName,
  kInteger,
  kReal,
  kString,
  kKeyword,
  kPunctuator,
};

struct Token {
  TokenKind kind = TokenKind::kEnd;
  std::uint32_t line = 0;
  std::uint32_t column = 0;
  std::uint64_t code = 0;  ///< of a keyword or punctuator
  std::string_view text;
};

/// The last is kEnd. What is no token is reported and left out. The text is the file's,
/// unless it is `embedded` there.
std::vector<Token> tokenize(const ir::SourceFile& file, Reporter& reporter,
                            const Embedded* embedded = nullptr);

/// Makes names of the keywords that came after that version.
void forget_later_keywords(std::vector<Token>& tokens, ir::Version version);

/// The version that made the word a keyword, or 0 if it is not one.
ir::Version keyword_since(std::string_view word);

/// Whether the language keeps the word for later.
bool is_reserved_for_future(std::string_view word);

}  // namespace traxlab::mdl::syntax
