#include "compiler/backend/print/lines.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "compiler/backend/print/dialect.hpp"
#include "support/part_name.hpp"

namespace traxlab::backend {

/// So that the text grows no faster than the code.
constexpr std::size_t kDeepestIndent = 40;

void Lines::set_location(ir::Location location) {
  if (with_directives_ && location.file != nullptr && location.line != 0) wanted_ = location;
}

void Lines::add(std::string_view line) {
  if (wanted_.file != next_.file || wanted_.part != next_.part) {
    std::string file = std::filesystem::absolute(wanted_.file->path);
    if (wanted_.part != nullptr) file = with_part(file, *wanted_.part);
    text_ += fmt::format("#line {} {}\n", wanted_.line, string_literal(file));
  } else if (wanted_.file != nullptr && wanted_.line != next_.line) {
    text_ += fmt::format("#line {}\n", wanted_.line);
  }
  next_ = {wanted_.file, wanted_.line + 1, 0, wanted_.part};
  if (line.starts_with('}')) --depth_;
  text_.append(2 * std::min(depth_, kDeepestIndent), ' ').append(line) += '\n';
  if (line.ends_with('{')) ++depth_;
}

}  // namespace traxlab::backend
