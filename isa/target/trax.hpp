// The TRaX programming interface: the one header that a program needs. docs/programming.md is its
// reference. It includes no library header, and leaves names such as PI and near to the program.
#pragma once

// 1 on the chip and 0 under --native. An editor that does not define it sees the native side.
#ifndef TRAX
#define TRAX 0
#endif

#define TRAX_INLINE inline __attribute__((always_inline))

/// Every thread runs this, after the constructors of its own copy of the global variables.
void trax_main();

/// The C library's. A line is shown, with its thread, once it is complete or the thread ends.
extern "C" int printf(const char* format, ...);

// ---- Global memory, in 32-bit words. Each call is exactly one access to word base + offset. ----

TRAX_INLINE int loadi(int base, int offset = 0);
TRAX_INLINE float loadf(int base, int offset = 0);
TRAX_INLINE void storei(int value, int base, int offset = 0);
TRAX_INLINE void storef(float value, int base, int offset = 0);
/// 1 if the word is in this TM's L1, else 0. It loads nothing.
TRAX_INLINE int loadl1(int base, int offset = 0);

/// An ordinary pointer to a word of global memory: `trax_pointer<const Node>(GetBVH())[i]`.
template <class T = unsigned char>
TRAX_INLINE T* trax_pointer(int address);

/// Puts a large constant beside the code, where it is read through the caches, and not in every
/// thread's local store: `TRAX_TABLE const float kTable[4096] = {...};`
#define TRAX_TABLE __attribute__((section("trax_tables")))

/// Puts a function that most runs never call after all other code. The rest then stays together,
/// and does not collide with itself in a small icache.
#define TRAX_ASIDE __attribute__((noinline, section(".trax_aside")))

// ---- Global registers. Each operation is also a fence for loads and stores. --------------------

/// Adds to the register and returns its old value.
TRAX_INLINE int trax_atomic_add(int reg, int amount);
TRAX_INLINE void global_reg_set(int reg, int value);
/// Adds 1, wrapping to 0 at the chip's thread count, and returns the old value.
TRAX_INLINE int trax_inc_reset(int reg);
/// Waits until the register is 0, or has been since this thread's trax_inc_reset.
TRAX_INLINE void trax_barrier(int reg);
/// Waits until the register is 0, and sets it to 1.
TRAX_INLINE void trax_semacq(int reg);

TRAX_INLINE int atomicinc(int reg) { return trax_atomic_add(reg, 1); }
TRAX_INLINE int atomicdec(int reg) { return trax_atomic_add(reg, -1); }
TRAX_INLINE int global_reg_read(int reg) { return trax_atomic_add(reg, 0); }
TRAX_INLINE void trax_semrel(int reg) { global_reg_set(reg, 0); }

/// Waits for every thread of the chip, and returns this one's place in the order of arrival.
TRAX_INLINE int barrier(int reg) {
  const int place = trax_inc_reset(reg);
  trax_barrier(reg);
  return place;
}

// ---- Arithmetic --------------------------------------------------------------------------------

/// a < b ? a : b, so b if either is a NaN.
TRAX_INLINE float min(float a, float b);
/// a > b ? a : b, so b if either is a NaN.
TRAX_INLINE float max(float a, float b);
/// 1 / sqrt(x), rounded after each step.
TRAX_INLINE float invsqrt(float x);

// In a namespace, these stay out of the `using ::sqrt` in <cmath>, so std::sqrt is always the
// library's. The attribute makes them win, and not tie, against the overloads of <math.h>.
namespace trax_math {
#define TRAX_PREFERRED __attribute__((enable_if(true, "")))
TRAX_INLINE float sqrt(float x) TRAX_PREFERRED { return 1.0F / invsqrt(x); }

template <class Number>
requires(__is_integral(Number) || __is_same(Number, double)) TRAX_INLINE
    double sqrt(Number x) TRAX_PREFERRED {
  return __builtin_sqrt(static_cast<double>(x));
}
#undef TRAX_PREFERRED
}  // namespace trax_math
using namespace trax_math;

