#pragma once

#include "compiler/distill/distill.hpp"
#include "tests/compiler/material/material_fixture.hpp"

namespace traxlab::test {

class Distilling : public Materials {
 protected:
  /// Loads `declarations`, and compiles the export called `it`.
  material::CompiledMaterial compiled(const std::string& declarations,
                                      const material::CompileOptions& options = {}) {
    return compile(instance(kHelpers + declarations), options);
  }

  material::CompiledMaterial with_bsdf(const std::string& bsdf) {
    return compiled("export material it() = of(" + bsdf + ");");
  }

  /// The models take longer to read than most materials take to distil.
  static const distill::Model& model(const std::string& name) {
    static std::map<std::string, distill::Model> models;
    return models.try_emplace(name, name).first->second;
  }

  /// A parameter that is a constant, or its first channel.
  static float number(const distill::Distilled& result, const std::string& name) {
    const ir::Value& value = result.parameters.at(name)->value;
    if (value.type() == nullptr) throw std::runtime_error(name + " is no constant");
    return (value.type()->is_compound() ? value[0] : value).as_float();
  }

 private:
  static constexpr const char* kHelpers = R"(
      float u() = texture_coordinate(0).x;
      float v() = texture_coordinate(0).y;
      bsdf matte(color c) = diffuse_reflection_bsdf(c);
      bsdf ggx(float alpha, color c = color(1.0)) = microfacet_ggx_smith_bsdf(alpha, tint: c);
      float3 leaning(float x, float y) =
          normalize(normal() + texture_tangent_u(0) * x + texture_tangent_v(0) * y);
  )";
};

}  // namespace traxlab::test
