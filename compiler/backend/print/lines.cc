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

std::string without_parts(std::string_view source) {
  const std::string quoted = string_literal(kPartMark), mark = quoted.substr(1, quoted.size() - 2);
  std::string plain;
  while (!source.empty()) {
    const std::string_view line =
        source.substr(0, std::min(source.find('\n'), source.size() - 1) + 1);
    source.remove_prefix(line.size());
    const std::size_t at = line.starts_with("#line ") ? line.rfind(mark) : line.npos;
    plain += line.substr(0, at);
    if (at != line.npos) plain += "\"\n";
  }
  return plain;
}

}  // namespace traxlab::backend
