// What can be told of a material without shading a point.
#pragma once

#include <span>

#include "compiler/material/compiled_material.hpp"

namespace traxlab::tracer {

struct MaterialTraits {
  struct Side {
    /// A guess at its intensity, in which whatever varies counts as 1. It is 0 only if it is dark.
    double intensity = 0;
    bool is_power = false;
  };

  Side front, back;
  bool has_cutout = false;
  bool has_volume = false;
  bool is_hair = false;  ///< it has a hair BSDF and no other

  bool emits() const { return front.intensity > 0 || back.intensity > 0; }
  /// A guess, for an object of that area.
  double exitance(double area) const;
};

/// With the arguments that it has.
MaterialTraits traits_of(const material::CompiledMaterial& material);

/// With those in their place.
MaterialTraits traits_of(const material::CompiledMaterial& material,
                         std::span<const ir::Value> arguments);

/// With any arguments.
MaterialTraits traits_of_class(const material::CompiledMaterial& material);

}  // namespace traxlab::tracer
