// functions.mdl as one would write it for the chip, knowing the range of every value and the format
// of the texture. -D FUNCTION=NAME picks one.
#include "compiler/backend/target/mdl_types.h"
#include "workloads/programs/vector.hpp"

namespace {

int floor_to_int(float x) {
  int whole;
  asm("fcvt.w.s %0, %1, rdn" : "=r"(whole) : "f"(x));
  return whole;
}

int truncated(float x) {
  int whole;
  asm("fcvt.w.s %0, %1, rtz" : "=r"(whole) : "f"(x));
  return whole;
}

template <class Value>
Value lerp(Value a, Value b, float share) {
  return a * (1 - share) + b * share;
}

/// `whole` is the floor of x, unless x is beyond the ints, where -D ANY_RANGE still gives MDL's 0.
float fraction(float x, int whole) {
#ifdef ANY_RANGE
  if (__builtin_expect(__builtin_fabsf(x) >= 8388608, false)) return 0;
#endif
  return x - float(whole);
}

float length(Vector a) { return __builtin_sqrtf(dot(a, a)); }

Color bricks(float x, float y, const int*, const void* arguments) {
  struct Block {
    Color brick, mortar;
    float columns, rows, gap;
  };
  const Block& block = *static_cast<const Block*>(arguments);
  float u = x * block.columns;
  const float v = y * block.rows;
  const int row = floor_to_int(v);
  if (row & 1) u += 0.5F;
  const int column = floor_to_int(u);
  const float s = fraction(u, column), t = fraction(v, row);
  const float edge = min(max(min(min(s, 1 - s), min(t, 1 - t)) / block.gap, 0), 1);
  const float shade = float((row * 7 + column * 13) & 7) * 0.05F + 0.65F;
  return lerp(block.mortar, block.brick * shade, edge * edge * (3 - 2 * edge));
}

float corner(unsigned hash) {
  return float(int((hash ^ hash >> 13) * 1274126177U >> 8)) * (1.F / 16777216);
}

float value_noise(float x, float y) {
  constexpr unsigned kAcross = 374761393, kUp = 668265263;
  const int i = floor_to_int(x), j = floor_to_int(y);
  float s = x - float(i), t = y - float(j);
  s = s * s * (3 - 2 * s);
  t = t * t * (3 - 2 * t);
  const unsigned base = i * kAcross + j * kUp;
  return lerp(lerp(corner(base), corner(base + kAcross), s),
              lerp(corner(base + kUp), corner(base + kUp + kAcross), s), t);
}

Color clouds(float x, float y, const int*, const void* arguments) {
  static constexpr Color kRamp[] = {{0, 0.1F, 0.4F},    {0.1F, 0.3F, 0.7F}, {0.4F, 0.6F, 0.9F},
                                    {0.9F, 0.9F, 0.9F}, {1, 1, 1},          {1, 0.9F, 0.8F}};
  float sum = 0, weight = 0.5F;
  x *= 4, y *= 4;
  for (int left = *static_cast<const int*>(arguments); left > 0; --left) {
    sum += weight * value_noise(x, y);
    x *= 2.03F, y *= 2.03F, weight *= 0.5F;
  }
  const float place = sum * 5;
  const int step = truncated(min(place, 4));
  return lerp(kRamp[step], kRamp[step + 1], place - float(step));
}

Color marched(float x, float y, const int*, const void* arguments) {
  const float radius = *static_cast<const float*>(arguments);
  const Vector direction = unit({x - 0.5F, y - 0.5F, 1});
  Vector p = {0, 0, -2};
  for (int i = 0; i < 32; ++i) {
    const Vector q = {__builtin_fabsf(p.x - 0.4F) - 0.35F, __builtin_fabsf(p.y + 0.3F) - 0.35F,
                      __builtin_fabsf(p.z) - 0.35F};
    const float box = length({max(q.x, 0), max(q.y, 0), max(q.z, 0)}) + min(largest(q), 0);
    const float d = min(box, length(p) - radius);
    if (d < 0.002F) return unit(p) * 0.5F + grey(0.5F);
    if (d > 3) break;
    p = p + direction * d;
  }
  return grey(0);
}

struct Neighbours {
  int first, second;
  float share;

  Neighbours(float coord, int size) {
    const float place = (coord - float(floor_to_int(coord))) * float(size) - 0.5F;
    const int below = floor_to_int(place);
    first = below < 0 ? size - 1 : below;
    second = below + 1 == size ? 0 : below + 1;
    share = place - float(below);
  }
};

Color image(float x, float y, const int* words, const void* arguments) {
  const int* const header = words + words[1 + *static_cast<const int*>(arguments)];
  const float* const decoding = reinterpret_cast<const float*>(words + header[1]);
  const int width = header[2];
  const Neighbours u(x * 1.7F, width), v(y * 1.7F, header[3]);
  const auto along = [&](int row) {
    const int* const texels = words + header[5] + row * width;
    const auto decoded = [&](int bytes) {
      return Color{decoding[bytes & 255], decoding[bytes >> 8 & 255], decoding[bytes >> 16 & 255]};
    };
    return mix(decoded(texels[u.first]), decoded(texels[u.second]), u.share);
  };
  return mix(along(v.first), along(v.second), v.share);
}

}  // namespace

extern "C" void shade(void* result, const MdlState* state, const void* resources,
                      const void* arguments, const void*) {
  const Color color =
      FUNCTION(state->position.x, state->position.y, static_cast<const int*>(resources), arguments);
  float* const out = static_cast<float*>(result);
  out[0] = color.x, out[1] = color.y, out[2] = color.z;
}
