// Calls lobe_evaluate or lobe_sample CALLS times, in random directions, for lobe_costs.py.
//
//   --param calls=0, 1 or 2    neither, evaluate or sample
//   -D EMITS                   the lobe is an EDF
#include "compiler/backend/target/mdl_types.h"
#include "workloads/programs/frame.hpp"

#ifdef EMITS
using Evaluated = MdlEdfEvaluateData;
using Sampled = MdlEdfSampleData;
#else
using Evaluated = MdlBsdfEvaluateData;
using Sampled = MdlBsdfSampleData;
#endif

extern "C" MdlDataFunction<Evaluated> lobe_evaluate;
extern "C" MdlDataFunction<Sampled> lobe_sample;

namespace {

// Called through these, neither is inlined or folded.
MdlDataFunction<Evaluated>* volatile evaluate = lobe_evaluate;
MdlDataFunction<Sampled>* volatile sample = lobe_sample;

MdlFloat3 random_above() {
  const Vector k = unit(Vector{2 * trax_rand() - 1, 2 * trax_rand() - 1, trax_rand()});
  return {k.x, k.y, k.z};
}

}  // namespace

void trax_main() {
  static constexpr MdlFloat4 kIdentity[3] = {{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}};
  static constexpr MdlFloat3 kTangent = {1, 0, 0};
  const MdlState state = {.normal = {0, 0, 1},
                          .geom_normal = {0, 0, 1},
                          .tangent_u = &kTangent,
                          .object_to_world = kIdentity};
  const void* const resources = trax_pointer(trax_data("resources").address);
  const void* const arguments = trax_pointer(trax_data("arguments").address);
  const int calls = trax_param_int("calls", 0);
  for (int i = 0; i < CALLS; ++i) {
    Evaluated evaluated{};
    Sampled sampled{};
    evaluated.k1 = sampled.k1 = random_above();
    sampled.xi = {trax_rand(), trax_rand(), trax_rand()};
#ifndef EMITS
    evaluated.k2 = random_above();
    evaluated.ior1 = sampled.ior1 = {1, 1, 1};
    evaluated.ior2 = sampled.ior2 = {1.5F, 1.5F, 1.5F};
#endif
    if (calls == 1) evaluate(&evaluated, &state, resources, arguments);
    if (calls == 2) sample(&sampled, &state, resources, arguments);
  }
}
