// From a place in a target to the ray that is seen there.
#pragma once

#include "launch.hpp"

/// Through (x, y), each from -1 to 1, of a cube's face. The inverse of the texture look-up.
inline Vector toward_face(int face, float x, float y) {
  const float side = (face & 1) == 0 ? 1 : -1;
  return face < 2   ? Vector{side, y, -side * x}
         : face < 4 ? Vector{x, side, -side * y}
                    : Vector{side * x, y, side};
}

class Lens {
 public:
  /// Sets `screen_position`. `within` the pixel is from 0 to 1. The direction has length 1.
  OUT_OF_LINE Ray ray(Pixel pixel, MdlFloat2 within, Spread& spread) const {
    const int face = is_cube_ ? pixel.y / pass.target.width : 0;
    screen_position = {
        (static_cast<float>(pixel.x) + within.x) * pixel_width_,
        (static_cast<float>(pixel.y - face * pass.target.width) + within.y) * pixel_height_};
    const float x = 2 * screen_position.x - 1, y = 2 * screen_position.y - 1;
    const Vector position = as_vector(pass.view.position), z = as_vector(pass.view.z);
    const Vector across = as_vector(pass.view.x), up = as_vector(pass.view.y);
    const Vector dx = across * (2 * pixel_width_), dy = up * (2 * pixel_height_);
    if (pass.view.lens == pass_format::Lens::kOrthographic) {
      spread = {{dx, {}}, {dy, {}}};
      return {position + across * x + up * y + z * pass.view.near, z};
    }
    Vector gaze = z + across * x + up * y;
    spread = {{{}, dx}, {{}, dy}};
    if (is_cube_) {
      gaze = toward_face(face, x, y);
      spread.dx.direction = toward_face(face, x + 2 * pixel_width_, y) - gaze;
      spread.dy.direction = toward_face(face, x, y + 2 * pixel_height_) - gaze;
    } else if (pass.view.lens == pass_format::Lens::kAllAround) {
      const Vector own = unfolded(x, y);
      gaze = across * own.x + up * own.y + z * own.z;
    }
    const float scale = invsqrt(dot(gaze, gaze));
    spread.dx.direction = spread.dx.direction * scale;
    spread.dy.direction = spread.dy.direction * scale;
    return {position + gaze * (scale * pass.view.near), gaze * scale};
  }

 private:
  /// The inverse of lighting.mdl's octahedral map.
  static Vector unfolded(float x, float y) {
    const float across = max(x, -x), up = max(y, -y), z = 1 - across - up;
    if (z >= 0) return {x, y, z};
    return {__builtin_copysignf(1 - up, x), __builtin_copysignf(1 - across, y), z};
  }

  const bool is_cube_ = pass.view.lens == pass_format::Lens::kCube;
  const float pixel_width_ = 1 / static_cast<float>(pass.target.width);
  const float pixel_height_ = is_cube_ ? pixel_width_ : 1 / static_cast<float>(pass.target.height);
};
