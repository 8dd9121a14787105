// The operations of generated C++ that are no operator. All give the same bits on every target.
#ifndef MDL_PRELUDE
#define MDL_PRELUDE

// With no line of their own, their cycles go to the MDL line that uses them.
#define MDL_INLINE static inline __attribute__((always_inline, nodebug, unused))

using MdlWord __attribute__((may_alias)) = int;

MDL_INLINE int mdl_bits(float x) { return __builtin_bit_cast(int, x); }
MDL_INLINE float mdl_float(int bits) { return __builtin_bit_cast(float, bits); }
MDL_INLINE int mdl_low(double x) { return int(__builtin_bit_cast(unsigned long long, x)); }
MDL_INLINE int mdl_high(double x) { return int(__builtin_bit_cast(unsigned long long, x) >> 32); }
MDL_INLINE double mdl_double(unsigned low, unsigned high) {
  return __builtin_bit_cast(double, static_cast<unsigned long long>(high) << 32 | low);
}

MDL_INLINE int mdl_divide(int a, int b) { return b == 0 ? -1 : b == -1 ? int(0U - a) : a / b; }
MDL_INLINE int mdl_remainder(int a, int b) { return b == 0 ? a : b == -1 ? 0 : a % b; }
MDL_INLINE int mdl_abs(int x) { return x < 0 ? int(0U - x) : x; }
MDL_INLINE float mdl_abs(float x) { return __builtin_fabsf(x); }
MDL_INLINE double mdl_abs(double x) { return __builtin_fabs(x); }
MDL_INLINE float mdl_sqrt(float x) { return __builtin_sqrtf(x); }
MDL_INLINE double mdl_sqrt(double x) { return __builtin_sqrt(x); }
MDL_INLINE double mdl_floor(double x) { return __builtin_floor(x); }

template <class Number>
MDL_INLINE Number mdl_min(Number a, Number b) {
  return a < b ? a : b;
}
template <class Number>
MDL_INLINE Number mdl_max(Number a, Number b) {
  return a > b ? a : b;
}
template <class Real>
MDL_INLINE int mdl_int(Real x) {
  return x < Real(2147483648.0) ? int(mdl_max(x, Real(-2147483648.0))) : 2147483647;
}

#ifdef __riscv
#define MDL_READ_ONLY __attribute__((section("trax_tables")))

// One instruction each. The optimiser cannot see into them, so constants take the plain way.
#define MDL_INSTRUCTION(type, file, is_known, plain, text, ...) \
  if (is_known) return plain;                                   \
  type result;                                                  \
  asm(text : "=" file(result) : __VA_ARGS__);                   \
  return result
#define MDL_KNOWN __builtin_constant_p

MDL_INLINE float mdl_rsqrt(float x) {
  MDL_INSTRUCTION(float, "f", MDL_KNOWN(x), 1 / mdl_sqrt(x), ".insn r 0x5b, 0, 0, %0, %1, zero",
                  "f"(x));
}
MDL_INLINE float mdl_min(float a, float b) {
  MDL_INSTRUCTION(float, "f", MDL_KNOWN(a) && MDL_KNOWN(b), mdl_min<float>(a, b),
                  ".insn r 0x5b, 0, 1, %0, %1, %2", "f"(a), "f"(b));
}
MDL_INLINE float mdl_max(float a, float b) {
  MDL_INSTRUCTION(float, "f", MDL_KNOWN(a) && MDL_KNOWN(b), mdl_max<float>(a, b),
                  ".insn r 0x5b, 0, 2, %0, %1, %2", "f"(a), "f"(b));
}
MDL_INLINE int mdl_int(float x) {
  MDL_INSTRUCTION(int, "r", MDL_KNOWN(x), mdl_int<float>(x), "fcvt.w.s %0, %1, rtz", "f"(x));
}
MDL_INLINE int mdl_floor_to_int(float x) {
  MDL_INSTRUCTION(int, "r", MDL_KNOWN(x), mdl_int<float>(__builtin_floorf(x)),
                  "fcvt.w.s %0, %1, rdn", "f"(x));
}
// The minimum and maximum put right -0, NaN and what lies beyond the ints.
MDL_INLINE float mdl_floor(float x, int whole) { return mdl_max(mdl_min(float(whole), x), x - 1); }
#else
#define MDL_READ_ONLY
MDL_INLINE float mdl_rsqrt(float x) { return 1 / mdl_sqrt(x); }
MDL_INLINE float mdl_floor(float x, int /*whole*/) { return __builtin_floorf(x); }
// Without SSE4.1, floorf is a call.
MDL_INLINE int mdl_floor_to_int(float x) {
  const int whole = mdl_int(x);
  return whole - int(float(whole) > mdl_max(-2147483648.0F, x));
}
#endif

#endif
