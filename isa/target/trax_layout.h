// The chip's address space and custom instruction encodings. Shared by the simulator, trax.hpp,
// the start-up code and the linker script, so it holds only macros.
#pragma once

// ---- Byte addresses. Everything else is unmapped, and faults. ----------------------------------

// A thread's local store is one window around this address. The program's writable data, and
// then its constants, lie above it. The stack grows down from it through the rest of the store.
#define TRAX_LOCAL_DATA_BASE 0x20000000
// Code, and then large constant tables. Read-only, and reached through the caches.
#define TRAX_PROGRAM_BASE 0x40000000
// Word 0 of global memory.
#define TRAX_GLOBAL_BASE 0x80000000

// ---- Major opcodes. isa/instructions.def lists the instructions under each. --------------------

#define TRAX_OPCODE_LOAD 0x0b   // custom-0, I-type
#define TRAX_OPCODE_STORE 0x2b  // custom-1, S-type
#define TRAX_OPCODE_OTHER 0x5b  // custom-2, R-type
#define TRAX_OPCODE_UNIT 0x7b   // custom-3, R-type: the plug-in units

// ---- The operand of trax.id --------------------------------------------------------------------

#define TRAX_ID_CHIP_THREAD 0  // this thread's number on the whole chip
#define TRAX_ID_THREAD 1       // its number within its TM
#define TRAX_ID_TM 2           // its TM's number on the whole chip
#define TRAX_ID_L2 3
#define TRAX_ID_CHIP_THREAD_COUNT 4
#define TRAX_ID_TM_THREAD_COUNT 5
