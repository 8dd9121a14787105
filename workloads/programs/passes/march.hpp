// Where a ray meets a field, by sphere tracing (Hart, 1996).
#pragma once

#include "../vector.hpp"

/// What a field's `field_step` kernel gives.
struct FieldSample {
  float distance;
  float rate;  ///< the step that is safe for each unit of distance
};

struct MarchLimits {
  float start, end;
  float min_distance;
  int max_steps;
};

/// One ray. If it starts at 0, it may be on the surface or inside it.
///
/// A step may be longer than is safe: as long as would just do if the clearance went on changing as
/// it has. It stands only if the clear balls at its two ends overlap.
class March {
 public:
  March() = default;
  explicit March(const MarchLimits& limits) : limits_(limits), t_(limits.start) {}

  /// Where the field is wanted next; or, once it is over, where it ended.
  float next() const { return t_ + stride_; }

  /// Takes the field's value at `next`, and says whether it goes on.
  TRAX_INLINE bool take(FieldSample sample) {
    ++steps_;
    if (side_ == 0 ? set_out(sample) : advance(sample)) {
      if (__builtin_fabsf(away_) < limits_.min_distance || t_ < limits_.start) return end(true);
      stride_ = clear_ * (2 / (1 - slope_));
    }
    if (t_ + clear_ > limits_.end) return end(false);
    if (steps_ < limits_.max_steps) return true;
    is_unfinished_ = true;
    // One that is near the surface and getting nearer would leave a hole.
    return end(side_ != 0 && slope_ < 0 && away_ < 32 * limits_.min_distance + 0.02F * t_);
  }

  bool is_hit() const { return is_hit_; }
  bool is_unfinished() const { return is_unfinished_; }
  /// -1 if it set out inside the solid and 1 if outside; 0 while it is still on the surface.
  float side() const { return side_; }
  /// The field's distance where it ended.
  float away() const { return away_; }
  int steps() const { return steps_; }

 private:
  /// The surface that it starts on is not the one that it looks for. Says whether it has left that.
  bool set_out(FieldSample sample) {
    t_ += stride_;
    if (limits_.start == 0 && __builtin_fabsf(sample.distance) < 1.5F * limits_.min_distance) {
      stride_ = 2 * max(stride_, limits_.min_distance);
      return false;
    }
    side_ = limits_.start == 0 && sample.distance < 0 ? -1 : 1;
    away_ = side_ * sample.distance;
    clear_ = away_ * sample.rate;
    return true;
  }

  /// Says whether the step stands.
  bool advance(FieldSample sample) {
    const float away = side_ * sample.distance, clear = away * sample.rate;
    if (slope_ > -1 && stride_ > clear_ + clear) {
      slope_ = -1;
      stride_ = clear_;
      return false;
    }
    // A field that is steeper than its bound can be entered. The steps then lead back, unstretched.
    const float blend = 0.7F * slope_ + 0.3F * (clear - clear_) / stride_;
    slope_ = clear > 0 ? max(min(blend, 0.4F), -1.F) : -1;
    t_ += stride_;
    away_ = away;
    clear_ = clear;
    return true;
  }

  bool end(bool is_hit) {
    is_hit_ = is_hit;
    t_ = max(t_, limits_.start);
    stride_ = 0;
    return false;
  }

  MarchLimits limits_ = {};
  float t_ = 0, stride_ = 0;
  float side_ = 0;
  float away_ = 0, clear_ = 0;
  float slope_ = -1;  // of the clearance, smoothed
  int steps_ = 0;
  bool is_hit_ = false, is_unfinished_ = false;
};
