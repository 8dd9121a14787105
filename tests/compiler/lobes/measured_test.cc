#include <fmt/core.h>

#include "compiler/backend/link_unit.hpp"
#include "compiler/backend/measured/light_profile.hpp"
#include "compiler/backend/measured/measurement.hpp"
#include "compiler/backend/native_code.hpp"
#include "compiler/backend/textures/texture_pack.hpp"
#include "tests/compiler/lobes/alone.hpp"
#include "tests/compiler/lobes/sampling.hpp"
#include "tests/compiler/lobes/statistics.hpp"
#include "tests/support/mdl_corpus.hpp"
#include "tests/support/test_files.hpp"

namespace traxlab::test {
namespace {

namespace fs = std::filesystem;

constexpr double kDegree = kHalfTurn / 180;
constexpr const char* kSdkResources = "sdk/examples/mdl/nvidia/sdk_examples/resources";

class LightProfiles : public testing::Test {
 protected:
  struct Range {
    int first, last;
  };
  using Pattern = std::function<double(Triple)>;

  /// Straight down is +z.
  static Triple direction_of(int type, double vertical, double horizontal) {
    const double v = vertical * kDegree, h = horizontal * kDegree;
    if (type == 1) return direction_at(std::cos(v), h);
    if (type == 3) return direction_at(-std::sin(v), -h);
    return {std::cos(h) * std::sin(v), -std::sin(h), std::cos(h) * std::cos(v)};
  }

  /// In steps of 5 degrees, with a multiplier of 4 and a ballast factor of 0.5.
  fs::path write_ies(int type, Range vertical, Range horizontal, const Pattern& pattern) {
    std::string text =
        fmt::format("IESNA:LM-63-2002\n[TEST] none\nTILT=NONE\n1 -1 4 {} {} {} 2 0 0 0\n0.5 1 60\n",
                    (vertical.last - vertical.first) / 5 + 1,
                    (horizontal.last - horizontal.first) / 5 + 1, type);
    for (const Range range : {vertical, horizontal}) {
      for (int angle = range.first; angle <= range.last; angle += 5)
        text += fmt::format("{}\n", angle);
    }
    for (int h = horizontal.first; h <= horizontal.last; h += 5) {
      for (int v = vertical.first; v <= vertical.last; v += 5) {
        text += fmt::format("{:.6f} ", pattern(direction_of(type, v, h)) / 2);
      }
    }
    return write(text);
  }

  fs::path write(const std::string& text) {
    return folder_.write(fmt::format("{}.ies", ++files_), text);
  }

  static MdlFloat2 power_and_maximum(const fs::path& file) {
    const material::CompiledMaterial function = compile_alone("power_and_maximum", file);
    backend::LinkUnit unit;
    const std::string name = unit.add(function, "").name;
    const backend::NativeCode code(unit.generate(backend::Language::kCpp));
    const std::vector<std::uint32_t> arguments = function.argument_block(unit.resources()).words();
    MdlFloat2 result{};
    code.function(name)(&result, nullptr,
                        backend::pack_textures(unit.resources(), false).words.data(),
                        arguments.data(), nullptr);
    return result;
  }

