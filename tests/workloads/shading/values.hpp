// The texturing functions of some materials, run on this computer.
#pragma once

#include <array>
#include <string>
#include <utility>
#include <vector>

#include "compiler/backend/native_code.hpp"
#include "compiler/backend/textures/texture_pack.hpp"
#include "workloads/scene/geometry.hpp"

namespace traxlab::test {

/// A point on a surface that faces +z, with u along +x.
struct ValuePoint {
  std::array<scene::Vec3, 4> spaces{};
  scene::Vec3 ray{0, 0, -1};
};

/// One link unit, so one run of clang.
class Values {
 public:
  using Wanted = std::pair<material::CompiledMaterial, std::string>;  ///< a material and a path

  explicit Values(const std::vector<Wanted>& wanted)
      : code_(link(wanted)), textures_(backend::pack_textures(unit_.resources(), false).words) {}

  /// A number is in x.
  scene::Vec3 at(std::size_t index, const ValuePoint& point = {}) const {
    const auto spaces = std::bit_cast<std::array<MdlFloat3, 4>>(point.spaces);
    const MdlFloat3 u[4] = {{1, 0, 0}}, v[4] = {{0, 1, 0}};
    const MdlFloat4 identity[] = {{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}};
    MdlState state{};
    state.normal = state.geom_normal = {0, 0, 1};
    state.position = spaces[0];
    state.direction = std::bit_cast<MdlFloat3>(point.ray);
    state.text_coords = spaces.data();
    state.tangent_u = u;
    state.tangent_v = v;
    state.world_to_object = state.object_to_world = identity;
    scene::Vec3 result;
    code_.function(unit_.entry_points()[index].name)(&result, &state, textures_.data(),
                                                     blocks_[index].data(), nullptr);
    return result;
  }

 private:
  backend::Code link(const std::vector<Wanted>& wanted) {
    for (const auto& [compiled, path] : wanted) {
      unit_.add(compiled, path);
      const material::ArgumentBlock block = compiled.argument_block(unit_.resources());
      blocks_.emplace_back(block.words().begin(), block.words().end());
    }
    return unit_.generate(backend::Language::kCpp);
  }

  static backend::CodeOptions four_spaces() {
    backend::CodeOptions options;
    options.texture_spaces = 4;
    return options;
  }

  backend::LinkUnit unit_{four_spaces()};
  std::vector<std::vector<std::uint32_t>> blocks_;
  backend::NativeCode code_;
  std::vector<std::uint32_t> textures_;
};

}  // namespace traxlab::test
