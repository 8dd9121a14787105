#pragma once

#include <string>
#include <string_view>

#include "compiler/ir/location.hpp"

namespace traxlab::backend {

/// Indented lines of code, each of which may say which line of MDL it came from.
class Lines {
 public:
  explicit Lines(bool with_directives) : with_directives_(with_directives) {}

  /// Of the lines that follow. An unknown place changes nothing.
  void set_location(ir::Location location);
  /// A line that ends in { indents those after it, up to one that starts with }.
  void add(std::string_view line);

  const std::string& text() const { return text_; }

 private:
  bool with_directives_;
  ir::Location wanted_;
  ir::Location next_;  // what the compiler would take the next line for
  std::size_t depth_ = 0;
  std::string text_;
};

/// The same source, whose `#line`s name plain files, as a debugger needs them.
std::string without_parts(std::string_view source);

}  // namespace traxlab::backend
