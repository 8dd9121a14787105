// On the host, a field is computed at many points at once, in the lanes of vector registers. Each
// lane does what the chip does, so the bits are the same.
//
// workloads/frame puts this text ahead of a second copy of the fields' code, all of which it
// inlines.
#ifndef PASSES_LANES
#define PASSES_LANES

/// Points, and what a `field_step` kernel gives at each.
struct Lanes {
  static constexpr int kMost = 256;
  static constexpr int kWidth = 8;

  float x[kMost], y[kMost], z[kMost];
  float distance[kMost], rate[kMost];
};

/// `count` is a multiple of Lanes::kWidth.
using LaneFunction = void(Lanes& lanes, int count, const MdlState& state, const void* resources,
                          const void* arguments);

/// Beside frame_functions; null for those that have none.
extern "C" LaneFunction* const frame_lane_functions[];

#ifdef __x86_64__
#define LANES_TARGET __attribute__((target("avx2")))
inline bool host_has_lanes() { return __builtin_cpu_supports("avx2"); }
#else
#define LANES_TARGET
inline bool host_has_lanes() { return true; }
#endif

/// The prelude's mdl_floor_to_int, without the conversion, which clang 14 does not vectorise.
/// Adding 1.5 x 2^23 rounds a small number and leaves it in the low bits, so it goes in two halves.
__attribute__((always_inline)) inline int floor_in_lanes(float x) {
  constexpr float kRounder = 0x1.8p23F;
  const float within = x > -0x1p31F ? x : -0x1p31F;
  const float high = within * 0x1p-16F + kRounder, rest = within - (high - kRounder) * 0x1p16F;
  const float low = rest + kRounder;
  const unsigned nearest = (__builtin_bit_cast(unsigned, high) << 16) +
                           __builtin_bit_cast(unsigned, low) -
                           __builtin_bit_cast(unsigned, kRounder);
  return x < 0x1p31F ? static_cast<int>(nearest - (low - kRounder > rest ? 1 : 0)) : 0x7fffffff;
}

template <MdlFunction* kKernel, int kWords>
LANES_TARGET void in_lanes(Lanes& __restrict lanes, int count, const MdlState& state,
                           const void* resources, const void* arguments) {
  // With copies, no load is left in a branch.
  MdlState own = state;
  int words[kWords + 1];
  __builtin_memcpy(words, arguments, kWords * sizeof(int));
  for (int i = 0; i < count; ++i) {
    own.position = {lanes.x[i], lanes.y[i], lanes.z[i]};
    float result[2];
    kKernel(result, &own, resources, words, nullptr);
    lanes.distance[i] = result[0];
    lanes.rate[i] = result[1];
  }
}

#endif
