// A camera's `renderer: path`, against closed forms.
#include <numbers>
#include <numeric>

#include "support/files.hpp"
#include "tests/support/run_traxlab.hpp"
#include "tests/workloads/frame/rendered.hpp"

namespace traxlab::frame {
namespace {

const scene::Picture& traced(const std::string& pass) {
  static const Rendered rendered("paths.yaml");
  return rendered.of(pass);
}

double mean_traced(const std::string& pass) {
  const auto& rgb = traced(pass).rgb;
  return std::accumulate(rgb.begin(), rgb.end(), 0.0) / static_cast<double>(rgb.size());
}

float traced_error(const std::string& pass, Vec3 expected) {
  return largest_error(traced(pass), [&](int, int) { return expected; });
}

TEST(PathTracedField, ThatScattersAndRefractsVanishesInAFurnace) {
  EXPECT_NEAR(mean_traced("furnace"), 1, 0.01);
}

TEST(PathTracedField, ScattersAsAMeshOfItsShapeDoes) {
  EXPECT_GT(mean_traced("backlit_mesh"), 0.5);
  EXPECT_NEAR(mean_traced("backlit"), mean_traced("backlit_mesh"), 0.015);
}

TEST(PathTracedField, AbsorbsByBeersLawFromOutsideAndFromWithin) {
  EXPECT_LT(traced_error("through", {0.25F, 0.64F, 1}), 0.005);
  EXPECT_LT(traced_error("within", {0.5F, 0.8F, 1}), 0.005);
}

// One in 30,000 of the wall's own rays would find the panel.
TEST(PathTracedField, IsLitByDrawingPointsOfAGlowingMesh) {
  const double irradiance = 10000 * 0.1 * 0.1 / (10 * 10);
  EXPECT_LT(traced_error("lit", grey(0.5 * irradiance / std::numbers::pi)), 0.002);
}

TEST(PathTracedField, HasTheFramesLightsFogAndDepth) {
  EXPECT_LT(traced_error("foggy", grey(0.5 * std::exp(-0.1 * 5))), 0.001);
  EXPECT_LT(traced_error("foggy.depth", grey(5)), 0.003);
}

TEST(PathTracedField, HasTheSameBitsOnTheChipAndOnTheHost) {
  const test::ScratchFolder folder;
  const auto picture_with = [&](const std::string& options) {
    const ProcessResult result = test::run_traxlab(
        folder, test::words("render --show mixed --image it.exr" + options,
                            {std::filesystem::path(FRAME_TEST_FOLDER) / "paths.yaml"}));
    EXPECT_EQ(result.status.code, 0) << result.errors;
    return read_file(folder / "it.exr");
  };
  EXPECT_EQ(picture_with(""), picture_with(" --native"));
}

}  // namespace
}  // namespace traxlab::frame
