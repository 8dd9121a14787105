// Where a ray meets a field, by sphere tracing (Hart, 1996).
#pragma once

#include "../vector.hpp"

/// What a field's `field_step` kernel gives.
struct FieldSample {
  float distance;
  float rate;  ///< the step that is safe for each unit of distance
};

struct March {
  enum class Ending { kMissed, kHit, kUnfinished };

  float t;
  int steps;
  Ending ending;
  bool is_closing_in;  ///< of one that is unfinished: it was near the surface, and getting nearer
};

struct MarchLimits {
  float start, end;
  float min_distance;
  int max_steps;
};

/// `sample(t)` is the field along a ray. A ray that starts at 0 may be on the surface, or inside
/// it.
///
/// A step may be longer than is safe: as long as would just do if the clearance went on changing as
/// it has (Ban and Valasek, 2023). It stands only if the clear balls at its two ends overlap.
template <class Sample>
TRAX_INLINE March march(const Sample& sample, const MarchLimits& limits) {
  using Ending = March::Ending;
  const float near = limits.min_distance;
  float t = limits.start;
  int steps = 1;
  FieldSample here = sample(t);
  // The surface that it starts on is not the one that it looks for.
  for (float stride = 2 * near; limits.start == 0 && __builtin_fabsf(here.distance) < 1.5F * near;
       stride += stride) {
    if ((t += stride) > limits.end) return {t, steps, Ending::kMissed};
    if (steps++ == limits.max_steps) return {t, limits.max_steps, Ending::kUnfinished};
    here = sample(t);
  }
  const float side = limits.start == 0 && here.distance < 0 ? -1 : 1;
  float away = side * here.distance, clear = away * here.rate;
  float slope = -1;  // of the clearance, smoothed
  for (;; ++steps) {
    if (__builtin_fabsf(away) < near) return {t, steps, Ending::kHit};
    if (t + clear > limits.end) return {t, steps, Ending::kMissed};
    if (steps == limits.max_steps) break;
    const float stride = clear * (2 / (1 - slope));
    const FieldSample there = sample(t + stride);
    const float next_away = side * there.distance, next_clear = next_away * there.rate;
    if (slope > -1 && stride > clear + next_clear) {
      slope = -1;
      continue;
    }
    // A field that is steeper than its bound can be entered. The steps then lead back, unstretched.
    slope = next_clear > 0
                ? max(min(0.7F * slope + 0.3F * (next_clear - clear) / stride, 0.4F), -1.F)
                : -1;
    t += stride;
    if (t < limits.start) return {limits.start, steps + 1, Ending::kHit};
    away = next_away;
    clear = next_clear;
  }
  return {t, steps, Ending::kUnfinished, slope < 0 && away < 32 * near + 0.02F * t};
}
