#pragma once

#include "compiler/backend/distribution/library.hpp"
#include "compiler/backend/distribution/parts.hpp"

namespace traxlab::backend {

/// The scalars of a Share of ::traxlab::combiners: a weight of three, and a chance.
inline constexpr std::size_t kShareSize = 4;

/// What a part has to work with.
struct PartInputs {
  Flat share;
  Flat view;
  Flat meeting;  ///< or k2 itself, for an EDF
  Flat k2;
  Library::Arguments arguments;
  Library::Arguments brightnesses;
};

/// Builds the Share that a layer, mix or modifier hands to each of its children, one after another.
Flat divide_share(const Library& library, const Part& part, bool is_edf, const PartInputs& inputs);

/// Whether that takes so few operations that a test to skip them would not pay.
bool is_cheap_to_divide(const Part& part);

}  // namespace traxlab::backend
