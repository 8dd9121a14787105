// Environment maps: the chip's look-up and sampling, and the maps that are filtered from them.
#include <gtest/gtest.h>

#include <boost/math/special_functions/gamma.hpp>
#include <numbers>

#include "support/data_directory.hpp"
#include "tests/support/dice.hpp"
#include "tests/support/run_traxlab.hpp"
#include "tests/workloads/gltf_file.hpp"
#include "workloads/shading/environment_maps.hpp"

namespace traxlab::shading {
namespace {

using scene::Vec3;
using test::IsNear;

constexpr double kSphere = 4 * std::numbers::pi;

struct Probe {
  Vec3 direction, radiance;
  float pdf, mean_radiance, unused;
};

std::vector<Probe> probe(const std::vector<std::uint32_t>& map, const std::vector<Vec3>& numbers,
                         const std::string& options) {
  const test::ScratchFolder folder;
  folder.write("map", test::bytes_of(map));
  folder.write("numbers", test::bytes_of(numbers));
  const ProcessResult run = test::run_traxlab(
      folder,
      test::words(
          fmt::format("run --data map=map --data numbers=numbers --image p.exr --size 768x{} {}",
                      (numbers.size() + 255) / 256, options),
          {data_directory() / "tests/workloads/shading/environment_probe.cc", "-I",
           data_directory() / "workloads/programs"}));
  EXPECT_TRUE(run.status.ok()) << run.errors;
  std::vector<Probe> probes(numbers.size());
  std::memcpy(static_cast<void*>(probes.data()), scene::read_image(folder / "p.exr").rgb.data(),
              probes.size() * sizeof(Probe));
  return probes;
}

std::vector<Vec3> random_pairs(std::size_t count) {
  test::Dice dice(1);
  const auto next = [&] { return static_cast<float>(dice.bits() >> 8) * 0x1p-24F; };
  std::vector<Vec3> pairs = {{0, 0}, {1 - 0x1p-24F, 1 - 0x1p-24F}};
  while (pairs.size() < count) pairs.push_back({next(), next()});
  return pairs;
}

/// Fibonacci's lattice, which gives each direction the same solid angle.
std::vector<Vec3> even_directions(int count) {
  std::vector<Vec3> directions;
  for (int i = 0; i < count; ++i) {
    const double y = (2 * i + 1.) / count - 1, ring = std::sqrt(1 - y * y);
    const double angle = 2 * std::numbers::pi * std::numbers::phi * i;
    directions.push_back({static_cast<float>(ring * std::cos(angle)), static_cast<float>(y),
                          static_cast<float>(ring * std::sin(angle))});
  }
  return directions;
}

template <class Radiance>
Environment environment_of(std::uint32_t height, const Radiance& radiance) {
  Environment map{2 * height, height, {}};
  for (std::uint32_t i = 0; i < 2 * height * height; ++i) {
    map.texels.push_back(radiance(map.direction(i % map.width, i / map.width)));
  }
  return map;
}

/// A sky, a black ground, and a sun of one texel at the seam.
Environment sunny() {
  Environment map = environment_of(12, [](Vec3 d) {
    return Vec3{1, 2, 3} * std::max(d.y + d.x / 2, 0.F);
  });
  map.texels[8 * map.width] = {300, 200, 100};
  return map;
}

TEST(Environment, LooksUpAndTurnsAsDocumented) {
  const Environment map = environment_of(64, [](Vec3 d) { return d + Vec3{1, 1, 1}; });
  EXPECT_THAT(unit(map.direction(63, 31) + map.direction(64, 32)), IsNear(1, 0, 0));
  EXPECT_THAT(unit(map.direction(95, 31) + map.direction(96, 32)), IsNear(0, 0, 1));
  // A quarter turn carries what was at +x to -z.
  for (const Probe& at : probe(pack_environment(map, {2, -270}), even_directions(512),
                               "--native --param directions=1")) {
    const Vec3 d = at.direction;
    EXPECT_LT(length(at.radiance - Vec3{1 - d.z, 1 + d.y, 1 + d.x} * 2), 3e-3);
    EXPECT_NEAR(at.mean_radiance, 2, 1e-3);
  }
}

TEST(Environment, SamplesAsItsPdfSaysByChiSquare) {
  constexpr int kSamples = 60'000, kPoints = 400'000, kBands = 10, kSectors = 14;
  const auto cell_of = [](Vec3 d) {
    const double turn = std::atan2(d.z, d.x) / (2 * std::numbers::pi) + 0.5;
    return std::min(static_cast<int>((d.y + 1) / 2 * kBands), kBands - 1) * kSectors +
           static_cast<int>(turn * kSectors) % kSectors;
  };
  const std::vector<std::uint32_t> words = pack_environment(sunny(), {1, 33});
  std::vector<double> excess(kBands * kSectors), expected(excess.size());
  double total = 0, light = 0, sampled_light = 0;
  for (const Probe& at : probe(words, even_directions(kPoints), "--native --param directions=1")) {
    ASSERT_TRUE(at.pdf > 0 || at.radiance == Vec3{});
    total += at.pdf * kSphere / kPoints;
    light += at.radiance.x * kSphere / kPoints;
    expected[cell_of(at.direction)] += at.pdf * kSphere / kPoints * kSamples;
  }
  for (const Probe& at : probe(words, random_pairs(kSamples), "--native")) {
    ASSERT_NEAR(length(at.direction), 1, 1e-5);
    ASSERT_GT(at.pdf, 0);
    sampled_light += at.radiance.x / at.pdf / kSamples;
    ++excess[cell_of(at.direction)];
  }
  EXPECT_NEAR(total, 1, 3e-3);
  EXPECT_NEAR(sampled_light / light, 1, 0.02);
  double statistic = 0, cells = 0;
  for (std::size_t i = 0; i < expected.size(); ++i) {
    if (expected[i] < 5) continue;
    statistic += std::pow(excess[i] - expected[i], 2) / expected[i];
    ++cells;
  }
  EXPECT_GT(cells, 60);
  EXPECT_GT(boost::math::gamma_q((cells - 1) / 2, statistic / 2), 0.001)
      << statistic << " in " << cells;
}

TEST(Environment, GivesTheChipTheHostsBits) {
  const std::vector<std::uint32_t> words = pack_environment(sunny());
  EXPECT_EQ(test::bytes_of(probe(words, random_pairs(256), "--quiet")),
            test::bytes_of(probe(words, random_pairs(256), "--native")));
}

TEST(Environment, ABlackMapHasNoDensityAndNoNaN) {
  for (const Probe& at : probe(pack_environment({1, 1, {{}}}), random_pairs(256), "--native")) {
    EXPECT_NEAR(length(at.direction), 1, 1e-5);
    EXPECT_EQ(at.pdf, 0);
  }
}

TEST(Environment, ReadsHdrAndExrWithTheBottomRowFirst) {
  const test::ScratchFolder folder;
  const auto hdr = folder.write(
      "a.hdr", "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 2 +X 1\n\x80\x40\x20\x83\x80\x80\x80\x80");
  EXPECT_THAT(read_environment(hdr).texels,
              testing::ElementsAre(IsNear(.5, .5, .5), IsNear(4, 2, 1)));
  scene::write_image(folder / "a.exr", {1, 2, {-1, 2, 3, 1e6, 5, 6}});
  EXPECT_THAT(read_environment(folder / "a.exr").texels,
              testing::ElementsAre(IsNear(0, 2, 3), IsNear(1e6, 5, 6)));
  scene::write_image(folder / "a.exr", {1, 2, {0, NAN, 0, 0, 0, 0}});
  EXPECT_THAT([&] { read_environment(folder / "a.exr"); },
              test::RefusesWith("column 0 of row 1 is infinite or a NaN"));
}

TEST(Environment, RefusesAnHdrThatIsCutShort) {
  const test::ScratchFolder folder;
  const std::string header = "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 2 +X 8\n";
  const std::string row = std::string("\2\2\0\10", 4) + "\x88\x80\x88\x40\x86\x20\2  \x88\x83";
  for (const std::string& rows : {row + row, std::string(64, '\x81')}) {
    EXPECT_EQ(read_environment(folder.write("a.hdr", header + rows)).texels.size(), 16);
    for (std::size_t size = 0; size < rows.size(); ++size) {
      const auto file = folder.write("a.hdr", header + rows.substr(0, size));
      EXPECT_THAT([&] { read_environment(file); }, test::RefusesWith("cut short")) << size;
    }
  }
}

// A cosine to the power n scales the linear part of the light by (n + 1) / (n + 2).
TEST(EnvironmentMaps, BlurALinearSkyAsItsClosedFormSays) {
  const Environment sky = environment_of(90, [](Vec3 d) { return d + Vec3{1, 1, 1}; });
  const EnvironmentMaps maps = make_environment_maps(sky, 16, {.scale = 1, .rotation_degrees = 90});
  const Environment square{16, 16, {}};
  for (std::size_t i = 0; i < maps.blurs.texels.size(); ++i) {
    const auto exponent = static_cast<float>(1 << 2 * (i % 96 / 16));
    const Vec3 d = square.direction(i % 16, i / 96) * ((exponent + 1) / (exponent + 2));
    EXPECT_LT(length(maps.blurs.texels[i] - Vec3{1 - d.z, 1 + d.y, 1 + d.x}), 2e-3) << i;
  }
}

/// The largest error of every 101st texel, over the mean irradiance, against a sum over every
/// texel.
double irradiance_error(const Environment& source) {
  const Environment map = make_environment_maps(source, 16).irradiance;
  std::vector<std::pair<Vec3, double>> beams;
  for (std::size_t i = 0; i < source.texels.size(); ++i) {
    const Vec3 d = source.direction(i % source.width, i / source.width);
    beams.emplace_back(
        d, source.texels[i].x * std::hypot(d.x, d.z) * kSphere / 2 / std::ssize(source.texels));
  }
  double worst = 0, mean = 0;
  for (const auto& beam : beams) mean += beam.second / 4;
  for (std::size_t i = 0; i < map.texels.size(); i += 101) {
    const Vec3 normal = map.direction(i % map.width, i / map.width);
    double sum = 0;
    for (const auto& [d, power] : beams) sum += power * std::max(dot(d, normal), 0.F);
    worst = std::max(worst, std::abs(map.texels[i].x - sum) / mean);
  }
  return worst;
}

TEST(EnvironmentMaps, IrradianceIsTheIntegralOverEachHemisphere) {
  EXPECT_LT(irradiance_error(resampled(sunny(), 240, 120)), 0.01);
  SKIP_WITHOUT_SHARED("data/scenes/venice_sunset");
  const double error = irradiance_error(
      read_environment(test::shared_file("data/scenes/venice_sunset/venice_sunset_1k.hdr")));
  RecordProperty("venice_error", fmt::format("{:.5f}", error));
  EXPECT_LT(error, 0.01);
}

TEST(EnvironmentMaps, ThoseOfTheLibraryAreWhatTheCommandMakes) {
  const test::ScratchFolder folder;
  ASSERT_EQ(test::run_traxlab(folder, test::words("material maps studio --size 64 -o new/maps"))
                .status.code,
            0);
  for (const char* name : {"mirror.exr", "blurred.exr", "irradiance.exr"}) {
    const Environment made = read_environment(folder / "new/maps" / name);
    const Environment kept =
        read_environment(data_directory() / "compiler/library/traxlab/maps" / name);
    const auto is_close = [](Vec3 a, Vec3 b) { return length(a - b) <= 2e-3F * length(a); };
    EXPECT_TRUE(std::ranges::equal(made.texels, kept.texels, is_close))
        << name << ": see docs/surfaces.md";
  }
  EXPECT_THAT(
      test::run_traxlab(folder, test::words("material maps new/maps/mirror.exr -o new/maps"))
          .errors,
      testing::HasSubstr("mirror.exr"));
  EXPECT_EQ(read_environment(folder / "new/maps/mirror.exr").height, 64);
}

}  // namespace
}  // namespace traxlab::shading
