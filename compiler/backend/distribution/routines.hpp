#pragma once

#include "compiler/backend/distribution/walk.hpp"

namespace traxlab::backend {

/// Each takes the inputs of its record in target/mdl_types.h, and gives its results. The pdf
/// function is what is left of `evaluate` when only its last result is wanted.
struct DistributionRoutines {
  const Routine* evaluate;
  const Routine* sample;
};

/// The routines' names start with `name`.
DistributionRoutines lower_distribution(Program& program, const DistributionSource& source,
                                        const TextResults& cache, const std::string& name);

}  // namespace traxlab::backend
