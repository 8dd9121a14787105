// Fields as objects, and as what moves and selects points.
#include <nlohmann/json.hpp>

#include "support/data_directory.hpp"
#include "support/files.hpp"
#include "tests/support/run_traxlab.hpp"
#include "tests/workloads/frame/rendered.hpp"

namespace traxlab::frame {
namespace {

using nlohmann::json;
using testing::HasSubstr;

constexpr int kSide = 48;

const Rendered& field_scenes() {
  static const Rendered rendered("fields.yaml");
  return rendered;
}

/// Over the pixels of an orthographic camera for which `expected` has a value.
float worst_of(const std::string& pass,
               const std::function<std::optional<Vec3>(float x, float y)>& expected) {
  const scene::Picture& picture = field_scenes().of(pass);
  return largest_error(picture, [&](int x, int y) {
    return expected(2 * centre_of(x, kSide), 2 * centre_of(y, kSide))
        .value_or(pixel(picture, x, y));
  });
}

/// On the front of the unit ball; below it off the ball; and nothing near its rim.
std::optional<Vec3> front_of_ball(float x, float y) {
  const float square = 1 - x * x - y * y;
  if (std::abs(square) < 0.1F) return std::nullopt;
  return Vec3{x, y, square > 0 ? std::sqrt(square) : -1};
}

/// The same, for a value that is `inside(point)` on the ball and `outside` off it.
template <class Inside>
std::optional<Vec3> by_ball(float x, float y, Vec3 outside, const Inside& inside) {
  const std::optional<Vec3> point = front_of_ball(x, y);
  if (!point) return std::nullopt;
  return point->z > 0 ? inside(*point) : outside;
}

Vec3 stretched_normal(Vec3 p) { return unit(Vec3{p.x / 1.5F, p.y, p.z}); }

TEST(Raymarcher, FindsAnEllipsoidsDepthsAndNormals) {
  EXPECT_LT(worst_of("normals",
                     [](float x, float y) { return by_ball(x / 1.5F, y, {}, stretched_normal); }),
            0.01);
  EXPECT_LT(worst_of("normals.depth",
                     [](float x, float y) {
                       return by_ball(x / 1.5F, y, {1e30F, 1e30F, 1e30F},
                                      [](Vec3 p) { return grey(5 - p.z); });
                     }),
            0.01);
}

TEST(Raymarcher, SharesDepthWithMeshesAndShowsWhatIsBehindAClearField) {
  EXPECT_LT(worst_of("mixed",
                     [](float x, float y) -> std::optional<Vec3> {
                       const bool has_pane = x > 0 && std::abs(y) < 1;
                       const std::optional<Vec3> point = front_of_ball(x, y);
                       if (!point || std::abs(point->z - 0.5F) < 0.02F) return std::nullopt;
                       if (has_pane) return point->z > 0.5F ? Vec3{0.5F, 0.5F, 0} : Vec3{1, 0, 0};
                       return point->z > 0 ? Vec3{0, 0.75F, 0.25F} : Vec3{0, 0, 1};
                     }),
            1e-6);
}

TEST(Raymarcher, FadesIntoFogByBeersLaw) {
  EXPECT_LT(worst_of("foggy",
                     [](float x, float y) {
                       return by_ball(x / 1.5F, y, {}, [](Vec3 p) {
                         const float kept = std::exp(-0.25F * (5 - p.z));
                         return stretched_normal(p) * kept + grey(1 - kept);
                       });
                     }),
            0.005);
}

TEST(Raymarcher, LeavesNoHolesInATwistedNoisyField) {
  const scene::Picture &quick = field_scenes().of("quick.depth"),
                       &slow = field_scenes().of("slow.depth");
  int covered = 0, holes = 0;
  for (std::size_t i = 0; i < slow.rgb.size(); i += 3) {
    covered += slow.rgb[i] < 10 ? 1 : 0;
    holes += quick.rgb[i] > slow.rgb[i] + 0.1F ? 1 : 0;
  }
  EXPECT_GT(covered, 600);
  EXPECT_EQ(holes, 0);
}

TEST(Raymarcher, CastsShadowsOnMeshesAndNoneOnItself) {
  const Vec3 sun = unit(Vec3{1, 0, 3});
  EXPECT_LT(worst_of("shaded",
                     [&](float x, float y) -> std::optional<Vec3> {
                       // In the ball's own space, how near the centre the ray from the wall to the
                       // sun comes.
                       const float miss = length(cross({x / 1.5F, y, -3}, stretched_normal(sun)));
                       if (std::abs(miss - 1) < 0.02F) return std::nullopt;
                       return by_ball(x / 1.5F, y, grey(miss < 1 ? 0 : sun.z), [&](Vec3 p) {
                         return grey(std::max(dot(stretched_normal(p), sun), 0.F));
                       });
                     }),
            0.02);
}

TEST(Raymarcher, ShowsMoreStepsAtTheRimAndNoneOutsideTheBox) {
  const scene::Picture& steps = field_scenes().of("steps");
  EXPECT_EQ(pixel(steps, 0, 0), Vec3{});
  EXPECT_GT(pixel(steps, 24, 24).z, 0);
  EXPECT_GT(pixel(steps, 24, 35).z, 2 * pixel(steps, 24, 24).z);
}

TEST(PathTracedField, ShowsAnAlbedoThatIsTexturedByItsLocalPoint) {
  EXPECT_LT(worst_of("furnace",
                     [](float x, float y) {
                       return by_ball(x - 0.5F, y, grey(1),
                                      [](Vec3 p) { return p * 0.5F + grey(0.5); });
                     }),
            0.01);
}

TEST(FieldSlice, IsTheBallsSection) {
  EXPECT_EQ(worst_of("slice", [](float x, float y) { return grey(x * x + y * y < 1 ? 1 : 0); }), 0);
}

TEST(Particles, FallAsNewtonSays) {
  for (const std::uint32_t frame : {0, 1, 2}) {
    const float time = 0.5F * static_cast<float>(frame);
    EXPECT_NEAR(pixel(field_scenes().of("falling", frame), 3, 0).y, -time * time, 0.006);
    EXPECT_NEAR(pixel(field_scenes().of("falling", frame), 3, 1).y, -2 * time, 1e-4);
  }
}

TEST(Particles, KeepMovingInsideTheirContainer) {
  const scene::Picture &before = field_scenes().of("held", 1),
                       &after = field_scenes().of("held", 2);
  float travelled = 0;
  for (int i = 0; i < 200; ++i) {
    EXPECT_LT(length(pixel(after, i, 0)), 0.901);
    EXPECT_NEAR(length(pixel(after, i, 1)), length(pixel(before, i, 1)), 1e-3) << "its speed";
    travelled += length(pixel(after, i, 0) - pixel(before, i, 0)) / 200;
  }
  EXPECT_GT(travelled, 0.3);
}

TEST(Points, AreSelectedMovedAndSampledByAField) {
  EXPECT_EQ(
      worst_of("selection",
               [](float x, float y) -> std::optional<Vec3> {
                 const float away = std::min(std::hypot(x - 0.5F, y), std::hypot(x + 0.7F, y));
                 return std::abs(away - 0.4F) < 0.01F ? std::nullopt
                                                      : std::optional(grey(away < 0.4F ? 1 : 0));
               }),
      0);
  for (int i = 0; i < 9; ++i) {
    const Vec3 place = pixel(field_scenes().of("grid"), i, 0);
    EXPECT_LT(
        length(pixel(field_scenes().of("pushed"), i, 0) - place / std::max(length(place), 1.F)),
        0.002);
    EXPECT_NEAR(pixel(field_scenes().of("sampled"), i, 1).x, (3 - length(place)) / 4, 1e-5);
  }
}

class FieldCommand : public testing::Test {
 protected:
  json render(const std::filesystem::path& graph, const std::string& options) {
    last_ = test::run_traxlab(folder_, test::words("render --json r.json " + options, {graph}));
    EXPECT_EQ(last_.status.code, 0) << last_.errors;
    return json::parse(read_file(folder_ / "r.json"));
  }

