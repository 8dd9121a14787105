#pragma once

#include "compiler/ir/value.hpp"

namespace traxlab::distill {

/// The struct that rules get from `fitted(measurement)`.
inline constexpr const char* kMeasuredLobes =
    "struct measured_lobes { color diffuse; color glossy; float alpha; color transmitted; };";

/// A value of that struct, `type`: the albedos of a measured BSDF seen from 30 degrees, and the
/// roughness of a GGX lobe like its highlight. All zero for an invalid one. Throws InputError for a
/// file that cannot be read.
ir::Value fit_measurement(const ir::Resource& measurement, const ir::Type* type);

}  // namespace traxlab::distill
