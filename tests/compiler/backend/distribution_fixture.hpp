#pragma once

#include <fmt/core.h>

#include "tests/compiler/backend/fixture.hpp"
#include "tests/compiler/lobes/statistics.hpp"

namespace traxlab::test {

class Distributions : public Backend {
 protected:
  /// The material of those parameters and fields. It sees ::df's names without their prefix, and
  /// some lobes as functions of no arguments.
  material::CompiledMaterial material_of(const std::string& parameters, const std::string& fields,
                                         material::Mode mode = material::Mode::kClass) {
    constexpr const char* kText = R"(mdl 1.10; import ::state::*; import ::math::*; import ::tex::*;
      using ::df import *;
      export material m({}) = let {{
        bsdf matte = diffuse_reflection_bsdf();
        bsdf veil = diffuse_transmission_bsdf();
        bsdf mirror = specular_bsdf();
        bsdf clear = specular_bsdf(mode: scatter_transmit);
        bsdf satin = microfacet_ggx_smith_bsdf(0.3, 0.2);
        bsdf frost = microfacet_ggx_smith_bsdf(0.3, mode: scatter_transmit);
      }} in material({});)";
    const auto file = folder_.write(fmt::format("m{}.mdl", runs_++),
                                    fmt::format(fmt::runtime(kText), parameters, fields));
    return compile(loader_.load_file(file), "m", mode);
  }

  material::CompiledMaterial scattering(const std::string& bsdf,
                                        const std::string& parameters = "") {
    return material_of(parameters, "surface: material_surface(" + bsdf + ")");
  }

  /// Each at the default shading point, from one link unit.
  std::vector<Scatterer> scatterers(const std::vector<std::string>& bsdfs) {
    std::vector<material::CompiledMaterial> materials;
    materials.reserve(bsdfs.size());
    for (const std::string& bsdf : bsdfs) materials.push_back(scattering(bsdf));
    return link(materials, "surface.scattering");
  }

  static std::vector<Scatterer> link(const std::vector<material::CompiledMaterial>& materials,
                                     const std::string& path) {
    const Kernels kernels(materials, path);
    std::vector<Scatterer> all;
    all.reserve(materials.size());
    for (const material::CompiledMaterial& material : materials)
      all.push_back(kernels.at(material));
    return all;
  }
};

MATCHER_P2(IsNear, expected, tolerance,
           fmt::format("is near ({}, {}, {})", expected.x, expected.y, expected.z)) {
  *result_listener << fmt::format("it is ({}, {}, {})", arg.x, arg.y, arg.z);
  return (arg - expected).length() <= tolerance;
}

inline Triple grey(double level) { return {level, level, level}; }

}  // namespace traxlab::test
