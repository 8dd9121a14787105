// Each generator against a distance that is found in another way: from the nearest point of a
// curve, or of the faces of a polyhedron.
#include <numbers>

#include "tests/compiler/fields/fixture.hpp"

namespace traxlab::graph {
namespace {

using Points = std::vector<Vec3>;
using Distance = std::function<float(Vec3)>;

constexpr float kPi = std::numbers::pi_v<float>;
constexpr float kNone = 1e9F;

float from_segment(Vec3 p, Vec3 a, Vec3 b) {
  const float t = std::clamp(dot(p - a, b - a) / dot(b - a, b - a), 0.F, 1.F);
  return length(p - (a + (b - a) * t));
}

Distance tube(const Points& spine, float radius) {
  return [=](Vec3 p) {
    float least = kNone;
    for (std::size_t i = 1; i < spine.size(); ++i)
      least = std::min(least, from_segment(p, spine[i - 1], spine[i]));
    return least - radius;
  };
}

/// From `u` toward `v`, with both ends.
Points arc(Vec3 centre, Vec3 u, Vec3 v, float from, float to, int pieces = 500) {
  Points points;
  for (int i = 0; i <= pieces; ++i) {
    const float angle = from + (to - from) * static_cast<float>(i) / static_cast<float>(pieces);
    points.push_back(centre + u * std::cos(angle) + v * std::sin(angle));
  }
  return points;
}

/// Convex, around the origin. Each face is a convex polygon.
Distance polyhedron(const std::vector<Points>& faces, float rounding = 0) {
  return [=](Vec3 p) {
    float least = kNone;
    bool is_inside = true;
    for (const Points& face : faces) {
      const Vec3 normal = unit(cross(face[1] - face[0], face[2] - face[0]));
      const float height = dot(p - face[0], normal);
      is_inside = is_inside && height * dot(face[0], normal) < 0;
      bool is_over = true;
      for (std::size_t i = 0; i < face.size(); ++i) {
        const Vec3 a = face[i], b = face[(i + 1) % face.size()];
        is_over = is_over && dot(cross(b - a, p - a), normal) >= 0;
        least = std::min(least, from_segment(p, a, b));
      }
      if (is_over) least = std::min(least, std::abs(height));
    }
    return (is_inside ? -least : least) - rounding;
  };
}

/// With a side that faces `front`.
Points polygon(int sides, float apothem, Vec3 front, Vec3 right) {
  const float half = kPi / static_cast<float>(sides), radius = apothem / std::cos(half);
  Points corners = arc({}, front * radius, right * radius, half, half + 2 * kPi, sides);
  corners.pop_back();
  return corners;
}

Points shifted(Points points, Vec3 by) {
  for (Vec3& point : points) point = point + by;
  return points;
}

std::vector<Points> prism(const Points& section, Vec3 half_axis) {
  std::vector<Points> faces = {shifted(section, half_axis), shifted(section, -half_axis)};
  for (std::size_t i = 0; i < section.size(); ++i) {
    const Vec3 a = section[i], b = section[(i + 1) % section.size()];
    faces.push_back({a - half_axis, b - half_axis, b + half_axis, a + half_axis});
  }
  return faces;
}

void add_cone(std::vector<Points>& faces, const Points& base, Vec3 apex) {
  for (std::size_t i = 0; i < base.size(); ++i)
    faces.push_back({base[i], base[(i + 1) % base.size()], apex});
}

constexpr Vec3 kX = {1, 0, 0}, kY = {0, 1, 0}, kZ = {0, 0, 1};

class Shapes : public Fields {
 protected:
  /// The shape is put off centre.
  void expect(const std::string& attributes, const Distance& expected, float tolerance = 1e-4F) {
    const Sampled shape = field("{center: [0.3, -0.2, 0.1], type: " + attributes + "}");
    int inside = 0;
    for (int i = 0; i < 200; ++i) {
      const Vec3 p = random_point(i % 2 == 0 ? 2.5F : 0.9F);
      inside += expected(p) < 0 ? 1 : 0;
      ASSERT_NEAR(shape.distance(p + Vec3{0.3F, -0.2F, 0.1F}), expected(p), tolerance)
          << attributes << " at " << p.x << ", " << p.y << ", " << p.z;
    }
    EXPECT_GT(inside, 0) << attributes;
  }
};

TEST_F(Shapes, ThatAreRoundMatchTheirSpines) {
  expect("sphere_sdf, radius: 0.7", [](Vec3 p) { return length(p) - 0.7F; });
  expect("capsule_line_sdf, starting_point: [-1, 0.2, 0], end_point: [0.5, 0, 1], thickness: 0.4",
         tube({{-1, 0.2F, 0}, {0.5F, 0, 1}}, 0.4F));
  expect("torus_sdf, radius: 0.8", tube(arc({}, kX * 0.8F, kZ * 0.8F, 0, 2 * kPi), 0.25F));
  expect("torus_sdf, axis: x", tube(arc({}, kY, kZ, 0, 2 * kPi), 0.25F));
  expect("torus_sdf, axis: z", tube(arc({}, kX, kY, 0, 2 * kPi), 0.25F));
  expect("capped_torus_sdf, fill: 0.6", tube(arc({}, kY, kX, -0.6F * kPi, 0.6F * kPi), 0.25F));
  Points link = arc(kY * 0.4F, kX * 0.5F, kY * 0.5F, 0, kPi);
  std::ranges::copy(arc(kY * -0.4F, kX * 0.5F, kY * 0.5F, kPi, 2 * kPi), std::back_inserter(link));
  link.push_back(link.front());
  expect("chain_link_sdf, length: 0.8, thickness: 0.2", tube(link, 0.2F));
}

TEST_F(Shapes, ThatAreFlatMatchTheirFaces) {
  const Points oblong = {{0.4F, 0, 0.9F}, {-0.4F, 0, 0.9F}, {-0.4F, 0, -0.9F}, {0.4F, 0, -0.9F}};
  expect("box_sdf, size: [1, 1.4, 2], edge_radius: 0.1",
         polyhedron(prism(oblong, kY * 0.6F), 0.1F));
  expect("cylinder_sdf, radius: 0.7, height: 1.2, rounding: 0.1, axis: x",
         polyhedron(prism(polygon(200, 0.6F, kY, kZ), kX * 0.5F), 0.1F), 2e-4F);
  expect("prism_sdf, sides: 5, edge_radius: 0.1, axis: z",
         polyhedron(prism(polygon(5, 0.4F, kX, kY), kZ * 0.4F), 0.1F));
  expect("triangular_prism_field", polyhedron(prism(polygon(3, 0.5F, kZ, kX), kY * 0.5F)));
  std::vector<Points> octahedron, pyramid = {shifted(polygon(4, 0.8F, kZ, kX), kY * -0.6F)};
  for (const Vec3 apex : {kY, -kY}) add_cone(octahedron, {kX, kZ, -kX, -kZ}, apex);
  expect("octahedron_sdf, size: 1.1, edge_radius: 0.1", polyhedron(octahedron, 0.1F));
  add_cone(pyramid, Points(pyramid.front()), kY * 0.6F);
  expect("pyramid_sdf, size: 1.6, height: 1.2", polyhedron(pyramid));
  expect("plane_sdf, axis: z", [](Vec3 p) { return p.z; });
  expect("plane_sdf, size: [0.8, 1.8]",
         [&](Vec3 p) { return polyhedron(prism(oblong, kY * 10))(p + kY * 10); });
}

TEST_F(Shapes, TheFractalWithoutItsFoldsIsASphereOfKnownSize) {
  // With no box to fold in, a round takes z to p - scale z, whose derivative is counted as 1 + 2.
  const Sampled once = field("{type: fractal_sdf, scale: -2, fold: [0, 0], iterations: 1}");
  EXPECT_NEAR(once.distance({0, 3, 4}), 4, 1e-5);
  const Sampled whole = field("{type: fractal_sdf}");
  EXPECT_LT(whole.distance({1, 1, 1}), 0.05);
  EXPECT_GT(whole.distance({5, 0, 0}), 1);
  EXPECT_LT(whole.distance({5, 0, 0}), 3.5) << "it reaches to 2";
}

TEST_F(Shapes, AnImageGivesItsOutlineWithinASlab) {
  const Graph graph = load("  f: {type: image_2d_sdf, size: [2, 2, 1], range: 4}");
  // With no image, the look-up gives black, which is inside.
  const Sampled slab = {graph.lower(graph.output())};
  EXPECT_EQ(slab.distance({0, 0, 2}), 1.5);
  EXPECT_EQ(slab.distance({0, 0, 0}), -0.5);
}

}  // namespace
}  // namespace traxlab::graph
