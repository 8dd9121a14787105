// Part of trax.hpp: the instruction of each plug-in unit, made from trax_units.def. Operands are
// pinned to f0 and up, and several results to f28 and up. A lone result may go anywhere, so that
// a thread can have more than one on its way.
#pragma once

#define TRAX_EACH_1(F) F(0)
#define TRAX_EACH_2(F) TRAX_EACH_1(F) F(1)
#define TRAX_EACH_3(F) TRAX_EACH_2(F) F(2)
#define TRAX_EACH_4(F) TRAX_EACH_3(F) F(3)
#define TRAX_EACH_5(F) TRAX_EACH_4(F) F(4)
#define TRAX_EACH_6(F) TRAX_EACH_5(F) F(5)
#define TRAX_EACH_7(F) TRAX_EACH_6(F) F(6)
#define TRAX_EACH_8(F) TRAX_EACH_7(F) F(7)
#define TRAX_EACH_9(F) TRAX_EACH_8(F) F(8)
#define TRAX_EACH_10(F) TRAX_EACH_9(F) F(9)
#define TRAX_EACH_11(F) TRAX_EACH_10(F) F(10)
#define TRAX_EACH_12(F) TRAX_EACH_11(F) F(11)
#define TRAX_EACH_13(F) TRAX_EACH_12(F) F(12)
#define TRAX_EACH_14(F) TRAX_EACH_13(F) F(13)
#define TRAX_EACH_15(F) TRAX_EACH_14(F) F(14)
#define TRAX_EACH_16(F) TRAX_EACH_15(F) F(15)
#define TRAX_EACH_17(F) TRAX_EACH_16(F) F(16)
#define TRAX_EACH_18(F) TRAX_EACH_17(F) F(17)
#define TRAX_EACH_19(F) TRAX_EACH_18(F) F(18)
#define TRAX_EACH_20(F) TRAX_EACH_19(F) F(19)
#define TRAX_EACH_21(F) TRAX_EACH_20(F) F(20)
#define TRAX_EACH_22(F) TRAX_EACH_21(F) F(21)
#define TRAX_EACH_23(F) TRAX_EACH_22(F) F(22)
#define TRAX_EACH_24(F) TRAX_EACH_23(F) F(23)

#define TRAX_PIN_OPERAND(n) register float operand##n asm("f" #n) = in[n];
#define TRAX_OPERAND(n) , "f"(operand##n)
#define TRAX_COPY_RESULT(n) out[n] = result##n;
#define TRAX_PIN_RESULTS_1 float result0;
#define TRAX_PIN_RESULTS_2 register float result0 asm("f28"), result1 asm("f29");
#define TRAX_PIN_RESULTS_3 TRAX_PIN_RESULTS_2 register float result2 asm("f30");
#define TRAX_PIN_RESULTS_4 TRAX_PIN_RESULTS_3 register float result3 asm("f31");
#define TRAX_RESULTS_1 "=f"(result0)
#define TRAX_RESULTS_2 TRAX_RESULTS_1, "=f"(result1)
#define TRAX_RESULTS_3 TRAX_RESULTS_2, "=f"(result2)
#define TRAX_RESULTS_4 TRAX_RESULTS_3, "=f"(result3)

#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wregister"

namespace trax_detail {

// Volatile, or one might be moved out of a branch that a machine without the unit never takes.
// A walker reads memory, so stores through pointers must come before it.
#define TRAX_UNIT(Class, name, operands, results, latency, rays, description)                 \
  TRAX_INLINE void issue(const traxlab::units::Class*, const float(&in)[operands],            \
                         float(&out)[results]) {                                              \
    if ((rays) != 0) asm volatile("" : : : "memory");                                         \
    TRAX_EACH_##operands(TRAX_PIN_OPERAND);                                                   \
    TRAX_PIN_RESULTS_##results;                                                               \
    asm volatile(".insn r " TRAX_TEXT(TRAX_OPCODE_UNIT) ", 0, %[number], %0, zero, zero"      \
                 : TRAX_RESULTS_##results                                                     \
                 : [number] "i"(traxlab::units::k##Class)TRAX_EACH_##operands(TRAX_OPERAND)); \
    TRAX_EACH_##results(TRAX_COPY_RESULT);                                                    \
    if ((rays) != 0) asm volatile("" : : : "memory");                                         \
  }
#include "trax_units.def"
#undef TRAX_UNIT

}  // namespace trax_detail

#pragma clang diagnostic pop
