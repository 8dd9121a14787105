#pragma once

#include "compiler/backend/scalar/builder.hpp"

namespace traxlab::backend {

/// Larger routines are left to the target's compiler.
inline constexpr int kMostInlinedOperations = 32;

/// Whether it is at most so many operations, with one way out.
bool is_worth_inlining(const Routine& routine, int most_operations = kMostInlinedOperations);

/// Builds its body in place of a call, and returns its results. The library's operations are
/// charged to the line that calls them.
Flat inline_routine(Builder& builder, const Routine& routine, const Flat& arguments);

}  // namespace traxlab::backend
