// Writes the tables of albedo that compiler/library/traxlab/lobes/tables.mdl describes and reads.
// Run it after changing a glossy lobe.
#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "support/files.hpp"

#include "tests/compiler/lobes/alone.hpp"
#include "tests/compiler/lobes/sampling.hpp"
#include "tests/compiler/lobes/statistics.hpp"

namespace traxlab::test {
namespace {

constexpr int kSteps = 14, kSlices = 9;
constexpr int kWalks = 50'000;

using Curve = std::function<double(double cosine, double roughness)>;
using Words = std::vector<std::uint32_t>;

void append_row(Words& words, const Curve& curve, double roughness) {
  std::array<std::uint32_t, kSteps + 2> bytes{};
  for (int i = 0; i < kSteps; ++i) {
    const double cosine = std::max(std::pow(i / (kSteps - 1.0), 2), 1e-3);
    bytes[i] = std::lround(255 * std::clamp(curve(cosine, roughness), 0.0, 1.0));
  }
  // With the cosine as x^2, the weight is 4 x^3 dx.
  constexpr int kPoints = 100 * (kSteps - 1);
  double mean = 0;
  for (int point = 0; point < kPoints; ++point) {
    const double x = (point + 0.5) / kPoints, share = (point % 100 + 0.5) / 100;
    mean += std::lerp(bytes[point / 100], bytes[point / 100 + 1], share) * 4 * x * x * x / kPoints;
  }
  bytes[kSteps] = static_cast<std::uint32_t>(std::ceil(mean * 65535 / 255));
  for (std::size_t i = 0; i < bytes.size(); i += 4) {
    words.push_back(bytes[i] | bytes[i + 1] << 8 | bytes[i + 2] << 16 | bytes[i + 3] << 24);
  }
}

void append_slice(Words& words, const Curve& curve) {
  for (int j = 0; j < kSteps; ++j) {
    const double square = std::pow(1.0 * j / kSteps, 2);
    append_row(words, curve, square / (1 - square));
  }
}

std::string table_text(std::string name, const std::vector<Curve>& slices) {
  Words words;
  for (const Curve& curve : slices) append_slice(words, curve);
  std::ranges::transform(name, name.begin(), [](char c) { return std::toupper(c); });
  std::string text = fmt::format("\nexport const int[{}] {} = int[](", words.size(), name);
  for (std::size_t i = 0; i < words.size(); ++i) {
    text += fmt::format("{}{:#010x}{}", i % 8 == 0 ? "\n    " : " ", words[i],
                        i + 1 < words.size() ? "," : ");\n");
  }
  return text;
}

Curve loss_of(const Alone& lobe, const Setting& setting = {}) {
  return [&lobe, setting](double cosine, double roughness) {
    Setting rough = setting;
    rough.arguments["roughness"] = {roughness};
    return 1 - albedo(lobe.at(rough), direction_at(cosine), 2048).x;
  };
}

std::vector<Curve> glass_losses(const Alone& lobe) {
  std::vector<Curve> slices;
  for (int k = 0; k < kSlices; ++k) {
    // At an IOR of 1 itself, the lobe is specular.
    const double v = k / 4.0 - 1, contrast = v == 0 ? 1e-3 : v * std::abs(v) / 2;
    slices.push_back(loss_of(
        lobe, {.arguments = {{"mode", {kDoesBoth}}}, .ior = (1 + contrast) / (1 - contrast)}));
  }
  return slices;
}

/// The share of light that a layer of microflakes reflects after that many events or more. Its
/// flakes are the normals of an ellipsoid, which stretching turns into a sphere.
Curve flake_albedo(int least_events) {
  return [least_events](double cosine, double roughness) {
    const double sigma = std::pow(std::clamp(roughness, 0.02, 1.0), 2);
    const auto stretched = [sigma](Triple a) { return Triple{a.x, a.y, a.z * sigma}; };
    Dice dice(1);
    double reflected = 0;
    for (int walk = 0; walk < kWalks; ++walk) {
      Triple back = direction_at(cosine);
      int events = 0;
      double depth = 0;
      for (;; ++events) {
        depth -= back.z * std::log(1 - random_unit(dice)) / stretched(back).length();
        if (!(depth >= 0 && depth <= 1)) break;
        const Triple h = stretched(stretched(back).unit() + random_direction(dice)).unit();
        back = back - h * (2 * back.dot(h));
      }
      if (depth < 0 && events >= least_events) ++reflected;
    }
    return reflected / kWalks;
  };
}

void write_tables(const std::filesystem::path& folder) {
  std::string reflection =
      "// Written by tests/compiler/lobes/make_tables.cc, for tables.mdl to read.\nmdl 1.11;\n";
  std::string refraction = reflection;
  for (const std::string name :
       {"ggx_smith", "ggx_vcavities", "beckmann_smith", "beckmann_vcavities", "phong", "ward",
        "backscattering", "sheen"}) {
    const Alone lobe(name);
    reflection += table_text(name, {loss_of(lobe)});
    if (lobe.has_modes()) refraction += table_text(name + "_glass", glass_losses(lobe));
  }
  reflection += table_text("microflake", {[all = flake_albedo(1)](double cosine, double roughness) {
                             return 1 - all(cosine, roughness);
                           }});
  reflection += table_text("later_flakes", {flake_albedo(2)});
  write_file(folder / "reflection_tables.mdl", reflection);
  write_file(folder / "refraction_tables.mdl", refraction);
}

}  // namespace
}  // namespace traxlab::test

int main() {
  try {
    traxlab::test::write_tables(traxlab::data_directory() / "compiler/library/traxlab/lobes");
  } catch (const std::exception& error) {
    std::fputs(error.what(), stderr);
    return 2;
  }
}
