// Each pass that computes pixels, against what it should do to the picture that it reads.
#include <fmt/core.h>

#include <numbers>

#include "tests/workloads/frame/rendered.hpp"

namespace traxlab::frame {
namespace {

using scene::Picture;

constexpr float kRounding = 2e-5F;

Vec3 ramp_at(int x, int y, float time = 0) {
  return {(centre_of(x, 24) + 1) / 2, (centre_of(y, 16) + 1) / 2, time};
}

Vec3 each_channel(Vec3 a, const std::function<double(double)>& change) {
  const auto one = [&](float value) { return static_cast<float>(change(value)); };
  return {one(a.x), one(a.y), one(a.z)};
}

Vec3 mean_of_four(const Picture& picture, int x, int y) {
  return (pixel(picture, 2 * x, 2 * y) + pixel(picture, 2 * x + 1, 2 * y) +
          pixel(picture, 2 * x, 2 * y + 1) + pixel(picture, 2 * x + 1, 2 * y + 1)) /
         4;
}

float luminance_of(Vec3 a) { return dot(a, {0.212671F, 0.715160F, 0.072169F}); }

TEST(Processor, ComputesEachPixelFromAnyNumberOfTextures) {
  const Rendered run("pixels.yaml");
  EXPECT_LT(largest_error(run.of("ramp"), [](int x, int y) { return ramp_at(x, y); }), kRounding);
  const Expected sum = [&](int x, int y) { return ramp_at(x, y) + pixel(run.of("speckle"), x, y); };
  EXPECT_LT(largest_error(run.of("sum"), sum), kRounding);
}

TEST(Blitter, CopiesResamplesAndPlaces) {
  const Rendered run("pixels.yaml");
  const Picture& speckle = run.of("speckle");
  EXPECT_EQ(run.of("copy"), speckle);
  EXPECT_EQ(run.of("half").width, 12);
  EXPECT_LT(
      largest_error(run.of("half"), [&](int x, int y) { return mean_of_four(speckle, x, y); }),
      kRounding);
  const Expected blocks = [&](int x, int y) { return pixel(run.of("half"), x / 2, y / 2); };
  EXPECT_EQ(largest_error(run.of("blocks"), blocks), 0);
  const Expected inset = [&](int x, int y) {
    return x >= 12 && y >= 4 && y < 12 ? mean_of_four(run.of("bytes"), x - 12, y - 4)
                                       : ramp_at(x, y);
  };
  EXPECT_LT(largest_error(run.of("inset"), inset), kRounding);
}

TEST(Blitter, RoundsToTheNearestByteOfEitherEncoding) {
  const Rendered run("pixels.yaml");
  const auto error = [&](const char* pass, double (*stored)(double)) {
    return largest_error(run.of(pass), [&](int x, int y) {
      return each_channel(pixel(run.of("speckle"), x, y), stored);
    });
  };
  EXPECT_LT(error("bytes", [](double v) { return std::round(std::min(v, 1.0) * 255) / 255; }),
            1e-6);
  const auto through_srgb = [](double v) {
    const double coded = v < 0.0031308 ? 12.92 * v : 1.055 * std::pow(v, 1 / 2.4) - 0.055;
    const double byte = std::round(std::min(coded, 1.0) * 255) / 255;
    return byte < 0.04045 ? byte / 12.92 : std::pow((byte + 0.055) / 1.055, 2.4);
  };
  EXPECT_LT(error("srgb", through_srgb), 1e-6);
}

// The cube holds its own directions. Folding the cross up, about its face that looks along -z, says
// what each pixel must show.
TEST(CubeMap, UnfoldsIntoACrossOfItsDirections) {
  const Rendered run("pixels.yaml");
  const Picture& cross = run.of("cross");
  const std::map<std::pair<int, int>, Vec3> folds = {{{0, 1}, {0, 90, 0}},  {{1, 1}, {0, 0, 0}},
                                                     {{2, 1}, {0, -90, 0}}, {{3, 1}, {0, 180, 0}},
                                                     {{1, 2}, {90, 0, 0}},  {{1, 0}, {-90, 0, 0}}};
  const Expected unfolded = [&](int x, int y) {
    const auto fold = folds.find({x / 16, y / 16});
    if (fold == folds.end()) return pixel(cross, x, y);
    const Vec3 ahead = unit(Vec3{centre_of(x % 16, 16), centre_of(y % 16, 16), -1});
    return Transform::of({}, fold->second, {1, 1, 1}).vector(ahead);
  };
  EXPECT_LT(largest_error(cross, unfolded), 2e-3);
  EXPECT_NEAR(pixel(cross, 56, 40).x, 56.5 / 64, 1e-3) << "the background";
}

// x, y and z are each one harmonic of band 1, times sqrt(4 pi / 3).
TEST(Harmonics, OfADirectionAreThoseOfBandOne) {
  const Rendered run("pixels.yaml");
  const float size = std::sqrt(4 * std::numbers::pi_v<float> / 3);
  const Expected coefficients = [&](int k, int) {
    return Vec3{k == 3 ? size : 0, k == 1 ? size : 0, k == 2 ? size : 0};
  };
  EXPECT_LT(largest_error(run.of("harmonics"), coefficients), 1e-4);
}

TEST(Stack, BlursByTheGaussianKernel) {
  const Rendered run("pixels.yaml");
  const Expected convolved = [&](int x, int y) {
    Vec3 sum;
    float total = 0;
    for (int j = -3; j <= 3; ++j) {
      for (int i = -5; i <= 5; ++i) {
        const auto weight =
            static_cast<float>(std::exp(-i * i / (2 * 1.5 * 1.5) - j * j / (2 * 0.8 * 0.8)));
        sum = sum + pixel(run.of("speckle"), x + i, y + j) * weight;
        total += weight;
      }
    }
    return sum / total;
  };
  EXPECT_LT(largest_error(run.of("blurred[2]"), convolved), kRounding);
  EXPECT_GT(largest_error(run.of("speckle"), convolved), 0.3);
}

TEST(Stack, RunsItsStepsInTheUsersOrderAndAtTheirSizes) {
  const Rendered run("pixels.yaml");
  EXPECT_EQ(run.of("ordered[5]").width, 12);
  const Expected stacked = [&](int x, int y) {
    const Vec3 value = (mean_of_four(run.of("ramp"), x, y) * 2 + grey(0.25)) * 2;
    return Vec3{value.z, value.y, value.x};
  };
  EXPECT_LT(largest_error(run.of("ordered[5]"), stacked), kRounding);
}

TEST(Stack, EachEffectFollowsItsFormula) {
  const Rendered run("pixels.yaml");
  const Picture* before = &run.of("speckle");
  const auto in = [&](int x, int y) { return pixel(*before, x, y); };
  int step = 0;
  const auto expect_next = [&](const Expected& expected, float tolerance = kRounding) {
    const Picture& after = run.of(fmt::format("effects[{}]", ++step));
    EXPECT_LT(largest_error(after, expected), tolerance) << "step " << step;
    EXPECT_GT(largest_error(after, *before), 0.01) << "step " << step;
    before = &after;
  };
  const auto sharp = [&](int x, int y) { return pixel(run.of("speckle"), x, y); };
  const auto blend = [](Vec3 a, Vec3 b, float share) { return a + (b - a) * share; };

  expect_next([&](int x, int y) {
    const Vec3 around = in(x - 1, y) + in(x + 1, y) + in(x, y - 1) + in(x, y + 1);
    return max(in(x, y) * 1.5F - around / 8, {});
  });
  expect_next(
      [&](int x, int y) { return in(x, y) / 2 + (in(x - 2, y - 1) + in(x + 2, y + 1)) / 4; });
  expect_next([&](int x, int y) {
    return (in(x, y) + (in(11, 7) + in(12, 7) + in(11, 8) + in(12, 8)) / 4) / 2;
  });
  expect_next(
      [&](int x, int y) { return in(x, y) * std::max(1 - 0.3F / luminance_of(in(x, y)), 0.F); });
  expect_next([&](int x, int y) { return in(x, y) + sharp(x, y) / 2; });
  expect_next([&](int x, int y) {
    const Vec3 offset = {centre_of(x, 24), centre_of(y, 16), 0};
    return in(x, y) * (1 - 0.4F * dot(offset, offset) / 2);
  });
  expect_next(
      [&](int x, int y) { return blend(grey(0.25), in(x, y), std::exp(-2 * ramp_at(x, y).x)); });
  expect_next([&](int x, int y) {
    return blend(sharp(x, y), in(x, y), std::min(std::abs(ramp_at(x, y).x - 0.25F) * 2, 1.F));
  });
  expect_next([&](int x, int y) {
    return each_channel(in(x, y), [](double v) { return 2 * v / (1 + 2 * v); });
  });
  expect_next(in, 0.1F);
  expect_next([&](int x, int y) {
    return each_channel(in(x, y),
                        [](double v) { return std::pow(std::round(4 * std::sqrt(v)) / 4, 2); });
  });
  expect_next([&](int x, int y) { return in(x | 1, y | 1); });
  expect_next([&](int x, int y) {
    const auto slope = [&](int dx, int dy) {
      const auto across = [&](int i) {
        return in(x + dx + i * dy, y + dy + i * dx) - in(x - dx + i * dy, y - dy + i * dx);
      };
      return luminance_of(across(-1) + across(0) * 2 + across(1)) / 8;
    };
    return grey(std::hypot(slope(1, 0), slope(0, 1)));
  });
  const Expected bent = [](int x, int y) {
    const Vec3 offset = Vec3{centre_of(x, 24), centre_of(y, 16), 0} / 2;
    const float scale = 0.8F + 0.4F * dot(offset, offset);
    return Vec3{0.5F + offset.x * scale * 0.95F, 0.5F + offset.y * scale, 0};
  };
  EXPECT_LT(largest_error(run.of("lens"), bent), kRounding);
  EXPECT_LT(largest_error(run.of("unstreaked"), run.of("ramp")), kRounding);
}

TEST(Feedback, ReadsExactlyTheFrameBefore) {
  const Rendered run("pixels.yaml", {}, {.frames = 4});
  EXPECT_EQ(largest_error(run.of("last"), [](int, int) { return Vec3(); }), 0);
  for (std::uint32_t frame = 1; frame < 4; ++frame) {
    EXPECT_EQ(run.of("last", frame), run.of("trail", frame - 1));
    const Expected trail = [&](int x, int y) {
      return pixel(run.of("trail", frame - 1), x, y) / 2 +
             ramp_at(x, y, static_cast<float>(frame) / 4);
    };
    EXPECT_LT(largest_error(run.of("trail", frame), trail), kRounding);
  }
  const Rendered alone("pixels.yaml", {}, {.first_frame = 3, .frames = 1});
  EXPECT_EQ(alone.of("all", 3), run.of("all", 3));
}

TEST(Feedback, FollowsATargetWhoseSizeAndFormatChange) {
  const Rendered run(
      "pixels.yaml",
      {"trail.scale={keys: {0: 2, 0.25: 1}}", "trail.format={keys: {0: rgba8, 0.25: rgba32f}}"},
      {.frames = 2});
  EXPECT_EQ(run.of("trail").width, 48);
  EXPECT_EQ(run.of("trail", 1).width, 24);
  const Expected before = [&](int x, int y) { return mean_of_four(run.of("trail"), x, y); };
  EXPECT_LT(largest_error(run.of("last", 1), before), kRounding);
}

TEST(States, HoldOrCutAPassFromTheTimeThatIsKeyed) {
  const Rendered run(
      "pixels.yaml",
      {"ramp.state={keys: {0: normal, 0.5: hasNoEffect}}",
       "raise.state={keys: {0: normal, 0.25: blocking, 0.5: normal, 0.75: hasNoEffect}}",
       "half.state={keys: {0: normal, 0.25: blocking}}"},
      {.frames = 4});
  EXPECT_TRUE(run.ran("ramp", 1));
  EXPECT_FALSE(run.ran("ramp", 2));
  EXPECT_EQ(run.of("sum", 3), run.of("sum", 1));
  EXPECT_NE(run.of("sum", 1), run.of("sum", 0));

  EXPECT_FALSE(run.ran("half", 1));
  EXPECT_EQ(largest_error(run.of("blocks", 1), [](int, int) { return Vec3(); }), 0);

  EXPECT_FALSE(run.ran("ordered[5]", 1)) << "a blocking effect is left out";
  EXPECT_NEAR(pixel(run.of("ordered[4]", 1), 0, 0).x, 0.25 * 4, kRounding);
  EXPECT_FALSE(run.ran("ordered[1]", 3)) << "only a step that is held reads it";
  EXPECT_EQ(run.of("ordered[5]", 3), run.of("ordered[5]", 2));
}

}  // namespace
}  // namespace traxlab::frame
