// Calls a BSDF's init at every pixel, and then the function that --param function=N picks.
#include "compiler/backend/target/mdl_types.h"
#include "trax.hpp"

extern "C" MdlInitFunction bsdf_init;
extern "C" MdlBsdfEvaluateFunction bsdf_evaluate;
extern "C" MdlBsdfSampleFunction bsdf_sample;
extern "C" MdlBsdfPdfFunction bsdf_pdf;

enum Function { kNone, kInit, kEvaluate, kSample, kPdf };

/// Anywhere above the surface.
MdlFloat3 random_direction() {
  const float x = 1.4F * trax_rand() - 0.7F, y = 1.4F * trax_rand() - 0.7F;
  return {x, y, __builtin_sqrtf(1 - x * x - y * y)};
}

void trax_main() {
  const void* const resources = trax_pointer(trax_data("resources").address);
  const void* const arguments = trax_pointer(trax_data("arguments").address);
  const int function = trax_param_int("function", kNone), pixels = GetXRes() * GetYRes();
  const MdlFloat3 up = {0, 0, 1}, along = {1, 0, 0}, across = {0, 1, 0};
  const MdlFloat3 air = {1, 1, 1}, own = {MDL_USE_MATERIAL_IOR, 0, 0};
  MdlFloat4 cache[16];
  for (int pixel = atomicinc(0); pixel < pixels; pixel = atomicinc(0)) {
    const MdlFloat3 k1 = random_direction(), k2 = random_direction();
    const MdlFloat3 xi = {trax_rand(), trax_rand(), trax_rand()};
    MdlState state = {up, up, xi, 0, &xi, &along, &across, cache};
    MdlBsdfEvaluateData evaluated = {air, own, k1, k2};
    MdlBsdfSampleData sampled = {air, own, k1, xi};
    MdlBsdfPdfData density = {air, own, k1, k2};
    // So that making the records costs the same, whichever is used.
    asm volatile("" : : "r"(&state), "r"(&evaluated), "r"(&sampled), "r"(&density) : "memory");
    if (function >= kInit) bsdf_init(&state, resources, arguments);
    if (function == kEvaluate) bsdf_evaluate(&evaluated, &state, resources, arguments);
    if (function == kSample) bsdf_sample(&sampled, &state, resources, arguments);
    if (function == kPdf) bsdf_pdf(&density, &state, resources, arguments);
  }
}
