// Runs every function of a link unit at a list of shading points, on any target.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "compiler/backend/link_unit.hpp"

namespace traxlab::test {

using Words = std::vector<std::uint32_t>;
using Float3 = std::array<float, 3>;

/// Object space is world space halved, and moved by (1, 2, 3). A function's inputs are the first
/// words of this.
struct ShadingPoint {
  Float3 position = {}, text_coords = {};
  Float3 normal = {0, 0, 1}, tangent_u = {1, 0, 0}, tangent_v = {0, 1, 0};
  Float3 position_dx = {}, position_dy = {}, text_coords_dx = {}, text_coords_dy = {};
  /// For distribution functions. The material's own medium is behind the surface, and air in front.
  Float3 k1 = {0, 0, 1}, k2 = {0, 0, 1}, xi = {}, ior1 = {1, 1, 1}, ior2 = {-1, 0, 0};
};

/// Seeded, with positions from -2 to 2 and footprints from under a texel to a tenth of a texture.
std::vector<ShadingPoint> random_points(std::size_t count);

class Batch {
 public:
  /// `arguments` is the one block that all the functions read.
  Batch(backend::LinkUnit& unit, const std::vector<ShadingPoint>& points,
        const Words& arguments = {});

  // Each gives, for each point, the result of each texturing function. Then, for each distribution
  // function, come the results in the records of evaluate, sample and pdf.
  Words run_natively() const;
  Words run_on_chip() const;
  Words run_on_mesa(backend::Language language) const;

  /// Expects TRaX to give the bits that x86-64 does, and GLSL and HLSL to come close. If
  /// TRAXLAB_GPU_JOBS names a folder, it leaves there what `gpu_check` needs to run the same.
  void expect_agreement(const std::string& name) const;

  /// Of one point's results, for agreement.hpp.
  const std::string& kinds() const { return kinds_; }

 private:
  std::string state_setup(bool is_cpp) const;
  std::string distribution_calls(backend::Language language, std::size_t first_word) const;
  std::string cpp_source() const;
  std::string shader_call(const backend::EntryPoint& entry, backend::Language language,
                          std::size_t first_word) const;
  std::string spirv(backend::Language language) const;
  Words results_in(const std::uint32_t* buffer) const;
  void save_for_gpu(const std::string& folder, const Words& expected) const;

  backend::LinkUnit& unit_;
  std::size_t point_count_;
  std::string kinds_;
  // One buffer holds the points, and then these.
  Words buffer_;
  std::size_t results_ = 0, arguments_ = 0, resources_ = 0, read_only_ = 0;
};

std::vector<float> as_floats(const Words& words);

}  // namespace traxlab::test
