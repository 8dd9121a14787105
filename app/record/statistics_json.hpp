// The chip's counts, area and energy, as a record's JSON has them. Each `lay_out` serves for
// writing and for reading alike.
#pragma once

#include <array>
#include <map>

#include "app/record/json_fields.hpp"

namespace traxlab::app {

/// `span` is one of the record's.
void lay_out(JsonFields fields, const Record& record, Span& span);
void lay_out(JsonFields fields, const sim::Machine& machine, sim::ByPart& parts);

template <class Value>
void lay_out(JsonFields fields, std::map<std::string, Value>& map) {
  for (const std::string& name : fields.names()) map.try_emplace(name);
  for (auto& [name, value] : map) fields.stored(name, value);
}

template <std::size_t kSize>
void lay_out(JsonFields fields, std::array<std::uint64_t, kSize>& counts,
             const std::array<std::string_view, kSize>& names) {
  for (std::size_t i = 0; i < kSize; ++i) fields.stored(names[i], counts[i]);
}

}  // namespace traxlab::app
