// The distances of twenty.yaml's nodes, written for the chip, at the points of a grid.
//
//   -D FIELD=all    the node; `nothing` measures the loop, and `generated` calls compiled code
//   -D RUN_TIME     the numbers are read from memory, as a frame's arguments are
//   -D CHECK        counts the points at which the compiled code disagrees
#include <initializer_list>

#include "compiler/backend/target/mdl_types.h"
#include "workloads/programs/vector.hpp"

extern "C" MdlFunction compiled;

namespace {

/// With all that can be worked out beforehand.
struct Numbers {
  Vector ball = {0, 1.3F, 0};
  float radius = 0.9F, amount = 0.08F * 0x1p-31F, frequency = 2.5F;
  Vector offset = {0.3F, 0.3F, 0.3F}, ring = {0, 1.3F, 0};
  float ring_radius = 1.25F, thickness = 0.15F, k = 0.4F, quarter_over_k = 0.625F;
  Vector bar = {0, 1.2F, 0}, core = {0.21F, 1.16F, 0.11F};
  float edge = 0.04F, twist = 40.F / 360;
  Vector cap = {0, 2.7F, 0};
  float cap_size = 0.37F, cap_edge = 0.03F;
  Vector out = {0, 0, 2.8F};
  float count = 8, wedge = 0.125F, start = 10.F / 360;
  Vector drum = {0, 0.1F, 0};
  float drum_radius = 3.35F, drum_half = 0.1F, rounding = 0.05F;
  float stair_k = 0.3F, rise = 0.075F, half_over_rise = 0.5F / 0.075F, stairs = 3;
  Vector dimple = {0, 0.1F, 0};
  float dimple_radius = 0.35F;
  Vector cell = {1.2F, 0, 1.2F}, per_cell = {1 / 1.2F, 0, 1 / 1.2F};
  float ground = -0.05F, push = 0.02F;
};

#ifdef RUN_TIME
__attribute__((section("trax_tables"))) const Numbers kNumbers;
const Numbers* volatile numbers = &kNumbers;
#else
constexpr Numbers kNumbers;
constexpr const Numbers* numbers = &kNumbers;
#endif

TRAX_INLINE float size_of(float a) { return __builtin_fabsf(a); }
TRAX_INLINE Vector size_of(Vector a) { return {size_of(a.x), size_of(a.y), size_of(a.z)}; }
TRAX_INLINE float norm(Vector a) { return __builtin_sqrtf(dot(a, a)); }
TRAX_INLINE float norm(float a, float b) { return __builtin_sqrtf(a * a + b * b); }

TRAX_INLINE int rounded_down(float a) {
  int whole;
  asm("fcvt.w.s %0, %1, rdn" : "=r"(whole) : "f"(a));
  return whole;
}

TRAX_INLINE float rounded(float a) {
  int whole;
  asm("fcvt.w.s %0, %1, rne" : "=r"(whole) : "f"(a));
  return static_cast<float>(whole);
}

TRAX_INLINE Vector turned(Vector p, float turns) {
  const float r = (turns - rounded(turns)) * 1.57079633F, z = r * r;
  const float s = r + r * z * (-0.166666546F + z * (0.00833215717F + z * -0.000195147858F));
  const float c =
      1 + z * (-0.5F + z * (0.0416666456F + z * (-0.00138873113F + z * 2.44325852e-5F)));
  const float half_sine = 2 * s * c, half_cosine = 1 - 2 * s * s;
  const float sine = 2 * half_sine * half_cosine, cosine = 1 - 2 * half_sine * half_sine;
  return {p.x * cosine - p.z * sine, p.y, p.z * cosine + p.x * sine};
}

TRAX_INLINE float heading(Vector p) {
  const float x = (size_of(p.x) - size_of(p.z)) / max(size_of(p.x) + size_of(p.z), 1e-30F),
              z = x * x;
  float sum = 0.00292044915F;
  for (const float term : {-0.0163669357F, 0.0432102359F, -0.0755207799F, 0.106659427F,
                           -0.142110405F, 0.199937712F, -0.333331527F, 1.F}) {
    sum = term + z * sum;
  }
  const float eighth = x * sum * 0.159154943F;
  return __builtin_copysignf(p.z < 0 ? 0.375F - eighth : 0.125F + eighth, p.x);
}

TRAX_INLINE float lattice_noise(Vector p) {
  constexpr unsigned kX = 0x1b873593, kY = 0x4cf5ad43, kZ = 0x27d4eb2f;
  const int i = rounded_down(p.x), j = rounded_down(p.y), k = rounded_down(p.z);
  const Vector t = p - Vector{float(i), float(j), float(k)}, w = t * t * (grey(3) - (t + t));
  const auto corner = [](unsigned key) { return float(int((key ^ key >> 15) * 0x2c1b3c6d)); };
  const auto blend = [](float a, float b, float share) { return a + (b - a) * share; };
  const auto edge = [&](unsigned key) { return blend(corner(key), corner(key + kX), w.x); };
  const auto face = [&](unsigned key) { return blend(edge(key), edge(key + kY), w.y); };
  const unsigned key = i * kX + j * kY + k * kZ + 0x3c6ef372;
  return blend(face(key), face(key + kZ), w.z);
}

TRAX_INLINE float planet(Vector p, const Numbers& n) {
  const float rough =
      norm(p - n.ball) - n.radius + n.amount * lattice_noise((p + n.offset) * n.frequency);
  const Vector q = p - n.ring;
  const float ring = norm(norm(q.x, q.z) - n.ring_radius, q.y) - n.thickness;
  const float overlap = max(n.k - size_of(rough - ring), 0.F);
  return min(rough, ring) - overlap * overlap * n.quarter_over_k;
}

TRAX_INLINE float post(Vector p, const Numbers& n) {
  const Vector b = size_of(turned(p, p.y * n.twist) - n.bar) - n.core;
  const float screw =
      norm({max(b.x, 0.F), max(b.y, 0.F), max(b.z, 0.F)}) + min(largest(b), 0.F) - n.edge;
  const Vector o = size_of(p - n.cap);
  const float excess = o.x + o.y + o.z - n.cap_size;
  const float shift = max(max(excess * (1.F / 3), 0.5F * (excess - min(o.x, min(o.y, o.z)))),
                          largest(o) - n.cap_size);
  return min(screw, __builtin_copysignf(norm(at_most(o, shift)), excess) - n.cap_edge);
}

TRAX_INLINE float temple(Vector p, const Numbers& n) {
  Vector q = turned(p, rounded((heading(p) - n.start) * n.count) * n.wedge + n.start);
  q.x = size_of(q.x);
  const float a = post(q - n.out, n);
  const Vector d = p - n.drum;
  const float side = norm(d.x, d.z) - n.drum_radius, top = size_of(d.y) - n.drum_half;
  const float b = norm(max(side, 0.F), max(top, 0.F)) + min(max(side, top), 0.F) - n.rounding;
  const float nose =
      n.rise * min(max(rounded((a - b + n.stair_k) * n.half_over_rise), 1.F), n.stairs);
  return min(min(a, b), max(a - nose, b + nose - n.stair_k));
}

TRAX_INLINE float all(Vector p, const Numbers& n) {
  const Vector cells = p * n.per_cell;
  const Vector q = p - n.cell * Vector{rounded(cells.x), n.per_cell.y == 0 ? 0 : rounded(cells.y),
                                       rounded(cells.z)};
  const float paving = max(p.y - n.ground, n.dimple_radius - norm(q - n.dimple)) - n.push;
  return min(min(planet(p, n), temple(p, n)), paving);
}

TRAX_INLINE float nothing(Vector p, const Numbers& /*n*/) { return p.x; }

[[maybe_unused]] TRAX_INLINE float generated(Vector p, const Numbers& /*n*/) {
  const MdlState state = {.position = {p.x, p.y, p.z}};
  float distance;
  compiled(&distance, &state, nullptr, nullptr, nullptr);
  return distance;
}

OUT_OF_LINE float distance_at(float x, float y, float z) { return FIELD({x, y, z}, *numbers); }

}  // namespace

void trax_main() {
  const int count = GetXRes() * GetYRes(), frame_buffer = GetFrameBuffer();
  for (int i = atomicinc(0); i < count; i = atomicinc(0)) {
    const Vector p =
        Vector{float(i & 31) - 15.5F, float(i >> 5 & 15) - 7.5F, float(i >> 9) - 15.5F} * 0.25F;
    const float distance = distance_at(p.x, p.y, p.z);
    storef(distance, frame_buffer + 3 * i);
#ifdef CHECK
    trax_count("disagreements", size_of(distance - generated(p, kNumbers)) < 1e-4F ? 0 : 1);
#endif
  }
}
