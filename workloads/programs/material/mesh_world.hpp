// The model as the path tracer sees it: what a ray hits, and then what the surface is like there.
// Any class with these public members can take its place; ball.cc has another.
#pragma once

#include "../bvh.hpp"
#include "choice.hpp"
#include "surface_point.hpp"

class MeshWorld {
 public:
  using Hit = ::Hit;

  /// The addresses of what `tracer::pack_corners` and `tracer::pack_emitters` make. With 0 for the
  /// second, no triangle is drawn as a light.
  MeshWorld(int corners, int emitters) : corners_(corners), emitters_(emitters) {}

  Hit nearest_hit(const Ray& ray, float max_t) const { return bvh_.nearest_hit(ray, max_t); }
  bool is_blocked(const Ray& ray, float max_t) const { return bvh_.is_blocked(ray, max_t); }
  int material_at(const Hit& hit) const { return loadi(hit.triangle, kMaterial); }

  /// The ray's direction has length 1.
  OUT_OF_LINE void describe(const Hit& hit, const Ray& ray, const Spread& spread,
                            SurfacePoint& point) const {
    const Triangle triangle = bvh_.load_triangle(hit.triangle);
    point.material = material_at(hit);
    // From the triangle, not along the ray, where the error would grow with the distance.
    point.position = triangle.corner + (triangle.edge_u * hit.u + triangle.edge_v * hit.v);
    // With one edge at length 1, the square of the product fits a float at any scale of model.
    point.face_normal = unit(cross(unit(triangle.edge_v), triangle.edge_u));
    point.dx.position = change_at_hit(spread.dx, ray.direction, hit.t, point.face_normal);
    point.dy.position = change_at_hit(spread.dy, ray.direction, hit.t, point.face_normal);

    const Blend blend(hit, triangle, point);
    const int index = loadi(hit.triangle, kIndex);
    const int stride = corner_format::words(mdl_texture_spaces);
    const int corners = corners_ + 3 * stride * index;
    set_normal(blend.of(normals_ + 9 * index, 3), point);
    set_tangents(blend.of(corners + corner_format::kTangentU, stride).value,
                 blend.of(corners + corner_format::kTangentV, stride).value, point);
    for (int i = 0; i < mdl_texture_spaces; ++i) {
      const Blended space = i == 0
                                ? blend.of(texture_coordinates_ + 9 * index, 3)
                                : blend.of(corners + corner_format::kSpaces + 3 * (i - 1), stride);
      point.spaces[i] = space.value;
      point.dx.spaces[i] = space.dx;
      point.dy.spaces[i] = space.dy;
    }
  }

  bool has_emitters() const { return emitters_.count > 0; }

  /// A point of a glowing triangle, from three numbers in [0, 1).
  Hit draw_emitter(Vector random) const {
    const int index = loadi(emitters_.items() + emitters_.draw(random.z));
    const float root = sqrt(random.x);
    return {0, GetStartTriangles() + kTriangleWords * index, 1 - root, root * random.y};
  }

  /// With which `draw_emitter` gives a point of that material, for each unit of area.
  float emitter_density(int material) const {
    return has_emitters() ? loadf(emitters_.items() + emitters_.count + material) : 0;
  }

 private:
  static constexpr int kTriangleWords = 11, kIndex = 9, kMaterial = 10;

  struct Blended {
    Vector value, dx, dy;
  };

  /// Interpolates between a triangle's corners, at the hit and across a pixel.
  class Blend {
   public:
    Blend(const Hit& hit, const Triangle& triangle, const SurfacePoint& point)
        : u_(along(hit.u, triangle.edge_u, triangle.edge_v, point)),
          v_(along(hit.v, triangle.edge_v, triangle.edge_u, point)) {}

    TRAX_INLINE Blended of(int first, int stride) const {
      const Vector corner = load_vector(first, stride);
      const Vector by_u = load_vector(first) - corner;
      const Vector by_v = load_vector(first, 2 * stride) - corner;
      return {corner + by_u * u_.value + by_v * v_.value, by_u * u_.dx + by_v * v_.dx,
              by_u * u_.dy + by_v * v_.dy};
    }

   private:
    struct Weight {
      float value, dx, dy;
    };

    static Weight along(float value, Vector edge, Vector other_edge, const SurfacePoint& point) {
      const Vector across = cross(other_edge, point.face_normal);
      const float area = dot(edge, across), scale = area != 0 ? 1 / area : 0;
      return {value, dot(point.dx.position, across) * scale,
              dot(point.dy.position, across) * scale};
    }

    Weight u_, v_;
  };

  /// Where a file's normals and its order of corners disagree on the front, the normals are right.
  static void set_normal(const Blended& blended, SurfacePoint& point) {
    const float square = dot(blended.value, blended.value);
    const float scale = square > 1e-12F ? invsqrt(square) : 0;
    const Vector normal = scale > 0 ? blended.value * scale : point.face_normal;
    point.normal = normal;
    point.face_normal = facing(point.face_normal, -normal);
    point.dx.normal = (blended.dx - normal * dot(blended.dx, normal)) * scale;
    point.dy.normal = (blended.dy - normal * dot(blended.dy, normal)) * scale;
  }

  static void set_tangents(Vector along_u, Vector along_v, SurfacePoint& point) {
    const Vector normal = point.normal;
    const Vector across = across_from(normal, along_u);
    point.tangent_u = cross(across, normal);
    point.tangent_v = facing(across, -along_v);
  }

  const Bvh bvh_{};
  const int normals_ = loadi(0, TRAX_START_NORMALS);
  const int texture_coordinates_ = loadi(0, TRAX_START_TEX_COORDS);
  const int corners_;
  const Choice emitters_;
};
