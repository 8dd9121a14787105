// The camera of the memory map, and the scale of its model. docs/scenes.md has the map.
#pragma once

#include "vector.hpp"

// Known to be private to one source, these are inlined where they are used once.
// Each program has its own copies, which clang then inlines by their real cost.
// NOLINTBEGIN(misc-definitions-in-headers)
namespace {

/// Uniform on the unit disc in x and y. Rejection needs no sine or cosine, which the chip lacks.
[[maybe_unused]] Vector random_on_disc() {
  for (;;) {
    const Vector point = {2 * trax_rand() - 1, 2 * trax_rand() - 1, 0};
    if (point.x * point.x + point.y * point.y < 1) return point;
  }
}

class Camera {
 public:
  /// x and y run from 0 to 1 across the picture.
  Ray ray_through(float x, float y) const {
    Vector on_lens = {0, 0, 0};
    if (has_lens()) on_lens = lens_point(random_on_disc());
    return {eye_ + on_lens, unit(to_picture(x, y) - on_lens)};
  }

  /// If so, only the picture's plane is in focus.
  bool has_lens() const { return aperture_ > 0; }
  /// From the eye, for a point of the unit disc.
  Vector lens_point(Vector on_disc) const {
    const Vector disc = on_disc * aperture_;
    return load_vector(address_, 21) * disc.x + load_vector(address_, 24) * disc.y;
  }
  Vector eye() const { return eye_; }
  Vector to_picture(float x, float y) const { return to_corner_ + across_ * x + up_ * y; }
  /// The picture's two edges.
  Vector across() const { return across_; }
  Vector up() const { return up_; }

 private:
  const int address_ = GetCamera();
  const Vector eye_ = load_vector(address_);
  // From the gaze, and not the stored corner, which has few bits to spare far from the origin.
  const Vector to_corner_ = load_vector(address_, 12) * loadf(address_, 32) +
                            load_vector(address_, 21) * loadf(address_, 28) +
                            load_vector(address_, 24) * loadf(address_, 30);
  const Vector across_ = load_vector(address_, 6), up_ = load_vector(address_, 9);
  const float aperture_ = loadf(address_, 27);
};

/// Above the rounding of a hit point, which grows with the model's size and its coordinates. It
/// also clears the padding of a flat surface's boxes, which a ray would otherwise have to search.
/// Any more would lift rays over small things that lie on a large floor.
[[maybe_unused]] float epsilon_for_model() {
  const Vector low = load_vector(GetBVH()), high = load_vector(GetBVH(), 3);
  return largest(high - low) * 0x1p-19F + max(largest(high), largest(-low)) * 0x1p-22F;
}

}  // namespace
// NOLINTEND(misc-definitions-in-headers)
