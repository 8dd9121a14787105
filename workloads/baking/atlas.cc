#include "workloads/baking/atlas.hpp"

#include <algorithm>
#include <limits>

namespace traxlab::baking {
namespace {

using Weights = std::array<double, 3>;

template <class Part>
Vec3 blend_of(const Face& face, const Weights& weights, const Part& part) {
  Vec3 sum;
  for (int i = 0; i < 3; ++i) sum = sum + part(face[i]) * static_cast<float>(weights[i]);
  return sum;
}

Vec3 position_on(const Face& face, const Weights& weights) {
  return blend_of(face, weights, [](const Vertex& vertex) { return vertex.position; });
}

/// The texels whose centres lie within one of [low, high], as the first and one past the last.
std::pair<std::uint32_t, std::uint32_t> texels_near(double low, double high, std::uint32_t size) {
  const auto within = [&](double place) {
    return std::clamp(place, 0., static_cast<double>(size));
  };
  return {within(std::ceil(low - 1.5)), within(std::floor(high + 1.5))};
}

}  // namespace

/// A face's corners, in texels.
struct Atlas::Outline {
  std::array<double, 3> x, y;

  double twice_area() const {
    return (x[1] - x[0]) * (y[2] - y[0]) - (x[2] - x[0]) * (y[1] - y[0]);
  }

  bool has_area() const { return std::abs(twice_area()) > 1e-12; }

  Weights weights(double px, double py) const {
    Weights found;
    for (int i = 0; i < 3; ++i) {
      const int a = (i + 1) % 3, b = (i + 2) % 3;
      found[i] = ((x[a] - px) * (y[b] - py) - (x[b] - px) * (y[a] - py)) / twice_area();
    }
    return found;
  }

  /// The nearest point of the face, and the square of the distance to it.
  std::pair<Weights, double> nearest(double px, double py) const {
    std::pair<Weights, double> best = {weights(px, py), 0};
    if (std::ranges::min(best.first) >= 0) return best;
    best.second = std::numeric_limits<double>::infinity();
    for (int a = 0; a < 3; ++a) {
      const int b = (a + 1) % 3;
      const double dx = x[b] - x[a], dy = y[b] - y[a];
      const double t =
          std::clamp(((px - x[a]) * dx + (py - y[a]) * dy) / (dx * dx + dy * dy), 0., 1.);
      const double off_x = x[a] + t * dx - px, off_y = y[a] + t * dy - py;
      if (off_x * off_x + off_y * off_y >= best.second) continue;
      best = {{}, off_x * off_x + off_y * off_y};
      best.first[a] = 1 - t;
      best.first[b] = t;
    }
    return best;
  }

