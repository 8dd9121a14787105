// On the host, a camera's rays march through fields side by side: see lanes.hpp.
#pragma once

#include "camera.hpp"

/// Lowers each hit to that on the field, as `FieldObject::meet` does.
inline void meet_field_together(int index, const Ray* rays, Hit* hits, int count) {
  const FieldObject field(index);
  FieldRay marching_rays[Lanes::kMost];
  int going[Lanes::kMost], going_count = 0;
  for (int i = 0; i < count; ++i) {
    if (field.enter(rays[i], hits[i].t, marching_rays[i])) going[going_count++] = i;
  }
  for (Lanes lanes; going_count > 0;) {
    field.sample_together(lanes, going_count,
                          [&](int i) { return marching_rays[going[i]].next(); });
    int kept = 0;
    for (int lane = 0; lane < going_count; ++lane) {
      FieldRay& ray = marching_rays[going[lane]];
      if (ray.march.take({lanes.distance[lane], lanes.rate[lane]})) {
        going[kept++] = going[lane];
      } else {
        field.leave(ray, hits[going[lane]]);
      }
    }
    going_count = kept;
  }
}

inline bool traces_packets() {
  return frame_has_fields && pass.layer.field_count > 0 && pass.samples <= Lanes::kMost;
}

/// The same picture as `trace_picture` gives.
OUT_OF_LINE inline void trace_packets() {
  PixelTracer tracer;
  PixelQueue queue(pass.target.width, pass.target.height);
  Pixel pixels[Lanes::kMost];
  Ray rays[Lanes::kMost];
  Hit hits[Lanes::kMost];
  for (bool has_more = true; has_more;) {
    int taken = 0, count = 0;
    for (; count + pass.samples <= Lanes::kMost && (has_more = queue.next(pixels[taken]));
         ++taken) {
      for (int sample = 0; sample < pass.samples; ++sample, ++count) {
        Spread unused;
        rays[count] = tracer.ray(pixels[taken], sample, unused);
        hits[count] = layer.nearest_mesh(rays[count]);
      }
    }
    for (int i = 0; i < pass.layer.field_count; ++i) meet_field_together(i, rays, hits, count);
    for (int i = 0; i < taken; ++i) {
      const int index = pixels[i].y * pass.target.width + pixels[i].x;
      store_texel(pass.target, index, tracer.trace(pixels[i], index, &hits[i * pass.samples]));
    }
  }
}
