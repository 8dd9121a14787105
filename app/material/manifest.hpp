#pragma once

#include <string>
#include <vector>

#include "compiler/backend/link_unit.hpp"

namespace traxlab::app {

/// A material of a link unit.
struct LinkedMaterial {
  material::CompiledMaterial compiled;
  std::vector<backend::EntryPoint> functions = {};
  std::vector<backend::Distribution> distributions = {};
  /// Where its block starts among those of all the materials.
  std::size_t first_argument_word = 0;
  std::vector<std::uint32_t> arguments = {};
};

/// The JSON that tells a renderer what to call and what to load. docs/backends.md has its fields.
std::string manifest_text(const std::string& target, const std::vector<LinkedMaterial>& materials,
                          const material::ResourceTable& resources, const backend::Code& code);

}  // namespace traxlab::app