  /// The least and greatest x of the face between two heights.
  std::pair<double, double> span(double bottom, double top) const {
    double low = std::ranges::max(x), high = std::ranges::min(x);
    for (int a = 0; a < 3; ++a) {
      const int b = (a + 1) % 3;
      if (std::max(y[a], y[b]) < bottom || std::min(y[a], y[b]) > top) continue;
      for (const int end : {a, b}) {
        const double height = std::clamp(y[end], bottom, top);
        const double place =
            y[a] == y[b] ? x[end] : x[a] + (x[b] - x[a]) * (height - y[a]) / (y[b] - y[a]);
        low = std::min(low, place);
        high = std::max(high, place);
      }
    }
    return {low, high};
  }
};

Atlas::Atlas(const Faces& faces, const UvRange& range, std::uint32_t width, std::uint32_t height)
    : faces_(faces),
      range_(range),
      width_(width),
      height_(height),
      owners_(std::size_t{width} * height, kNoFace) {
  std::vector<float> distances(owners_.size(), 1);
  std::vector<bool> overlaps(owners_.size());
  for (std::uint32_t face = 0; face < faces.size(); ++face) draw(face, distances, overlaps);
  overlap_count_ = std::count(overlaps.begin(), overlaps.end(), true);
}

Atlas::Outline Atlas::outline(std::uint32_t face) const {
  Outline corners;
  for (int i = 0; i < 3; ++i) {
    corners.x[i] = (double{faces_[face][i].uv().x} - range_.u0) / range_.width() * width_;
    corners.y[i] = (double{faces_[face][i].uv().y} - range_.v0) / range_.height() * height_;
  }
  return corners;
}

void Atlas::draw(std::uint32_t face, std::vector<float>& distances, std::vector<bool>& overlaps) {
  const Outline corners = outline(face);
  if (!corners.has_area()) return;
  const auto [first_row, end_row] =
      texels_near(std::ranges::min(corners.y), std::ranges::max(corners.y), height_);
  for (std::uint32_t row = first_row; row < end_row; ++row) {
    const double y = row + 0.5;
    const auto [left, right] = corners.span(y - 1, y + 1);
    const auto [first, end] = texels_near(left, right, width_);
    for (std::uint32_t column = first; column < end; ++column) {
      const std::size_t texel = std::size_t{row} * width_ + column;
      const auto [weights, distance] = corners.nearest(column + 0.5, y);
      if (distances[texel] == 0 && std::ranges::min(weights) > 1e-4) {
        const std::uint32_t other = owners_[texel];
        const Vec3 apart = position_on(faces_[face], weights) -
                           position_on(faces_[other], outline(other).weights(column + 0.5, y));
        const float size = length(faces_[face][1].position - faces_[face][0].position);
        if (length(apart) > 1e-3F * size) overlaps[texel] = true;
      }
      if (distance >= distances[texel]) continue;
      distances[texel] = static_cast<float>(distance);
      owners_[texel] = face;
    }
  }
}

std::size_t Atlas::covered_count() const {
  return owners_.size() - std::ranges::count(owners_, kNoFace);
}

double Atlas::unmapped_share() const {
  double unmapped = 0, all = 0;
  for (std::uint32_t face = 0; face < faces_.size(); ++face) {
    all += area_of(faces_[face]);
    if (!outline(face).has_area()) unmapped += area_of(faces_[face]);
  }
  return unmapped == 0 ? 0 : unmapped / all;
}

Vertex Atlas::point(std::size_t texel, double x, double y, Vec3& face_normal) const {
  const Face& face = faces_[owners_[texel]];
  const Weights weights = outline(owners_[texel]).nearest(x, y).first;
  const auto blend = [&](Vec3 scene::CornerData::*part) {
    return blend_of(face, weights, [&](const Vertex& vertex) { return vertex.*part; });
  };
  Vertex point;
  point.position = position_on(face, weights);
  point.normal = unit(blend(&Vertex::normal), face[0].normal);
  const Vec3 along = blend(&Vertex::tangent_u);
  point.tangent_u = unit(along - point.normal * dot(point.normal, along), face[0].tangent_u);
  point.tangent_v = cross(point.normal, point.tangent_u);
  if (dot(point.tangent_v, blend(&Vertex::tangent_v)) < 0) point.tangent_v = -point.tangent_v;
  for (std::size_t i = 0; i < point.texture_spaces.size(); ++i) {
    point.texture_spaces[i] =
        blend_of(face, weights, [&](const Vertex& vertex) { return vertex.texture_spaces[i]; });
  }
  face_normal =
      unit(cross(face[1].position - face[0].position, face[2].position - face[0].position),
           point.normal);
  if (dot(face_normal, point.normal) < 0) face_normal = -face_normal;
  return point;
}

template <class Visit>
void Atlas::for_neighbours(std::size_t texel, const Visit& visit) const {
  const std::size_t x = texel % width_, y = texel / width_;
  for (std::size_t row = y - (y > 0 ? 1 : 0); row <= y + 1 && row < height_; ++row) {
    for (std::size_t column = x - (x > 0 ? 1 : 0); column <= x + 1 && column < width_; ++column) {
      visit(row * width_ + column);
    }
  }
}

void Atlas::pad(std::vector<float>& values, int channels, std::uint32_t gutter) const {
  constexpr std::uint32_t kUnreached = ~0U;
  if (covered_count() == owners_.size()) return;
  std::vector<std::uint32_t> rings(owners_.size(), kUnreached);
  std::vector<std::size_t> queue;
  std::vector<double> sum(channels);
  for (std::size_t texel = 0; texel < owners_.size(); ++texel) {
    if (!covers(texel)) continue;
    rings[texel] = 0;
    queue.push_back(texel);
    for (int c = 0; c < channels; ++c) sum[c] += values[texel * channels + c];
  }
  const auto covered = static_cast<double>(queue.size());
  for (std::size_t next = 0; next < queue.size() && rings[queue[next]] < gutter; ++next) {
    const std::size_t from = queue[next];
    for_neighbours(from, [&](std::size_t texel) {
      if (rings[texel] != kUnreached) return;
      rings[texel] = rings[from] + 1;
      std::copy_n(&values[from * channels], channels, &values[texel * channels]);
      queue.push_back(texel);
    });
  }
  for (std::size_t texel = 0; texel < owners_.size(); ++texel) {
    for (int c = 0; c < channels && rings[texel] == kUnreached; ++c) {
      values[texel * channels + c] = static_cast<float>(sum[c] / covered);
    }
  }
}

}  // namespace traxlab::baking
