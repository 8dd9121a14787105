// A material's generated BSDF, hair BSDF, EDF or VDF at one shading point, for statistics.hpp.
//
//   Kernels kernels({plastic, glass});   // one link unit, so one run of clang
//   EXPECT_TRUE(is_sound(kernels.at(plastic, {.arguments = {{"roughness", {0.3}}}})));
#pragma once

#include <cmath>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "compiler/backend/options.hpp"
#include "compiler/material/compiled_material.hpp"

namespace traxlab::test {

/// A direction or a colour.
struct Triple {
  double x = 0, y = 0, z = 0;

  Triple operator+(Triple b) const { return {x + b.x, y + b.y, z + b.z}; }
  Triple operator-(Triple b) const { return {x - b.x, y - b.y, z - b.z}; }
  Triple operator*(double scale) const { return {x * scale, y * scale, z * scale}; }
  double dot(Triple b) const { return x * b.x + y * b.y + z * b.z; }
  double length() const { return std::sqrt(dot(*this)); }
  Triple unit() const { return *this * (1 / length()); }
  double largest() const { return std::fmax(x, std::fmax(y, z)); }
  double least() const { return std::fmin(x, std::fmin(y, z)); }
};

/// At that cosine to +z, and that many radians from +x towards +y.
inline Triple direction_at(double cosine, double azimuth = 0) {
  const double sine = std::sqrt(std::fmax(1 - cosine * cosine, 0));
  return {sine * std::cos(azimuth), sine * std::sin(azimuth), cosine};
}

/// The shading point. Unless told otherwise, the surface faces +z and its u runs along +x.
struct Setting {
  /// For a class-compiled material, by path. One number fills a vector or a colour.
  std::map<std::string, std::vector<double>> arguments = {};
  double ior = 1.5;          ///< behind the surface; in front it is 1
  bool thin_walled = false;  ///< tells that the material is, so that both sides are in air
  Triple normal = {0, 0, 1};
  Triple geom_normal = {0, 0, 1};
  Triple tangent = {1, 0, 0};
  Triple uv = {0.3, 0.6, 0};
};

struct Scatterer {
  enum class Kind : std::uint8_t { kSurface, kHair, kVolume, kEmitter };
  struct Value {
    Triple value;  ///< with the cosine, for an EDF too
    double pdf = 0;
  };
  struct Sample {
    Triple k2;
    Triple weight;
    double pdf = 0;
    int event = 0;  ///< of MdlEvent
  };

  Kind kind = Kind::kSurface;
  Setting setting;
  // An EDF ignores k1, and emits along k2.
  std::function<Value(Triple k1, Triple k2)> evaluate;
  std::function<double(Triple k1, Triple k2)> pdf;
  std::function<Sample(Triple k1, Triple xi)> sample;
};

/// The distribution functions at one path of some materials, compiled for this computer.
class Kernels {
 public:
  explicit Kernels(const std::vector<material::CompiledMaterial>& materials,
                   const std::string& path = "surface.scattering",
                   const backend::CodeOptions& options = {});

  /// After init. The material is one of those given, or has the same hash. The result keeps alive
  /// all that it needs.
  Scatterer at(const material::CompiledMaterial& material, const Setting& setting = {}) const;

 private:
  struct Linked;
  std::shared_ptr<Linked> linked_;
};

}  // namespace traxlab::test
