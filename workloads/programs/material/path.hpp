// A path from the camera, and the places where it scatters.
#pragma once

#include "media.hpp"
#include "sampler.hpp"

/// These compare exactly, so that a NaN is never taken for nothing and lost.
inline bool is_black(Color a) { return a.x == 0 && a.y == 0 && a.z == 0; }
inline bool is_finite(Vector a) { return (a.x + a.y + a.z) * 0 == 0; }

struct Path {
  Ray ray;
  Spread spread;
  Media media;
  const Sampler& sampler;
  int& rays;

  Color light = {0, 0, 0};
  Color filter = {1, 1, 1};  ///< the share of light from here on that reaches the eye
  Vector last_vertex = ray.origin;
  float first_filter = 1;  ///< the largest channel of `filter` after the first event
  float last_pdf = 0;      ///< of the ray's direction; 0 from the camera and from a specular event
  bool is_sharp = true;    ///< every event so far was specular
  int bounces = 0;         ///< off the outside of a surface
  int steps = 0;           ///< through a surface, or within an object
  int holes = 0;           ///< that the ray has passed through

  bool is_from_camera() const { return bounces + steps == 0; }
};

/// Where a path scatters: on a surface, or in a volume.
class Vertex {
 public:
  /// In a volume, the `face_normal` is zero.
  Vertex(const Path& path, const Shader& shader, const SurfacePoint& point, Vector face_normal)
      : shader(shader),
        point(point),
        k1(-path.ray.direction),
        media_(path.media),
        from_back_(dot(face_normal, k1) < 0),
        towards_eye_(from_back_ ? -face_normal : face_normal),
        exit_(is_black(face_normal) ? 0 : media_.exit_from(point.material, from_back_)) {}

  /// A record for the shader, with the inputs that all three have.
  template <class Data>
  Data data() const {
    constexpr MdlFloat3 kMaterials = {MDL_USE_MATERIAL_IOR, MDL_USE_MATERIAL_IOR,
                                      MDL_USE_MATERIAL_IOR};
    Data data;
    data.ior1 = exit_ != 0 && media_.is_current(exit_) ? kMaterials : to_mdl(media_.current().ior);
    data.ior2 = exit_ != 0 ? to_mdl(media_.after_leaving(exit_).ior) : kMaterials;
    data.k1 = to_mdl(k1);
    return data;
  }

  /// In a volume, or on the inside of an object's surface.
  bool is_within() const { return exit_ != 0 || is_black(towards_eye_); }
  bool crosses(Vector direction) const { return dot(direction, towards_eye_) < 0; }

  /// Where a ray in that direction starts, clear of the surface.
  Vector origin(Vector direction, float epsilon) const {
    return point.position + towards_eye_ * (crosses(direction) ? -epsilon : epsilon);
  }

  /// Of a ray that leaves in that direction.
  OUT_OF_LINE Medium medium_towards(Vector direction) const {
    if (!crosses(direction)) return media_.current();
    if (exit_ != 0) return media_.after_leaving(exit_);
    return encloses() ? Medium::behind(shader, point, from_back_) : media_.current();
  }

  /// Takes the path's media through the surface.
  OUT_OF_LINE void cross(Media& media) const {
    if (exit_ != 0) return media.leave(exit_);
    if (encloses()) media.enter(Medium::behind(shader, point, from_back_));
  }

  const Shader& shader;
  const SurfacePoint& point;
  const Vector k1;

 private:
  bool encloses() const {
    return !shader.has(material_format::kIsHair) &&
           shader.value<int>(material_format::kThinWalled) == 0;
  }

  const Media& media_;
  const bool from_back_;
  const Vector towards_eye_;
  const int exit_;
};

/// A surface of hair is a sheet of fibres, too fine to see, that run along its tangent_u. This
/// moves the point to one of them, at a random distance from its axis as `k1` sees it.
inline void move_to_fibre(SurfacePoint& point, Vector k1, float random) {
  const Vector across = cross(point.tangent_u, k1);
  if (dot(across, across) < 1e-12F) return;
  const Vector side = unit(across);
  const float offset = 2 * random - 1;
  point.normal = cross(side, point.tangent_u) * sqrt(1 - offset * offset) + side * offset;
  point.face_normal = point.normal;
  point.tangent_v = cross(point.normal, point.tangent_u);
}
