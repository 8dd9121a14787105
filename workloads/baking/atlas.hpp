// A mesh as it lies in texture space.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "workloads/scene/corner_data.hpp"

namespace traxlab::baking {

using scene::Vec3;

/// A point of a surface, with all that a material may ask of it.
struct Vertex : scene::CornerData {
  Vec3 position;

  const Vec3& uv() const { return texture_spaces[0]; }
};

using Face = std::array<Vertex, 3>;
using Faces = std::vector<Face>;

/// Those of the material of that name, or all if it is empty. Throws InputError.
Faces faces_of(const scene::Mesh& mesh, const std::string& material);

/// The ball of `traxlab material render`, in `rings` rings of latitude. u runs from -0.5 to 1.5.
Faces ball_faces(int rings);

/// Of texture coordinates.
struct UvRange {
  float u0 = 0, v0 = 0, u1 = 1, v1 = 1;

  float width() const { return u1 - u0; }
  float height() const { return v1 - v0; }
};

/// The unit square, grown to hold every face.
UvRange range_of(const Faces& faces);

float area_of(const Face& face);

/// Which face each texel shows.
class Atlas {
 public:
  /// `faces` must outlive it.
  Atlas(const Faces& faces, const UvRange& range, std::uint32_t width, std::uint32_t height);

  /// Whether a face holds the texel's centre, or comes within a texel of it.
  bool covers(std::size_t texel) const { return owners_[texel] != kNoFace; }
  /// For a texel that it covers, and a place near it, in texels. Also gives the face's own normal.
  Vertex point(std::size_t texel, double x, double y, Vec3& face_normal) const;

  std::size_t covered_count() const;
  /// Of texels whose centres lie in two faces, at different places in space.
  std::size_t overlap_count() const { return overlap_count_; }

  /// Of the faces' area in space, the share that has none in texture space.
  double unmapped_share() const;

  /// Fills the texels that it does not cover: the nearest `gutter` rings from their neighbours, and
  /// the rest with the mean, so that filtering and mipmaps bring in no black.
  void pad(std::vector<float>& values, int channels, std::uint32_t gutter) const;

 private:
  static constexpr std::uint32_t kNoFace = ~0U;
  struct Outline;

  Outline outline(std::uint32_t face) const;
  void draw(std::uint32_t face, std::vector<float>& distances, std::vector<bool>& overlaps);
  template <class Visit>
  void for_neighbours(std::size_t texel, const Visit& visit) const;

  const Faces& faces_;
  UvRange range_;
  std::uint32_t width_, height_;
  std::vector<std::uint32_t> owners_;
  std::size_t overlap_count_ = 0;
};

}  // namespace traxlab::baking
