// The parser's place among the tokens, its recovery from errors, and names and types.
#include "compiler/mdl/syntax/parser.hpp"

#include <algorithm>

#include "compiler/mdl/limits.hpp"
#include "compiler/mdl/syntax/literals.hpp"

namespace traxlab::mdl::syntax {

Parser::Nested::Nested(Parser& parser) : parser_(parser) {
  if (++parser.nesting_ > kMaxNesting) parser.refuse_nesting(parser.here());
}

Parser::Parser(const ir::SourceFile& file, bool in_library, Reporter& reporter,
               const Embedded* embedded)
    : file_(file),
      in_library_(in_library),
      reporter_(reporter),
      tokens_(tokenize(file, reporter, embedded)),
      token_(tokens_.data()) {}

Tree Parser::parse_module(const ir::SourceFile& file, bool in_library, Reporter& reporter,
                          const Embedded* embedded) {
  Parser parser(file, in_library, reporter, embedded);
  parser.version();
  while (!parser.at(TokenKind::kEnd)) {
    const Token* start = parser.token_;
    try {
      parser.top_level();
    } catch (const Failure&) {
      parser.skip_construct(start);
      if (parser.token_ == start) parser.take();
    }
  }
  return std::move(parser.tree_);
}

Tree Parser::parse_expression(const ir::SourceFile& file, Reporter& reporter) {
  Parser parser(file, false, reporter);
  parser.tree_.version = kNewestVersion;
  try {
    parser.tree_.expression = parser.assignment();
    if (!parser.at(TokenKind::kEnd)) parser.expected("the end of the expression");
  } catch (const Failure&) {
    throw Abandoned();
  }
  return std::move(parser.tree_);
}

const Token& Parser::peek(std::size_t ahead) const {
  return token_[std::min<std::size_t>(ahead, &tokens_.back() - token_)];
}

const Token& Parser::take() { return at(TokenKind::kEnd) ? *token_ : *token_++; }

bool Parser::accept(Spelling spelling) {
  if (!at(spelling)) return false;
  ++token_;
  return true;
}

void Parser::expect(Spelling spelling) {
  if (!accept(spelling)) expected(fmt::format("'{}'", spelling.text));
}

/// One that is missing at the end of a line or block is taken as read.
void Parser::expect_semicolon() {
  if (accept(";")) return;
  const bool starts_anew = at(TokenKind::kName) || at(TokenKind::kKeyword) || at(TokenKind::kEnd);
  if (!at("}") && !(starts_anew && token_->line > after_previous().line)) expected("';'");
  reporter_.error(after_previous(), "expected ';'");
}

ir::Location Parser::after_previous() const {
  if (token_ == tokens_.data()) return here();
  const Token& previous = token_[-1];
  return {&file_, previous.line,
          previous.column + static_cast<std::uint32_t>(previous.text.size())};
}

void Parser::expected(std::string_view what) {
  if (at(TokenKind::kEnd)) {
    reporter_.fatal(after_previous(), fmt::format("expected {}, but the text ends here", what));
  }
  reporter_.error(here(), "expected {}, but found {}'{:.40}'", what,
                  at(TokenKind::kKeyword) ? "the keyword " : "", token_->text);
  // A keyword of a later version reads as a name, and what follows it makes no sense.
  for (const Token* earlier = token_ - std::min<std::ptrdiff_t>(token_ - tokens_.data(), 2);
       earlier != token_; ++earlier) {
    if (const ir::Version since = keyword_since(earlier->text); since > tree_.version) {
      reporter_.note({&file_, earlier->line, earlier->column}, "'{}' is a keyword from MDL {}",
                     earlier->text, version_text(since));
    }
  }
  throw Failure();
}

void Parser::refuse_nesting(ir::Location at) {
  reporter_.fatal(at, fmt::format("this is nested more than {} levels deep", kMaxNesting));
}

void Parser::require(ir::Version since, std::string_view feature) {
  reporter_.require(here(), tree_.version, since, feature);
}

/// Goes to the end of the statement or declaration that began at `start` and failed here.
void Parser::skip_construct(const Token* start) {
  const Token* failed = token_;
  int braces = 0;
  int header_semicolons = start->code == code_of("for") ? 2 : 0;
  for (token_ = start; !at(TokenKind::kEnd) && !(at("}") && braces == 0);) {
    if (token_ > failed && at("export")) return;
    const Token& token = take();
    if (token.kind == TokenKind::kName) tree_.skipped_names.insert(token.text);
    braces += (token.code == code_of("{")) - (token.code == code_of("}"));
    if (braces > 0) header_semicolons = 0;
    if (token.code == code_of(";") && header_semicolons-- > 0) continue;
    const bool ends = token.code == code_of(";") || (token.code == code_of("}") && !at(";"));
    if (ends && braces == 0 && token_ > failed && !at("else") && !at("in")) return;
  }
  token_ = std::max(token_, failed);
}

Word Parser::word() {
  if (!at(TokenKind::kName)) expected("a name");
  const ir::Location location = here();
  return {take().text, location};
}

std::string Parser::path_part() {
  if (at(TokenKind::kName)) return std::string(take().text);
  if (!at(TokenKind::kQuotedName)) expected("the name of a module or package");
  require(108, "a name between single quotes");
  const ir::Location location = here();
  return quoted_text(take().text, location, reporter_);
}

Name Parser::name() {
  Name result;
  const ir::Location location = here();
  result.absolute = accept("::");
  while (peek(1).code == code_of("::")) {
    result.qualifier += (result.qualifier.empty() ? "" : "::") + path_part();
    take();
  }
  result.last = {word().text, location};
  return result;
}

ir::Frequency Parser::frequency() {
  if (accept("uniform")) return ir::Frequency::kUniform;
  return accept("varying") ? ir::Frequency::kVarying : ir::Frequency::kAuto;
}

// [uniform | varying] (auto | name ['[' [size | '<' name '>'] ']'])
const TypeName* Parser::type() {
  TypeName& result = tree_.all_types.emplace_back();
  result.frequency = frequency();
  if (at("auto")) {
    require(107, "'auto'");
    result.is_auto = true;
    result.name.last.location = here();
    take();
    return &result;
  }
  if (!at(TokenKind::kName) && !at(TokenKind::kQuotedName) && !at("::")) expected("a type");
  result.name = name();
  if (!accept("[")) return &result;
  result.is_array = true;
  if (accept("<")) {
    result.new_size = word();
    expect(">");
  } else if (!at("]")) {
    result.size = assignment();
  }
  expect("]");
  return &result;
}

// ['[[' name arguments {',' name arguments} [','] ']]']
Annotations Parser::annotations() {
  Annotations result;
  if (!accept("[[")) return result;
  while (!at("]")) {
    Name annotation = name();
    result.push_back({std::move(annotation), arguments()});
    if (!accept(",")) break;
  }
  if (!accept("]") || !accept("]")) expected("',' or ']]'");
  return result;
}

}  // namespace traxlab::mdl::syntax