/// This thread's next random number, uniform in [0, 1).
TRAX_INLINE float trax_rand();
/// Restarts this thread's numbers. Seed with the pixel, and a picture is the same on any machine.
TRAX_INLINE void trax_srand(unsigned seed);
/// Perlin's improved noise, about -1 to 1, and 0 at whole coordinates.
inline float trax_noise(float x, float y, float z);

// ---- The thread and its observers --------------------------------------------------------------

/// `which` is one of the TRAX_ID_ values.
TRAX_INLINE int trax_getid(int which);
/// The low 32 bits of the cycle.
TRAX_INLINE unsigned trax_clock();
/// Enters timed region 0 to 15, or leaves it if the thread is in it.
TRAX_INLINE void profile(int region);
/// Adds to a chip-wide counter, named by a string literal. The report gives rates for "rays".
TRAX_INLINE void trax_count(const char* name, unsigned amount = 1);
/// Mark the span that has statistics of its own, for the whole chip.
TRAX_INLINE void trax_measure_begin();
TRAX_INLINE void trax_measure_end();

#include "trax_header_words.h"
#include "trax_layout.h"

/// Within its TM.
TRAX_INLINE int GetThreadID() { return trax_getid(TRAX_ID_THREAD); }
/// The TM's number on the whole chip.
TRAX_INLINE int GetCoreID() { return trax_getid(TRAX_ID_TM); }
TRAX_INLINE int GetL2ID() { return trax_getid(TRAX_ID_L2); }
/// On the whole chip: 0 up to trax_thread_count().
TRAX_INLINE int trax_thread_id() { return trax_getid(TRAX_ID_CHIP_THREAD); }
TRAX_INLINE int trax_thread_count() { return trax_getid(TRAX_ID_CHIP_THREAD_COUNT); }
TRAX_INLINE int trax_threads_per_tm() { return trax_getid(TRAX_ID_TM_THREAD_COUNT); }

/// Each prints one line: the bits as an int, an unsigned and a float.
inline void trax_printi(int bits) {
  printf("int %d, unsigned %u, float %g\n", bits, static_cast<unsigned>(bits),
         static_cast<double>(__builtin_bit_cast(float, bits)));
}
inline void trax_printf(float value) { trax_printi(__builtin_bit_cast(int, value)); }

// ---- The scene, from the header at the start of global memory ----------------------------------

TRAX_INLINE int GetXRes() { return loadi(0, TRAX_XRES); }
TRAX_INLINE int GetYRes() { return loadi(0, TRAX_YRES); }
TRAX_INLINE float GetInvXRes() { return loadf(0, TRAX_INV_XRES); }
TRAX_INLINE float GetInvYRes() { return loadf(0, TRAX_INV_YRES); }
TRAX_INLINE int GetFrameBuffer() { return loadi(0, TRAX_START_FB); }
TRAX_INLINE int GetBVH() { return loadi(0, TRAX_START_SCENE); }
TRAX_INLINE int GetMaterials() { return loadi(0, TRAX_START_MATLS); }
TRAX_INLINE int GetNumMaterials() { return loadi(0, TRAX_NUM_MATLS); }
TRAX_INLINE int GetCamera() { return loadi(0, TRAX_START_CAMERA); }
TRAX_INLINE int GetBackground() { return loadi(0, TRAX_START_BG); }
TRAX_INLINE int GetLight() { return loadi(0, TRAX_START_LIGHT); }
TRAX_INLINE int GetStartTriangles() { return loadi(0, TRAX_START_TRIANGLES); }
TRAX_INLINE int GetNumTriangles() { return loadi(0, TRAX_NUM_TRIANGLES); }

// ---- The definitions, and the rest of the interface --------------------------------------------

#if TRAX
#include "trax_chip.hpp"
#else
#include "trax_native.hpp"
#endif
#include "trax_inputs.hpp"  // trax_param_int, trax_param_float, trax_param_choice, trax_data
#include "trax_legacy.hpp"
#include "trax_noise.hpp"
#include "trax_units.hpp"  // trax_raybox, trax_raytri, trax_traversal, trax_unit
