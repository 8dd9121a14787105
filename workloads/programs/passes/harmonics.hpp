// Projections on the spherical harmonics of bands 0 to 2: of an environment, and of what each
// vertex sees of it (Sloan, Kautz and Snyder, "Precomputed Radiance Transfer", 2002).
#pragma once

#include "lens.hpp"
#include "shadows.hpp"

/// In the order of lighting.mdl's `harmonics`.
struct Harmonics {
  float values[pass_format::kHarmonics];

  explicit Harmonics(Vector d)
      : values{0.28209479F,
               0.48860251F * d.y,
               0.48860251F * d.z,
               0.48860251F * d.x,
               1.0925484F * d.x * d.y,
               1.0925484F * d.y * d.z,
               0.31539157F * (3 * d.z * d.z - 1),
               1.0925484F * d.x * d.z,
               0.54627422F * (d.x * d.x - d.y * d.y)} {}
};

/// Every texel of the cube, by its solid angle. The parts are fixed, so the sums are the same on
/// any machine. Alpha sums those angles, and scaling it to 4 pi takes out most of a small cube's
/// error.
OUT_OF_LINE inline void capture_harmonics() {
  using pass_format::kHarmonicParts, pass_format::kHarmonics;
  ScreenState state;
  const int size = static_cast<int>(call<Rgba>(pass.kernel, state.here()).alpha);
  const float step = 2 / static_cast<float>(size);
  for (int part; (part = atomicinc(0)) < kHarmonicParts;) {
    Color sums[kHarmonics] = {};
    float all_angles = 0;
    for (int row = part; row < 6 * size; row += kHarmonicParts) {
      const int face = row / size;
      const float y = (static_cast<float>(row - face * size) + 0.5F) * step - 1;
      for (int column = 0; column < size; ++column) {
        const Vector gaze = toward_face(face, (static_cast<float>(column) + 0.5F) * step - 1, y);
        const float nearness = invsqrt(dot(gaze, gaze)), angle = nearness * nearness * nearness;
        const Color light = call<Rgba>(pass.kernel, state.looking(gaze)).rgb * angle;
        const Harmonics basis(gaze * nearness);
        for (int k = 0; k < kHarmonics; ++k) sums[k] = sums[k] + light * basis.values[k];
        all_angles += angle;
      }
    }
    for (int k = 0; k < kHarmonics; ++k) {
      store_floats(pass.scratch, k * kHarmonicParts + part, {sums[k], all_angles});
    }
  }
  barrier(1);
  for (int k; (k = atomicinc(2)) < kHarmonics;) {
    Rgba sum = {};
    for (int part = 0; part < kHarmonicParts; ++part) {
      const int address = pass.scratch + 4 * (k * kHarmonicParts + part);
      sum = {sum.rgb + load_vector(address), sum.alpha + loadf(address, 3)};
    }
    store_floats(pass.target.texels, k, {sum.rgb * (size > 0 ? 12.566371F / sum.alpha : 0), 1});
  }
}

/// The rays follow a golden-angle spiral on the unit disc, lifted to the hemisphere, so that they
/// are spread evenly with the density of the cosine.
OUT_OF_LINE inline void compute_transfer() {
  constexpr float kTurnCosine = -0.73736888F, kTurnSine = 0.67549029F;
  for (int index; (index = atomicinc(0)) < pass.layer.vertex_count;) {
    const auto vertex = trax_pointer<const pass_format::Vertex>(pass.layer.vertices)[index];
    const Vector normal = as_vector(vertex.normal);
    Vector spoke =
        unit(cross(normal, normal.x * normal.x < 0.5F ? Vector{1, 0, 0} : Vector{0, 1, 0}));
    const float share = 1 / static_cast<float>(vertex.rays);
    float sums[pass_format::kHarmonics] = {};
    for (int i = 0; i < vertex.rays; ++i) {
      const float area = (static_cast<float>(i) + 0.5F) * share;
      const Vector direction = spoke * sqrt(area) + normal * sqrt(1 - area);
      spoke = unit(spoke * kTurnCosine + cross(normal, spoke) * kTurnSine);
      const float light =
          light_along(leaving(as_vector(vertex.position), normal, direction), kFarAway);
      if (light == 0) continue;
      const Harmonics basis(direction);
      for (int k = 0; k < pass_format::kHarmonics; ++k) sums[k] += light * basis.values[k];
    }
    for (int k = 0; k < pass_format::kHarmonics; ++k) {
      storef(sums[k] * (3.14159265F * share), pass.layer.transfer + pass_format::kHarmonics * index,
             k);
    }
  }
}
