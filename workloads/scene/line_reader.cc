#include "workloads/scene/line_reader.hpp"

#include <utility>

#include "support/error.hpp"
#include "support/text.hpp"

namespace traxlab::scene {

LineReader::LineReader(const std::filesystem::path& path, const SizeLimit& limit)
    : path_(path),
      text_(read_text_file(path, limit)),
      at_(text_.data()),
      end_(at_ + text_.size()) {}

void LineReader::skip_line_end() {
  if (at_ == end_) return;
  at_ += at_[0] == '\r' && at_[1] == '\n' ? 2 : 1;
  ++line_;
}

bool LineReader::skip_blanks() {
  while (!is_line_end(*at_) && *at_ != '#') {
    if (!ends_word(at_)) return true;
    if (*at_++ == '\\') skip_line_end();
  }
  return false;
}

bool LineReader::find_next_line() {
  if (!std::exchange(started_, true) && more()) return true;
  do {
    while (!word().empty()) continue;  // by words, so that a joined line is left whole
    while (!is_line_end(*at_)) ++at_;
    if (at_ == end_) return false;
    skip_line_end();
  } while (!more());
  return true;
}

std::string_view LineReader::name() {
  more();
  const char* const start = at_;
  const auto at_comment = [&] { return *at_ == '#' && ends_word(at_ - 1) && ends_word(at_ + 1); };
  while (!is_line_end(*at_) && !at_comment()) ++at_;
  return trim({start, at_});
}

std::string_view LineReader::current_word() const {
  const char* start = at_;
  const char* end = at_;
  while (start != text_.data() && !ends_word(start - 1)) --start;
  while (!ends_word(end)) ++end;
  return {start, end};
}

float LineReader::unusual_number() {
  const std::string_view text = word();
  if (text.empty()) fail("the line ends where a number should be");
  // Old Microsoft libraries print NaN as -1.#IND, which is not -1 and a comment.
  if (text.ends_with('.') && *at_ == '#') {
    fail(fmt::format("{} is not a finite number", in_quotes(std::string(text).append(name()))));
  }
  // A double takes a leading '+' here, and numbers too small for a float.
  const std::optional<double> value = parse_number<double>(text);
  if (!value) {
    const bool has_comma = text.find(',') != std::string_view::npos;
    fail(fmt::format("{} is not a finite number{}", in_quotes(text),
                     has_comma ? "; use a decimal point, and spaces between numbers" : ""));
  }
  if (std::abs(*value) > Mesh::kMaxCoordinate) {
    fail(fmt::format("{} is beyond the limit of {:g}", in_quotes(text), Mesh::kMaxCoordinate));
  }
  return static_cast<float>(*value);
}

void LineReader::fail(const std::string& cause) const { throw InputError(path_, line_, cause); }

std::string in_quotes(std::string_view text) {
  constexpr std::size_t kLongest = 200;
  return fmt::format("'{}{}'", text.substr(0, kLongest), text.size() > kLongest ? "..." : "");
}

}  // namespace traxlab::scene
