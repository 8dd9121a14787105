#include "tests/compiler/backend/fixture.hpp"

namespace traxlab::test {
namespace {

using Lobes = Backend;

TEST_F(Lobes, ThoseWithLoopsTablesOrFilesAgreeOnEveryTarget) {
  folder_.write("a.ies", "TILT=NONE\n1 -1 1 3 2 1 2 0 0 0 1 1 9\n0 40 180\n0 90\n1 2 3 1 5 3\n");
  const std::array<std::uint32_t, 5> block = {0, 1, 2, 0x3D000000, 0x3E000000};
  folder_.write("a.mbsdf",
                "NVIDIA ARC MBSDF V1\nMBSDF_DATA=\n" +
                    std::string(reinterpret_cast<const char*>(block.data()), sizeof block));
  backend::LinkUnit unit = link_all(load(R"(
    using ::traxlab::lobes import *;
    using ::traxlab::lobes::point import *;
    Point at() {
      return point_of(state::normal(), state::normal(), math::normalize(state::position()), 1.5, false);
    }
    float3 xi() { return math::frac(state::position() * 7.0); }
    export Sample glass() {
      return simple_glossy_bsdf_sample(at(), xi(), 0.4, 0.7, color(0.9), color(1.0), float3(1.0),
                                       df::scatter_reflect_transmit);
    }
    export Sample hair() {
      return chiang_hair_bsdf_sample(at(), xi(), 0.1, color(0.5), float2(0.2), float2(0.3),
                                     float2(0.4), 0.05, color(0.3), 1.55);
    }
    export Sample fog() { return fog_vdf_sample(at(), xi(), 0.8); }
    export Sample lamp() {
      return measured_edf_sample(at(), xi(), light_profile("./a.ies"), 1.0, false, float3x3(1.0),
                                 float3(1.0));
    }
    export Sample paint() {
      return measured_bsdf_sample(at(), xi(), bsdf_measurement("./a.mbsdf"), 1.0, df::scatter_reflect);
    })"));
  Batch(unit, random_points(64)).expect_agreement("lobes");
}

}  // namespace
}  // namespace traxlab::test
