#include "tests/fuzz/mutate.hpp"

#include <fmt/core.h>

#include <cctype>
#include <cstring>
#include <random>

namespace traxlab::fuzz {
namespace {

bool is_digit_part(char c) { return std::isdigit(c & 255) != 0; }
bool is_name_part(char c) { return std::isalnum(c & 255) != 0 || c == '_' || c == '.'; }

class Picker {
 public:
  Picker(const std::string& text, std::size_t start, unsigned seed)
      : text_(text), start_(start), random_(seed) {}

  std::size_t below(std::size_t count) { return random_() % count; }
  auto one_of(const auto& choices) { return choices[below(std::size(choices))]; }

  /// The start and the length of a run of such characters.
  std::pair<std::size_t, std::size_t> run(const auto& is_inside) {
    std::size_t begin = start_ + below(text_.size() - start_);
    while (begin < text_.size() && !is_inside(text_[begin])) ++begin;
    std::size_t end = begin;
    while (begin > start_ && is_inside(text_[begin - 1])) --begin;
    while (end < text_.size() && is_inside(text_[end])) ++end;
    return {begin, end - begin};
  }

 private:
  const std::string& text_;
  std::size_t start_;
  std::mt19937 random_;
};

}  // namespace

std::string mutate_mdl(std::string text, unsigned seed) {
  constexpr const char* kTypes[] = {
      "int",      "float",         "bool",       "double",   "float3",  "int2",
      "bool3",    "color",         "float2x3",   "float3x3", "string",  "auto",
      "bsdf",     "material",      "texture_2d", "int[2]",   "float[]", "float[<n>]",
      "float[n]", "uniform float", "varying int"};
  constexpr const char* kOperators[] = {"+",  "-", "*",  "/",  "%", "<<", ">>>", "&",
                                        "==", "<", "&&", "||", "=", "+=", "*=",  ","};
  constexpr const char* kForms[] = {"{0}",
                                    "{1}",
                                    "{2}",
                                    "{1}()",
                                    "{1}({0})",
                                    "{2}({0})",
                                    "{0}({2})",
                                    "({0} {3} {2})",
                                    "({0} {3} {1}())",
                                    "({2} ? {0} : {2})",
                                    "(true ? {0} : {2}++)",
                                    "{0}[{2}]",
                                    "{0}.x",
                                    "{0}++",
                                    "--{0}",
                                    "!{0}",
                                    "cast<{1}>({0})",
                                    "{1}[]({0}, {2})",
                                    "(let {1} v = {2}; in {0})",
                                    "{0}, {2}"};
  const std::size_t start = text.find('\n') + 1;
  if (start >= text.size()) return text;
  Picker pick(text, start, seed);
  if (pick.below(8) == 0) {
    const auto in_statement = [](char c) { return c != ';' && c != '{' && c != '}'; };
    const auto [from, size] = pick.run(in_statement);
    return text.insert(pick.run(in_statement).first, text.substr(from, size) + ';');
  }
  const auto in_word = [](char c) { return is_name_part(c) || c == ':'; };
  const auto [at, size] = pick.run(in_word);
  const auto [other, other_size] = pick.run(in_word);
  const char* form = pick.below(3) == 0 ? kForms[1 + pick.below(2)] : pick.one_of(kForms);
  return text.replace(at, size,
                      fmt::format(fmt::runtime(form), text.substr(at, size), pick.one_of(kTypes),
                                  text.substr(other, other_size), pick.one_of(kOperators)));
}

std::string mutate_text(std::string text, unsigned seed) {
  constexpr const char* kNumbers[] = {
      "0",     "1",          "2",          "3",          "-1",         "255",
      "65536", "2147483647", "2147483648", "4294967295", "4294967296", "18446744073709551615",
      "1e12",  "-1e12",      "1e-30",      "1e-45",      "3e38",       "1e308",
      "1e-320"};
  constexpr const char* kForms[] = {
      "{1}", "{1}",  "{1}", "{1}",  "{0}.{1}",    "${1}",         "",       "null", "true",
      "nan", "\"\"", "[]",  "{{}}", "[{0}, {1}]", "{{{1}: {0}}}", "&a {0}", "*a"};
  if (text.empty()) return text;
  Picker pick(text, 0, seed);
  const std::size_t kind = pick.below(8);
  if (kind < 3) {
    const auto [at, size] = pick.run(is_digit_part);
    return text.replace(at, size, pick.one_of(kNumbers));
  }
  if (kind < 5) {
    const auto in_line = [](char c) { return c != '\n'; };
    const auto [at, size] = pick.run(in_line);
    if (kind == 3) return text.erase(at, size + 1);
    return text.insert(pick.run(in_line).first, text.substr(at, size) + '\n');
  }
  const auto [at, size] = pick.run(is_name_part);
  const auto [other, other_size] = pick.run(is_name_part);
  return text.replace(at, size,
                      fmt::format(fmt::runtime(pick.one_of(kForms)), text.substr(at, size),
                                  text.substr(other, other_size)));
}

std::string mutate_fields(std::string bytes, unsigned seed) {
  constexpr std::uint32_t kWords[] = {0,          1,          2,          3,          0x80,
                                      0xffff,     0x10000,    0x7f7fffff, 0x7f800000, 0x7fffffff,
                                      0x80000000, 0xfffffff0, 0xffffffff};
  if (bytes.size() < 4) return bytes;
  Picker pick(bytes, 0, seed);
  std::size_t at = pick.below(bytes.size() - 3);
  if (pick.below(2) == 0) at -= at % 4;
  const std::uint32_t word = pick.one_of(kWords);
  std::memcpy(&bytes[at], &word, pick.below(4) == 0 ? 2 : 4);
  return bytes;
}

}  // namespace traxlab::fuzz
