// What every pass starts from: its record, its generated functions and its target.
#pragma once

#include "../frame.hpp"
#include "../material/surface_point.hpp"
#include "pass_format.hpp"

extern "C" MdlFunction* const frame_functions[];

/// Each thread's own copy.
inline const pass_format::Pass pass = *trax_pointer<const pass_format::Pass>(GetCamera());

struct Rgba {
  Color rgb;
  float alpha;
};

inline Vector as_vector(pass_format::Triple a) { return {a.x, a.y, a.z}; }

template <class Result>
TRAX_INLINE Result call(pass_format::Call kernel, const MdlState& state) {
  Result result;
  frame_functions[kernel.function](&result, &state, trax_pointer(pass.resources),
                                   trax_pointer(kernel.arguments), nullptr);
  return result;
}

/// From 0 to 1 across the target: where the sample that is being computed lies.
inline MdlFloat2 screen_position;

/// The state where there is no surface: the target is a unit square that faces +z.
class ScreenState {
 public:
  ScreenState() {
    const MdlFloat3 dx = {1 / static_cast<float>(pass.target.width), 0, 0};
    const MdlFloat3 dy = {0, 1 / static_cast<float>(pass.target.height), 0};
    for (int i = 0; i < mdl_texture_spaces; ++i) {
      spaces_[i] = spaces_dx_[i] = spaces_dy_[i] = {};
      tangents_u_[i] = {1, 0, 0};
      tangents_v_[i] = {0, 1, 0};
    }
    state_.position_dx = spaces_dx_[0] = dx;
    state_.position_dy = spaces_dy_[0] = dy;
  }
  ScreenState(const ScreenState&) = delete;

  /// At `screen_position`.
  const MdlState& here() {
    state_.position.x = spaces_[0].x = screen_position.x;
    state_.position.y = spaces_[0].y = screen_position.y;
    return state_;
  }

  const MdlState& looking(Vector direction) {
    state_.direction = to_mdl(direction);
    return here();
  }

 private:
  using PerSpace = MdlFloat3[material_format::kMostTextureSpaces];

  PerSpace spaces_, spaces_dx_, spaces_dy_, tangents_u_, tangents_v_;
  MdlState state_ = {.normal = {0, 0, 1},
                     .geom_normal = {0, 0, 1},
                     .animation_time = pass.time,
                     .text_coords = spaces_,
                     .tangent_u = tangents_u_,
                     .tangent_v = tangents_v_,
                     .world_to_object = kIdentityRows,
                     .object_to_world = kIdentityRows,
                     .meters_per_scene_unit = 1,
                     .direction = {0, 0, -1},
                     .text_coords_dx = spaces_dx_,
                     .text_coords_dy = spaces_dy_};
};

/// The nearest; a NaN gives 0.
inline unsigned to_byte(float value) {
  return static_cast<int>(min(max(value, 0.F), 1.F) * 255 + 0.5F);  // NOLINT(*-incorrect-roundings)
}

/// A search of a table is exact, and quicker than a power.
inline unsigned to_srgb_byte(float value) {
  int step = pass.srgb_steps;
  for (int stride = 128; stride > 0; stride >>= 1) {
    if (value >= loadf(step, stride)) step += stride;
  }
  return step - pass.srgb_steps;
}

inline void store_floats(int texels, int index, Rgba value) {
  const int address = texels + 4 * index;
  storef(value.rgb.x, address, 0);
  storef(value.rgb.y, address, 1);
  storef(value.rgb.z, address, 2);
  storef(value.alpha, address, 3);
}

OUT_OF_LINE inline void store_bytes(int index, Rgba value) {
  const auto [r, g, b] = value.rgb;
  const unsigned rgb = pass.target.format == pass_format::Format::kBytes
                           ? to_byte(r) | to_byte(g) << 8 | to_byte(b) << 16
                           : to_srgb_byte(r) | to_srgb_byte(g) << 8 | to_srgb_byte(b) << 16;
  storei(static_cast<int>(rgb | to_byte(value.alpha) << 24), pass.target.texels + index);
}

TRAX_INLINE void store_texel(const pass_format::Target& target, int index, Rgba value) {
  if (target.format == pass_format::Format::kFloats) {
    store_floats(target.texels, index, value);
  } else {
    store_bytes(index, value);
  }
}

/// Stores `value(pixel, index)` in this thread's share of the target.
template <class Value>
TRAX_INLINE void fill_target(const Value& value) {
  const pass_format::Target target = pass.target;
  PixelQueue queue(target.width, target.height);
  for (Pixel pixel; queue.next(pixel);) {
    const int index = pixel.y * target.width + pixel.x;
    store_texel(target, index, value(pixel, index));
  }
}
