// Affine transforms, in double precision so that a long chain of nodes loses nothing.
#pragma once

#include <array>
#include <span>

#include "workloads/scene/geometry.hpp"

namespace traxlab::scene::gltf {

struct Transform {
  using Column = std::array<double, 3>;

  /// Where x, y and z go, and then the translation.
  std::array<Column, 4> columns{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {0, 0, 0}}};

  /// From `element(i)`, the 16 numbers of a matrix by columns.
  template <class Function>
  static Transform of_matrix(const Function& element) {
    Transform result;
    for (int i = 0; i < 12; ++i) result.columns[i / 3][i % 3] = element(i / 3 * 4 + i % 3);
    return result;
  }

  /// Scales, turns by a quaternion of any length, and moves. An empty part does nothing.
  static Transform of_parts(std::span<const double> translation, std::span<const double> rotation,
                            std::span<const double> scale) {
    Transform result;
    if (!rotation.empty()) {
      const double x = rotation[0], y = rotation[1], z = rotation[2], w = rotation[3];
      const double s = 2 / std::max(x * x + y * y + z * z + w * w, 1e-300);
      result.columns[0] = {1 - s * (y * y + z * z), s * (x * y + z * w), s * (x * z - y * w)};
      result.columns[1] = {s * (x * y - z * w), 1 - s * (x * x + z * z), s * (y * z + x * w)};
      result.columns[2] = {s * (x * z + y * w), s * (y * z - x * w), 1 - s * (x * x + y * y)};
    }
    for (std::size_t i = 0; i < 3 * scale.size(); ++i) result.columns[i / 3][i % 3] *= scale[i / 3];
    std::ranges::copy(translation, result.columns[3].begin());
    return result;
  }

  Transform operator*(const Transform& inner) const {
    Transform result;
    for (int i = 0; i < 4; ++i) result.columns[i] = apply(inner.columns[i], i == 3 ? 1 : 0);
    return result;
  }

  void add(const Transform& other, double weight) {
    for (int i = 0; i < 12; ++i) columns[i / 3][i % 3] += other.columns[i / 3][i % 3] * weight;
  }

  Vec3 point(Vec3 p) const { return rounded(apply({p.x, p.y, p.z}, 1)); }
  /// Of length 1, or 0.
  Vec3 direction(Vec3 d) const { return unit_of(apply({d.x, d.y, d.z}, 0)); }
  /// By the transpose of the inverse, which the cofactors give up to a factor.
  Vec3 normal(Vec3 n) const {
    const Transform cofactors{{across(1, 2), across(2, 0), across(0, 1), Column{}}};
    return cofactors.direction(mirrors() ? -n : n);
  }

  bool mirrors() const {
    const Column area = across(0, 1);
    return area[0] * columns[2][0] + area[1] * columns[2][1] + area[2] * columns[2][2] < 0;
  }

 private:
  Column apply(const Column& v, double w) const {
    const auto row = [&](int i) {
      return columns[0][i] * v[0] + columns[1][i] * v[1] + columns[2][i] * v[2] + columns[3][i] * w;
    };
    return {row(0), row(1), row(2)};
  }

  Column across(int first, int second) const {
    const Column &a = columns[first], &b = columns[second];
    return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
  }

  static Vec3 rounded(const Column& v) {
    return {static_cast<float>(v[0]), static_cast<float>(v[1]), static_cast<float>(v[2])};
  }

  static Vec3 unit_of(const Column& v) {
    const double size = std::sqrt(v[0] * v[0] + v[1] * v[1] + v[2] * v[2]);
    return std::isnormal(size) ? rounded({v[0] / size, v[1] / size, v[2] / size}) : Vec3{};
  }
};

}  // namespace traxlab::scene::gltf
