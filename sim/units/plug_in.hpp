// What the file of a plug-in unit is written with. Such a file is compiled into the simulator, and
// into programs for the chip and for --native, so it includes no library header.
#pragma once

#define TRAX_UNIT_INLINE inline __attribute__((always_inline))

#if defined(TRAX) && TRAX
TRAX_UNIT_INLINE float min(float a, float b);  // one instruction each, from trax.hpp
TRAX_UNIT_INLINE float max(float a, float b);
#endif

namespace traxlab::units {

/// Each unit's place in the table.
enum Number : unsigned char {
#define TRAX_UNIT(Class, ...) k##Class,
#include "../../isa/target/trax_units.def"
#undef TRAX_UNIT
};

#define TRAX_UNIT(Class, ...) struct Class;
#include "../../isa/target/trax_units.def"
#undef TRAX_UNIT

/// trax.id gives the count of a unit in a TM for this plus its number.
inline constexpr unsigned kFirstUnitId = 64;

/// The arithmetic that a unit contains, from which its area and energy follow. All but the last
/// work on floats, and a narrow one counts as a fraction.
struct Parts {
  float adders = 0;
  float multipliers = 0;
  float comparators = 0;  ///< also for a minimum, a maximum, or a choice between two words
  float dividers = 0;     ///< also for a square root
  float converters = 0;
  float integer_adders = 0;
};

struct Float3 {
  float x, y, z;
};

TRAX_UNIT_INLINE Float3 operator+(Float3 a, Float3 b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
TRAX_UNIT_INLINE Float3 operator-(Float3 a, Float3 b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
TRAX_UNIT_INLINE float dot(Float3 a, Float3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }

#if !defined(TRAX) || !TRAX
/// As the chip's: b if either is a NaN.
TRAX_UNIT_INLINE float min(float a, float b) { return a < b ? a : b; }
TRAX_UNIT_INLINE float max(float a, float b) { return a > b ? a : b; }
#endif

/// A distance along a ray that meets nothing.
inline constexpr float kMiss = -1;

}  // namespace traxlab::units
