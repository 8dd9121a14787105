// How code says which named part a profile should charge it to: `#line 7 "wood.yaml?part=grain"`.
// Only the debug information changes, so marked code takes the same cycles as unmarked.
#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <utility>

namespace traxlab {

inline constexpr std::string_view kPartMark = "?part=";
/// Stands for a slash, which a compiler would take for a folder's.
inline constexpr char kSlashInPart = '\x1f';

inline std::string with_part(const std::string& file, std::string part) {
  std::ranges::replace(part, '/', kSlashInPart);
  return file + std::string(kPartMark) + part;
}

/// The file and the part, which is empty if there is none.
inline std::pair<std::string, std::string> split_part(const std::string& name) {
  const std::size_t mark = name.find(kPartMark, name.rfind('/') + 1);
  if (mark == std::string::npos) return {name, ""};
  std::string part = name.substr(mark + kPartMark.size());
  std::ranges::replace(part, kSlashInPart, '/');
  return {name.substr(0, mark), part};
}

}  // namespace traxlab
