// The rules by which a Dag simplifies. Each gives an equal node, or null if it knows of none.
#pragma once

#include "compiler/material/dag.hpp"

namespace traxlab::material {

const Node* simplify_operation(Dag& dag, ir::Op op, const ir::Type* type, const Nodes& operands,
                               ir::Location location);

/// Of a call of an external function. It may also replace arguments that cannot matter.
const Node* simplify_external(Dag& dag, const ir::Function& function, Nodes& arguments);

/// Whether a thin film above this layer or modifier changes its Fresnel term, and goes no further
/// down: appendix H of the specification.
bool stops_film(const ir::Function& function);

/// While one lives, this thread keeps a layer of weight 0 that `stops_film`, to shield its base.
class FilmsExpected {
 public:
  FilmsExpected();
  FilmsExpected(const FilmsExpected&) = delete;
  FilmsExpected& operator=(const FilmsExpected&) = delete;
  ~FilmsExpected();
};

/// What an external function gives whatever else it is asked, if its resource decides that.
std::optional<ir::Value> answer_from_resource(const ir::Function& function,
                                              const ir::Value& first_argument);

}  // namespace traxlab::material
