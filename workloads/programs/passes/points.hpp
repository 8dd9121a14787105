// Particles and other sets of points. A set is a target of two rows, with a column for each point.
#pragma once

#include "fields.hpp"

/// As in field_kernels.mdl.
struct Point {
  Rgba position_and_radius;
  Rgba velocity_and_age;
};

/// Each point comes from `source`, or has not started, and goes through the kernel `steps` times.
OUT_OF_LINE inline void compute_points() {
  const pass_format::Points& points = pass.points;
  const int count = pass.target.width;
  MdlFloat3 rest[material_format::kMostTextureSpaces] = {};
  MdlState state = field_state;
  state.text_coords = rest;
  state.animation_time = pass.time;
  for (int index = atomicinc(0); index < count; index = atomicinc(0)) {
    Point point = {{}, {{}, -1}};
    if (points.source != 0) {
      const Rgba* const texels = trax_pointer<const Rgba>(points.source);
      point = {texels[index], texels[count + index]};
    }
    state.object_id = index;
    for (int step = 0; step < points.steps; ++step) {
      state.position = to_mdl(point.position_and_radius.rgb);
      state.motion = to_mdl(point.velocity_and_age.rgb);
      rest[0] = {point.position_and_radius.alpha, point.velocity_and_age.alpha, points.seconds};
      point = call<Point>(pass.kernel, state);
    }
    store_floats(pass.target.texels, index, point.position_and_radius);
    store_floats(pass.target.texels, count + index, point.velocity_and_age);
  }
}
