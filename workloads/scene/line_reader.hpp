// The words and numbers of a line-based text file: OBJ, MTL, .objl, .view and .light.
#pragma once

#include <charconv>
#include <filesystem>
#include <string>
#include <string_view>

#include "support/files.hpp"
#include "workloads/scene/geometry.hpp"
#include "workloads/scene/mesh.hpp"

namespace traxlab::scene {

/// Lines end in LF, CRLF or CR; a backslash joins two. '#' starts a comment. What the OBJ reader
/// calls millions of times is inline, and leans on the NUL that ends the text.
class LineReader {
 public:
  explicit LineReader(const std::filesystem::path& path, const SizeLimit& limit = {});
  LineReader(const LineReader&) = delete;
  LineReader& operator=(const LineReader&) = delete;

  const std::filesystem::path& path() const { return path_; }
  std::size_t size_bytes() const { return text_.size(); }
  std::size_t line() const { return line_; }

  /// Leaves what remains of this line, and stops at the next that is not blank or a comment.
  bool next_line() {
    if (!started_ || *at_ != '\n' || at_[1] <= '#') return find_next_line();
    ++at_;
    ++line_;
    return true;
  }

  /// Whether this line has another word.
  bool more() {
    if (*at_ == ' ') ++at_;
    if (*at_ > '#' && *at_ != '\\') return true;
    return *at_ != '\n' && skip_blanks();
  }

  /// The next word, or "" at the end of the line.
  std::string_view word() {
    const std::string_view next = peek();
    at_ += next.size();
    return next;
  }

  std::string_view peek() {
    if (!more()) return {};
    const char* end = at_;
    while (!ends_word(end)) ++end;
    return {at_, end};
  }

  /// The rest of the line, as a name that may hold spaces and, as in "Material #25", a '#'.
  std::string_view name();

  /// A finite number no larger than Mesh::kMaxCoordinate.
  float number() {
    more();
    float value = 0;
    const auto [stop, error] = std::from_chars(at_, end_, value);
    const bool before_blank = static_cast<unsigned char>(*stop) <= ' ';
    if (error != std::errc() || !before_blank || !(std::abs(value) <= Mesh::kMaxCoordinate)) {
      return unusual_number();
    }
    at_ = stop;
    return value;
  }

  Vec3 vector() { return {number(), number(), number()}; }

  /// For reading inside a word: a signed integer, if one is next, and a given character.
  bool take_integer(std::int64_t& value) {
    const bool negative = take('-');
    if (!negative) take('+');
    const char* const start = at_;
    std::uint64_t digits = 0;
    for (; *at_ >= '0' && *at_ <= '9'; ++at_) digits = digits * 10 + (*at_ - '0');
    if (at_ == start || at_ - start > kMaxDigits) return false;
    value = negative ? -static_cast<std::int64_t>(digits) : static_cast<std::int64_t>(digits);
    return true;
  }
  bool take(char wanted) {
    if (*at_ != wanted) return false;
    ++at_;
    return true;
  }
  bool at_word_end() const { return ends_word(at_); }

  /// The whole of the word that the reader is inside.
  std::string_view current_word() const;

  /// Throws an InputError that names the file and this line.
  [[noreturn]] void fail(const std::string& cause) const;

 private:
  static constexpr int kMaxDigits = 18;

  static bool is_line_end(char c) { return c == '\n' || c == '\r' || c == '\0'; }
  static bool ends_word(const char* at) {
    return static_cast<unsigned char>(*at) <= ' ' || *at == '#' ||
           (*at == '\\' && is_line_end(at[1]));
  }

  bool find_next_line();
  bool skip_blanks();
  void skip_line_end();
  float unusual_number();

  std::filesystem::path path_;
  std::string text_;
  const char* at_;
  const char* end_;
  std::size_t line_ = 1;
  bool started_ = false;
};

/// Text from a file, in quotes and cut to a length that suits a message.
std::string in_quotes(std::string_view text);

}  // namespace traxlab::scene
