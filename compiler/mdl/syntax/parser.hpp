// Recursive descent over the grammar of the specification's Appendix A. It needs no symbol table.
#pragma once

#include <vector>

#include "compiler/mdl/reporter.hpp"
#include "compiler/mdl/syntax/lexer.hpp"
#include "compiler/mdl/syntax/tree.hpp"

namespace traxlab::mdl::syntax {

class Parser {
 public:
  /// After a syntax error it goes on with the next statement or declaration.
  static Tree parse_module(const ir::SourceFile& file, bool in_library, Reporter& reporter,
                           const Embedded* embedded = nullptr);
  /// The whole file is one expression.
  static Tree parse_expression(const ir::SourceFile& file, Reporter& reporter);

 private:
  /// Unwinds to where parsing can go on.
  struct Failure {};
  /// Counts a level of recursion while it lives.
  class Nested {
   public:
    explicit Nested(Parser& parser);
    Nested(const Nested&) = delete;
    ~Nested() { --parser_.nesting_; }

   private:
    Parser& parser_;
  };

  Parser(const ir::SourceFile& file, bool in_library, Reporter& reporter,
         const Embedded* embedded = nullptr);

  // parser.cc
  const Token& peek(std::size_t ahead = 0) const;
  const Token& take();
  bool at(Spelling spelling) const { return token_->code == spelling.code; }
  bool at(TokenKind kind) const { return token_->kind == kind; }
  bool accept(Spelling spelling);
  void expect(Spelling spelling);
  void expect_semicolon();
  ir::Location here() const { return {&file_, token_->line, token_->column}; }
  ir::Location after_previous() const;
  [[noreturn]] void expected(std::string_view what);
  [[noreturn]] void refuse_nesting(ir::Location at);
  void require(ir::Version since, std::string_view feature);
  void skip_construct(const Token* start);
  Word word();
  std::string path_part();
  Name name();
  ir::Frequency frequency();
  const TypeName* type();
  Annotations annotations();

  // parse_declarations.cc
  void version();
  void top_level();
  ModulePath module_path(bool is_alias);
  void import_declaration();
  void using_declaration(bool exported);
  const Declaration* global_declaration();
  bool at_type_declaration() const;
  Declaration& type_declaration();
  Declaration& new_declaration(DeclarationKind kind);
  Declaration& variables(DeclarationKind kind);
  Declaration& struct_declaration();
  Declaration& enum_declaration();
  Declaration& function_declaration();
  Declaration& for_each_type();
  Declarator declarator(const TypeName* type, bool may_have_arguments = false);
  std::vector<Declarator> parameters();

  // parse_statements.cc
  Stmt& new_statement(StmtKind kind);
  const Stmt* block();
  const Stmt* recovering_statement();
  const Stmt* statement();
  const Stmt* simple_statement();
  bool at_variables() const;
  const Expr* parenthesized();
  const Stmt* for_statement();
  const Stmt* switch_statement();

  // parse_expressions.cc
  Expr& node(ExprKind kind, ir::Location location, const Expr* first = nullptr,
             const Expr* second = nullptr, const Expr* third = nullptr);
  void adopt(Expr& parent, const Expr* child);
  void adopt(Expr& parent, const std::vector<Argument>& children);
  const Expr* expression();
  const Expr* assignment();
  const Expr* binary(int least_precedence);
  const Expr* unary();
  const Expr* let();
  const Expr* postfix(const Expr* operand);
  const Expr* primary();
  const Expr* literal();
  const Expr* cast();
  const Expr* operator_call();
  std::vector<Argument> arguments();
  const Expr* with_arguments(Expr& call);

  const ir::SourceFile& file_;
  bool in_library_;
  Reporter& reporter_;
  std::vector<Token> tokens_;
  const Token* token_;
  int nesting_ = 0;
  Tree tree_;
};

}  // namespace traxlab::mdl::syntax
