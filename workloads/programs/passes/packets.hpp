// On the host, a camera's rays march through fields side by side: see lanes.hpp.
#pragma once

#include "camera.hpp"

/// Lowers each hit to that on the field, as `FieldObject::meet` does.
inline void meet_field_together(int index, const Ray* rays, Hit* hits, MarchTally* tallies,
                                int count) {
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
        field.leave(ray, hits[going[lane]], tallies[going[lane]]);
      }
    }
    going_count = kept;
  }
}

inline void meet_fields_together(const Ray* rays, Hit* hits, MarchTally* tallies, int count) {
  for (int i = 0; i < pass.layer.field_count; ++i)
    meet_field_together(i, rays, hits, tallies, count);
}

/// The most pixels whose rays, and a shadow ray for each light, fit the lanes.
inline int pixels_in_packet() {
  if (!frame_has_fields || pass.layer.field_count == 0) return 0;
  const int pixels = Lanes::kMost / pass.samples, lit = pixels / (pass.light_count + 1);
  return lit > 0 ? lit : pixels > 0 ? 1 : 0;
}

class Packet {
 public:
  /// False once there are no more pixels.
  bool fill(PixelQueue& queue) {
    for (size_ = 0; size_ < most_ && has_more_ && (has_more_ = queue.next(pixels_[size_]));)
      ++size_;
    return size_ > 0;
  }

  void trace() {
    find_first_hits();
    ForeseenShadows& shadows = foreseen_shadows;
    int starts[Lanes::kMost + 1] = {shadows.count = 0};
    for (int i = 0; i < size_; ++i) {
      for (int sample = 0; sample < pass.samples && rehearses_; ++sample)
        rehearse(i * pass.samples + sample);
      starts[i + 1] = shadows.count;
    }
    meet_fields_together(shadows.rays, shadows.hits, shadows.tallies, shadows.count);
    const int marched = marching.rays;
    for (int i = 0; i < size_; ++i) {
      shadows.first = starts[i];
      shadows.end = starts[i + 1];
      const int index = pixels_[i].y * pass.target.width + pixels_[i].x;
      store_texel(pass.target, index, tracer_.trace(pixels_[i], index, &hits_[i * pass.samples]));
    }
    // If its shaders marched no rays, the next packet's are not likely to.
    rehearses_ = marching.rays != marched;
  }

 private:
  void find_first_hits() {
    const int count = size_ * pass.samples;
    MarchTally tallies[Lanes::kMost] = {};
    for (int i = 0; i < count; ++i) {
      Spread unused;
      rays_[i] = tracer_.ray(pixels_[i / pass.samples], i % pass.samples, unused);
      hits_[i] = layer.nearest_mesh(rays_[i]);
    }
    meet_fields_together(rays_, hits_, tallies, count);
    for (int i = 0; i < count; ++i) marching += tallies[i];
  }

  /// Only the rays are kept, so a guess at the rest of the point does no harm.
  void rehearse(int ray) const {
    const Hit& hit = hits_[ray];
    if (!hit) return;
    SurfacePoint point = {};
    if (Rgba unused; FieldObject::is_on_one(hit)) {
      FieldObject::of(hit).locate(rays_[ray], hit.t, point);
    } else {
      layer.describe(hit, rays_[ray], {}, point, unused);
    }
    const PointState state(point, pass.time, 1);
    const int traced = rays_traced;
    shading.begin(hit, -rays_[ray].direction, false);
    foreseen_shadows.is_rehearsing = true;
    for (int i = 0; i < pass.light_count; ++i) shading.light(i, state);
    foreseen_shadows.is_rehearsing = false;
    rays_traced = traced;
  }

  const int most_ = pixels_in_packet();
  PixelTracer tracer_;
  Pixel pixels_[Lanes::kMost];
  Ray rays_[Lanes::kMost];
  Hit hits_[Lanes::kMost];
  int size_ = 0;
  bool has_more_ = true, rehearses_ = false;
};

/// The same picture as `trace_picture` gives.
OUT_OF_LINE inline void trace_packets() {
  PixelQueue queue(pass.target.width, pass.target.height);
  for (Packet packet; packet.fill(queue);) packet.trace();
}
