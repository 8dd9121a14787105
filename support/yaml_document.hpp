// Link traxlab::yaml.
#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>

#include "support/files.hpp"

namespace YAML {
class Node;
struct Mark;
}  // namespace YAML

namespace traxlab {

/// A machine takes a few KiB; a result record with a profile, which is also one, a few MiB.
inline constexpr SizeLimit kYamlFile = {"a machine, study, graph or bindings file", 16 << 20};

/// The one document in `text`, which came from `file`; an empty map if there is none. `kind`, such
/// as "machine", is for the InputError that names what is wrong.
YAML::Node parse_yaml_document(const std::filesystem::path& file, const std::string& text,
                               std::string_view kind);

/// From 1.
std::size_t line_of(const YAML::Mark& mark);

}  // namespace traxlab
