// A shader asks for its shadow rays one at a time. So on the host, packets.hpp first rehearses the
// lights at many points, and marches the rays that they ask for side by side.
#pragma once

#include "fields.hpp"

inline struct ForeseenShadows {
  Ray rays[Lanes::kMost];
  float reaches[Lanes::kMost];
  Hit hits[Lanes::kMost];
  MarchTally tallies[Lanes::kMost];  ///< each counts only if its ray is asked for again
  int count;
  bool is_rehearsing;
  int first, end;  ///< those of the pixel that is being shaded

  /// False if the ray has still to be marched. A rehearsal's rays meet nothing.
  bool recall(const Ray& ray, Hit& hit) {
    if (is_rehearsing && count < Lanes::kMost) {
      rays[count] = ray;
      reaches[count] = hit.t;
      hits[count] = hit;
      tallies[count++] = {};
    }
    for (int i = first; i < end && !is_rehearsing; ++i) {
      if (reaches[i] != hit.t || __builtin_memcmp(&rays[i], &ray, sizeof ray) != 0) continue;
      marching += tallies[i];
      hit = hits[i];
      return true;
    }
    return is_rehearsing;
  }
} foreseen_shadows = {};
