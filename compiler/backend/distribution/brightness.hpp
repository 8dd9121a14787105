#pragma once

#include "compiler/backend/distribution/parts.hpp"

namespace traxlab::backend {

/// Fills in each part's `brightnesses`, from the tints and weights below it. They are nodes of
/// `scratch` that depend on no direction, so constants fold and init can cache the rest.
void guess_brightnesses(material::Dag& scratch, PartList& parts);

}  // namespace traxlab::backend