  std::filesystem::path write(const std::string& nodes) const {
    return folder_.write("g.yaml", "format: 1\nnodes:\n" + nodes);
  }

  test::ScratchFolder folder_;
  ProcessResult last_;
};

TEST_F(FieldCommand, GivesTheSameBitsOnTheChipAndOnTheHost) {
  for (const std::string example : {"particles", "architecture", "fractal"}) {
    const auto graph = data_directory() / "workloads/examples/fields" / (example + ".yaml");
    const std::string options =
        "--size 32x18 --num-samples 1 --frames 2 " +
        std::string(example == "particles" ? "--arg swarm.count=40 --arg grid.count=882 " : "");
    const json chip = render(graph, options + "--image chip.exr");
    const json host = render(graph, options + "--native --jobs 3 --image host.exr");
    EXPECT_EQ(read_file(folder_ / "chip.exr"), read_file(folder_ / "host.exr")) << example;
    EXPECT_EQ(chip["counters"], host["counters"]);
    EXPECT_GT(chip["counters"]["march steps"], 500);
  }
}

TEST_F(FieldCommand, TakesTheSameCyclesAndTheSameProgramForAnyRepetitions) {
  const auto graph = write(R"(
  ring: {type: polar_repeat, field: {type: sphere_sdf, center: [0, 0, 1]}}
  moved: {type: apply_vector_field, points: {type: point_grid}, vector: $ring})");
  const json few = render(graph, "");
  const json many = render(graph, "--arg ring.repetitions=10000");
  EXPECT_EQ(few["cycles"], many["cycles"]);
  EXPECT_EQ(few["instructions"], many["instructions"]);
  EXPECT_EQ(few["inputs"]["hashes"].at("program"), many["inputs"]["hashes"].at("program"));
}

TEST_F(FieldCommand, CountsTheRaysThatNeverArrive) {
  const auto graph = write(R"(
  bad: {type: custom_sdf, code: "sqrt(A) * 0.01"}
  solid: {type: raymarch_field, field: $bad, max_steps: 30}
  eye: {type: camera, background: 0.5})");
  for (const std::string setting : {"bad.A=1", "bad.A=-1"}) {
    const json counters = render(graph, "--native --size 8x8 --arg " + setting)["counters"];
    EXPECT_EQ(counters["rays that reached max_steps"], 64) << setting;
    EXPECT_EQ(counters["march steps"], 64 * 30) << setting;
    EXPECT_THAT(last_.output, testing::ContainsRegex("rays that reached max_steps +64"));
  }
}

TEST_F(FieldCommand, FadesARayThatRunsOutOfStepsByItsDistance) {
  const auto graph = write(R"(
  haze: {type: custom_sdf, code: "p.z > 4.7 ? 0.2 : 1000.0"}
  solid: {type: raymarch_field, field: $haze, max_steps: 2, min_distance: 0.002, shader: 1}
  eye: {type: camera, position: [0, 0, 5], target: [0, 0, 0], background: 0})");
  for (const double fade : {0.0, 0.05, 0.1, 0.3}) {
    render(graph,
           fmt::format("--native --size 1 --image a.exr --arg solid.dist_to_color={}", fade));
    const double opacity = std::max(1 - fade * std::log(0.2 / 0.002), 0.0);
    const double expected = fade > 0 ? opacity : 0;  // by default a miss: it is not closing in
    EXPECT_NEAR(scene::read_image(folder_ / "a.exr").rgb[0], expected, 0.001) << fade;
  }
}

TEST_F(FieldCommand, RefusesWhatIsNoSetOfPointsAndLimitsOutOfRange) {
  const auto error_of = [&](const std::string& object) {
    const auto graph = write("  it: " + object + "\n  eye: {type: camera}");
    const ProcessResult result = test::run_traxlab(folder_, {"render", graph});
    EXPECT_EQ(result.status.code, 2);
    EXPECT_THAT(result.errors, HasSubstr("g.yaml:3"));
    return result.errors;
  };
  EXPECT_THAT(error_of("{type: object, points: {type: processor, shader: 1}}"),
              HasSubstr("no set of points"));
  EXPECT_THAT(error_of("{type: raymarch_field, field: {type: box_sdf}, max_steps: 0}"),
              HasSubstr("must be from 1"));
}

}  // namespace
}  // namespace traxlab::frame