  ScratchFolder folder_;
  int files_ = 0;
};

TEST_F(LightProfiles, EveryTypeAndSymmetryGivesItsPatternAndItsLumens) {
  const Alone luminaire("luminaire", "surface.emission.emission");
  // Over the lower half of the sphere, each of these has 100 pi lumens.
  const auto leaning = [](double x, double y, double saddle) {
    return [=](Triple d) {
      return 100 * std::max(d.z, 0.0) * (1 + x * d.x + y * d.y + saddle * (d.x * d.x - d.y * d.y));
    };
  };
  const std::vector<std::tuple<int, Range, Range, Pattern>> cases = {
      {1, {0, 90}, {0, 0}, leaning(0, 0, 0)},
      {1, {0, 180}, {0, 90}, leaning(0, 0, 0.5)},
      {1, {0, 90}, {0, 180}, leaning(0.5, 0, 0)},
      {1, {0, 90}, {90, 270}, leaning(0, 0.5, 0)},
      {1, {0, 90}, {0, 360}, leaning(0.3, 0.5, 0)},
      {1, {0, 90}, {0, 355}, leaning(0.3, 0.5, 0)},
      {2, {-90, 90}, {0, 90}, leaning(0.5, 0, 0.2)},
      {2, {-90, 90}, {-90, 90}, leaning(0.3, 0.5, 0)},
      {3, {-90, 0}, {0, 180}, leaning(0.5, 0, 0.2)},
      {3, {-90, 90}, {-180, 180}, leaning(0.3, 0.5, 0)}};
  for (const auto& [type, vertical, horizontal, pattern] : cases) {
    SCOPED_TRACE(fmt::format("type {}, {} to {}", type, horizontal.first, horizontal.last));
    const fs::path file = write_ies(type, vertical, horizontal, pattern);
    EXPECT_NEAR(power_and_maximum(file).x, 100 * kHalfTurn, 0.5);
    const Scatterer light = luminaire.at({.arguments = {{"multiplier", {0.01 / kHalfTurn}}}}, file);
    EXPECT_TRUE(is_sound(light, 0.99, 1.01));
    for (int i = 0; i < 50; ++i) {
      const Triple k = direction_at(0.02 + 0.0196 * i, i);
      ASSERT_NEAR(light.evaluate({}, k).value.x * 100 * kHalfTurn, pattern(k), 0.5) << text_of(k);
    }
  }
}

TEST_F(LightProfiles, AProfileTurnsWithItsFrameAndIsDarkOutsideItsAngles) {
  const Alone luminaire("luminaire", "surface.emission.emission");
  const Pattern pattern = [](Triple d) { return 10 + 3 * d.x + 5 * d.y; };
  const fs::path file = write_ies(1, {0, 60}, {0, 360}, pattern);
  EXPECT_NEAR(power_and_maximum(file).y, 10 + std::sqrt(34 * 0.75), 0.01);
  const Triple k = Triple{0.2, 0.4, 1}.unit();
  const Setting local = {.arguments = {{"global", {0}}}, .tangent = {0, 1, 0}};
  EXPECT_NEAR(luminaire.at(local, file).evaluate({}, k).value.x, pattern({k.y, -k.x, k.z}), 0.02);
  const Setting mirrored = {.arguments = {{"frame", {1, 0, 0, 0, -1, 0, 0, 0, 1}}}};
  EXPECT_NEAR(luminaire.at(mirrored, file).evaluate({}, k).value.x, pattern({k.x, -k.y, k.z}),
              0.02);
  EXPECT_EQ(luminaire.at({}, file).evaluate({}, direction_at(0.49)).value.x, 0);
  EXPECT_EQ(albedo(luminaire.at(), {}).x, 0) << "an invalid profile";
  const fs::path dark = write_ies(1, {0, 90}, {0, 0}, [](Triple) { return 0; });
  for (const Setting& setting :
       awkward_settings({.arguments = {{"global", {0}}, {"multiplier", {3e38}}}})) {
    EXPECT_TRUE(stays_finite(luminaire.at(setting, file))) << text_of(setting);
    EXPECT_TRUE(stays_finite(luminaire.at(setting, dark))) << text_of(setting);
  }
}

TEST_F(LightProfiles, AFileReadsTheSameHoweverItWasSaved) {
  for (const char* text :
       {"IESNA:LM-63-1995\nTILT=NONE\n1 1000 1 2 1 1 2 0 0 0\n1 1 60\n0 180\n0\n10 10\n",
        "\xEF\xBB\xBFIESNA91\r\n[MORE] 30\xB0 tilt=5\r\n\r\n tilt = "
        "none\r\n1,1000,1,2,1,1,2,0,0,0,\r\n"
        "1,1,60\r\n0.0,\t180.0\r\n+0\r\n1E1, 10.\r\n\x1A",
        "A lamp of 1986\rTILT=lamp.tlt\r1 1000 1 2 1 1 2 0 0 0 1 0.5 60 0 180 0 20 20\rEND\r",
        "IES:LM-63-2019\nTILT=INCLUDE\n1\n3\n0 45 90\n1 .9 .8\n1 -1 1 2 1 1 2 0 0 0\n0 1.11 60\n"
        "0 180 0 10 10"}) {
    const MdlFloat2 found = power_and_maximum(write(text));
    EXPECT_FLOAT_EQ(found.x, 40 * kHalfTurn) << text;
    EXPECT_FLOAT_EQ(found.y, 10) << text;
  }
}

TEST_F(LightProfiles, ABadFileIsRefusedWithItsLine) {
  const std::string start = "TILT=NONE\n1 -1 1 2 2 1 2 0 0 0 1 1 60\n";
  for (const auto& [text, cause] : std::vector<std::pair<std::string, std::string>>{
           {"", "no line starts with TILT="},
           {"TILT=NONE\n1 -1 1 2 1 4", ":2: the photometric type is 4"},
           {"TILT=NONE\n1 -1 1 4000 4000", ":2: the number of horizontal angles is 4000"},
           {start + "0 90\n0 90\n1 2 3\n", ":5: the file ends where an intensity should be"},
           {start + "0 90\n0 90\n1 2\n3 4,5", ":6: there are more intensities"},
           {start + "0 90\n0 90\n1 nan", ":5: 'nan' is not a number"},
           {start + "0 90\n0 90\n1 1e30", ":5: an intensity is over"},
           {start + "90 0", ":3: a vertical angle of 0 follows 90"},
           {start + "-90 0", ":3: a vertical angle is -90"},
           {start + "0 90\n0 45", ":4: the horizontal angles span 45"}}) {
    const fs::path file = write(text);
    EXPECT_THAT([&] { backend::read_ies(file); }, RefusesWith(cause));
  }
}

TEST_F(LightProfiles, TheSdksFilesEmitTheirPower) {
  SKIP_WITHOUT_MDL_CORPUS();
  const Alone luminaire("luminaire", "surface.emission.emission");
  const fs::path tests = mdl_corpus() / "sdk/src/io/scene/mdl_elements/resources";
  // The rim light is the same above and below, and the other shines only downwards.
  for (const auto& [file, share] :
       {std::pair(mdl_corpus() / kSdkResources / "example_modules.ies", 0.51),
        {tests / "test.ies", 1.0}}) {
    const Setting setting = {.arguments = {{"multiplier", {1.0 / power_and_maximum(file).x}}}};
    EXPECT_TRUE(is_sound(luminaire.at(setting, file), share - 0.02, share + 0.02)) << file;
  }
  EXPECT_THAT([&] { backend::read_ies(tests / "test_file_format_error.ies"); },
              RefusesWith(":3: 'file'"));
}

using Brdf = std::function<Triple(double polar1, double polar2, double azimuth)>;

std::string mbsdf_block(const std::string& name, std::uint32_t type, std::uint32_t steps,
                        const Brdf& brdf) {
  std::string bytes = name + "=\n";
  const auto append = [&](auto word) { bytes.append(reinterpret_cast<const char*>(&word), 4); };
  for (const std::uint32_t word : {type, steps, 2 * steps}) append(word);
  const auto centre = [&](std::uint32_t step) { return (step + 0.5) * kHalfTurn / (2 * steps); };
  for (std::uint32_t i = 0; i < 2 * steps * steps * steps; ++i) {
    const Triple value = brdf(centre(i / (2 * steps * steps)), centre(i / (2 * steps) % steps),
                              centre(i % (2 * steps)));
    append(static_cast<float>(value.x));
    if (type != 1) continue;
    append(static_cast<float>(value.y));
    append(static_cast<float>(value.z));
  }
  return bytes;
}

const std::string kMbsdfHeader = "NVIDIA ARC MBSDF V1\nname=\"a \\\"test\\\"\"\n";

Triple grey_quarter(double, double, double) { return Triple{1, 1, 1} * (0.25 / kHalfTurn); }

TEST(Measurements, ATableOfAFormulaGivesItBackUpToAnAlbedoOfOne) {
  // Its albedo is the tint, and it leans towards the mirror direction.
  const Brdf leaning = [](double polar1, double polar2, double azimuth) {
    return Triple{0.5, 0.25, 0.1} *
           ((1 - std::sin(polar1) * std::sin(polar2) * std::cos(azimuth)) / kHalfTurn);
  };
  const ScratchFolder folder;
  const fs::path file =
      folder.write("a.mbsdf", kMbsdfHeader + mbsdf_block("MBSDF_DATA_REFLECTION", 1, 16, leaning) +
                                  mbsdf_block("MBSDF_DATA_TRANSMISSION", 0, 1, grey_quarter));
  const Alone measured("measured");
  const Triple k1 = direction_at(0.6, 1), k2 = direction_at(0.7, 3.5);
  const Triple expected = leaning(std::acos(0.6), std::acos(0.7), 2.5) * 0.7;
  EXPECT_LT((measured.at({}, file).evaluate(k1, k2).value - expected).length(), 5e-4);
  for (const auto& [mode, multiplier, red] : {std::array{kReflects, 1.0, 0.5},
                                              {kTransmits, 2.0, 0.5},
                                              {kDoesBoth, 1.0, 0.75},
                                              {kReflects, 9.0, 1.0},
                                              {kDoesBoth, 9.0, 1.0}}) {
    const Scatterer lobe = measured.at(
        {.arguments = {{"mode", {mode}}, {"multiplier", {multiplier}}}, .thin_walled = true}, file);
    SCOPED_TRACE(text_of(lobe.setting));
    EXPECT_NEAR(albedo(lobe, k1).x, red, 0.005);
    EXPECT_TRUE(is_sound(lobe));
    EXPECT_TRUE(is_reciprocal(lobe));
  }
  for (const Setting& setting : awkward_settings({.arguments = {{"mode", {kDoesBoth}}}})) {
    EXPECT_TRUE(stays_finite(measured.at(setting, file))) << text_of(setting);
  }
  const fs::path opaque =
      folder.write("b.mbsdf", kMbsdfHeader + mbsdf_block("MBSDF_DATA", 0, 2, grey_quarter));
  EXPECT_NEAR(albedo(measured.at({.arguments = {{"mode", {kDoesBoth}}}}, opaque), k1).z, 0.25,
              0.002);
  EXPECT_TRUE(is_sound(measured.at({.arguments = {{"mode", {kTransmits}}}}, opaque), 0, 0));
  EXPECT_TRUE(is_sound(measured.at(), 0, 0)) << "an invalid measurement";
}

TEST(Measurements, ABadFileIsRefused) {
  const std::string block = mbsdf_block("MBSDF_DATA", 0, 2, grey_quarter);
  const ScratchFolder folder;
  for (const auto& [bytes, cause] : std::vector<std::pair<std::string, std::string>>{
           {"", "not an MBSDF file"},
           {"NVIDIA ARC MBSDF V1\r\n", "CRLF"},
           {kMbsdfHeader, "no block"},
           {kMbsdfHeader + block.substr(0, 16), "within the header"},
           {kMbsdfHeader + block.substr(0, block.size() - 3), "3 bytes short"},
           {kMbsdfHeader + block + "more", "more bytes"},
           {kMbsdfHeader + mbsdf_block("MBSDF_DATA", 2, 1, grey_quarter), "type 2"},
           {kMbsdfHeader + mbsdf_block("MBSDF_DATA", 0, 0, grey_quarter), "0 x 0 x 0"},
           {kMbsdfHeader + mbsdf_block("MBSDF_DATA", 0, 1, [](auto...) { return Triple{NAN}; }),
            "is nan"}}) {
    const fs::path file = folder.write("a.mbsdf", bytes);
    EXPECT_THAT([&] { backend::read_mbsdf(file); }, RefusesWith(cause));
  }
}

/// By the midpoint rule on the file's own cells, from one polar step of k1, with both ways round.
Triple summed_albedo(const backend::MeasuredPart& part, std::size_t first) {
  const double step = kHalfTurn / 2 / static_cast<double>(part.polar_steps);
  Triple sum;
  for (std::size_t second = 0; second < part.polar_steps; ++second) {
    const double area = std::sin((2 * static_cast<double>(second) + 1) * step) * step * kHalfTurn /
                        static_cast<double>(part.azimuth_steps);
    for (std::size_t azimuth = 0; azimuth < part.azimuth_steps; ++azimuth) {
      for (const std::size_t i :
           {part.index(first, second, azimuth), part.index(second, first, azimuth)}) {
        sum = sum + Triple{part.colors[i], part.colors[i + 1], part.colors[i + 2]} * (area / 2);
      }
    }
  }
  return sum;
}

TEST(Measurements, TheSdksPaintsHaveTheirAlbedoAndAHighlightInTheMirrorDirection) {
  SKIP_WITHOUT_MDL_CORPUS();
  const Alone measured("measured");
  const Triple k1 = direction_at(std::cos(41 * kDegree));
  for (const char* name : {"red", "green", "blue"}) {
    const fs::path file = mdl_corpus() / kSdkResources / fmt::format("carpaint_{}.mbsdf", name);
    const Scatterer paint = measured.at({}, file);
    EXPECT_TRUE(is_sound(paint)) << name;
    const Triple found = albedo(paint, k1),
                 expected = summed_albedo(backend::read_mbsdf(file)[0], 20);
    EXPECT_LT((found - expected).length(), 0.01 * expected.length())
        << name << text_of(found) << text_of(expected);
    EXPECT_GT(paint.evaluate(k1, {-k1.x, 0, k1.z}).value.y, 10 * paint.evaluate(k1, k1).value.y);
  }
}

TEST(Measurements, ARenderersOwnRuntimeCanHoldThemAndProfiles) {
  const ScratchFolder folder;
  const backend::CodeOptions options = {.runtime = backend::Runtime::kRenderer,
                                        .includes = {folder.write("runtime.hpp", R"(
      #define FIRST const MdlState*, const void*, int
      MdlFloat3 mdl_measurement_albedo(FIRST) { return {1, 0, 1}; }
      MdlFloat4 mdl_measurement_evaluate(FIRST, bool, MdlFloat3 a) { return {a.x, a.y, a.z, 2}; }
      MdlFloat3 mdl_measurement_sample(FIRST, bool, float, MdlFloat3) { return {0, 0.6f, 0.8f}; }
      MdlFloat2 mdl_light_profile_evaluate(FIRST, MdlFloat3 d) { return {d.x, 3}; }
      MdlFloat3 mdl_light_profile_sample(FIRST, MdlFloat3) { return {0.6f, 0, 0.8f}; })")}};
  const auto sample = [&](const std::string& name, const std::string& path) {
    const material::CompiledMaterial material = compile_alone(name, folder / "never read");
    return Kernels({material}, path, options).at(material).sample(direction_at(0.5), {}).weight;
  };
  const Triple angles = {std::acos(0.5), std::acos(0.8), kHalfTurn / 2};
  EXPECT_LT((sample("measured", "surface.scattering") - angles * 0.4).length(), 1e-5);
  EXPECT_NEAR(sample("luminaire", "surface.emission.emission").x, 0.2, 1e-6);
}

}  // namespace
}  // namespace traxlab::test
