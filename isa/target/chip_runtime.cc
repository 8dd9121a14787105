// What picolibc and the compiler expect of the system, on the chip. The linker drops whatever a
// program does not use, the heap included. Weak definitions may be replaced by the program's own.
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// picolibc's <malloc.h> compiles only after <stdlib.h>.
#include <malloc.h>

#include "trax.hpp"

#ifndef TRAX_HEAP_BYTES
#define TRAX_HEAP_BYTES 8192
#endif

#define WEAK __attribute__((weak))

namespace {

int put_byte(char byte, FILE* /*file*/) {
  asm volatile(TRAX_INSN(2, 3) "zero, %0, zero" : : "r"(byte));
  return static_cast<unsigned char>(byte);
}

[[noreturn]] TRAX_INLINE void halt(int status) {
  asm volatile(TRAX_INSN(2, 2) "zero, %z0, zero" : : "rJ"(status));
  __builtin_unreachable();
}

void print(const char* text) {
  while (*text != 0) put_byte(*text++, nullptr);
}

/// What a shell reports for a program that aborted.
constexpr int kAbortStatus = 134;

[[noreturn]] void fail(const char* message) {
  print(message);
  halt(kAbortStatus);
}

FILE console = {.flags = __SWR, .put = put_byte};

struct Destructor {
  void (*function)(void*);
  void* object;
};

#define MAX_DESTRUCTORS 128
// `exit` finds this through program.ld, so that only __cxa_atexit keeps it in the program.
__attribute__((section(".bss.trax_destructors"))) Destructor destructors[MAX_DESTRUCTORS];
int destructor_count = 0;

alignas(16) char heap[TRAX_HEAP_BYTES];
size_t heap_bytes_used = 0;
bool caller_expects_null = false;

}  // namespace

FILE* const stdout = &console;
FILE* const stderr = &console;

extern "C" {

// ---- Starting and ending -----------------------------------------------------------------------

using Function = void (*)();
extern const Function __init_array_start[], __init_array_end[];
extern const Function __fini_array_start[], __fini_array_end[];
extern Destructor __trax_destructors[];

void* __dso_handle = nullptr;

void __trax_construct() {
  for (const Function* entry = __init_array_start; entry != __init_array_end; ++entry) (*entry)();
}

int __cxa_atexit(void (*function)(void*), void* object, void* /*module*/) {
  if (destructor_count == MAX_DESTRUCTORS) {
    fail("more than " TRAX_TEXT(MAX_DESTRUCTORS) " global objects have destructors\n");
  }
  destructors[destructor_count++] = {function, object};
  asm volatile("" : : "r"(destructors) : "memory");  // the compiler sees no reader
  return 0;
}

int __cxa_thread_atexit(void (*function)(void*), void* object, void* module) {
  return __cxa_atexit(function, object, module);
}

int atexit(Function function) {
  return __cxa_atexit([](void* saved) { reinterpret_cast<Function>(saved)(); },
                      reinterpret_cast<void*>(function), nullptr);
}

void exit(int status) {
  while (destructor_count > 0) {
    const Destructor last = __trax_destructors[--destructor_count];
    last.function(last.object);
  }
  for (const Function* entry = __fini_array_end; entry != __fini_array_start;) (*--entry)();
  halt(status);
}

void _exit(int status) { halt(status); }
void abort() { fail("abort() was called\n"); }
void __cxa_pure_virtual() { fail("a pure virtual function was called\n"); }

// picolibc's own would bring in all of printf. The backtrace gives the line.
void __assert_func(const char* /*file*/, int /*line*/, const char* /*function*/,
                   const char* condition) {
  print("assertion failed: ");
  print(condition);
  fail("\n");
}

// ---- The heap ----------------------------------------------------------------------------------

// Programs seldom test what malloc returns, and the null pointer would hide the real cause.
void* sbrk(ptrdiff_t bytes) {
  if (heap_bytes_used + bytes > sizeof heap) {
    if (caller_expects_null) return reinterpret_cast<void*>(-1);
    fail("out of heap: each thread has " TRAX_TEXT(TRAX_HEAP_BYTES) " bytes; raise it with "
         "-D TRAX_HEAP_BYTES=N (and tm.local_store), or use traxMalloc\n");
  }
  heap_bytes_used += bytes;
  return heap + heap_bytes_used - bytes;
}

// ---- Copying. The compiler calls these for large structs, and picolibc's go byte by byte. ------

using Word = uint32_t __attribute__((may_alias));

static bool are_word_aligned(const void* a, const void* b) {
  return ((reinterpret_cast<uintptr_t>(a) | reinterpret_cast<uintptr_t>(b)) & 3) == 0;
}

WEAK void* memcpy(void* to, const void* from, size_t size) {
  auto* out = static_cast<char*>(to);
  const auto* in = static_cast<const char*>(from);
  const char* const end = in + size;
  if (are_word_aligned(out, in)) {
    for (const char* const last = end - size % 4; in != last; in += 4, out += 4) {
      *reinterpret_cast<Word*>(out) = *reinterpret_cast<const Word*>(in);
    }
  }
  while (in != end) *out++ = *in++;
  return to;
}

WEAK void* memset(void* to, int byte, size_t size) {
  auto* out = static_cast<char*>(to);
  char* const end = out + size;
  if (are_word_aligned(out, nullptr)) {
    const uint32_t word = (byte & 255U) * 0x01010101U;
    for (char* const last = end - size % 4; out != last; out += 4) {
      *reinterpret_cast<Word*>(out) = word;
    }
  }
  while (out != end) *out++ = static_cast<char>(byte);
  return to;
}

// Debian 12's picolibc gets these two wrong beyond 2^20, where they round away from zero.
WEAK double floor(double x) {
  const double whole = __builtin_trunc(x);
  return whole > x ? whole - 1 : whole;
}
WEAK double ceil(double x) {
  const double whole = __builtin_trunc(x);
  return whole < x ? whole + 1 : whole;
}

}  // extern "C"

// ---- new and delete. Declared here, since <new> would triple this file's compile time. ---------

namespace std {
enum class align_val_t : size_t {};
struct nothrow_t {};
extern const nothrow_t nothrow;
const nothrow_t nothrow;
}  // namespace std

static void* or_fail(void* block) {
  if (block == nullptr) fail("new was asked for an impossible size\n");
  return block;
}

WEAK void* operator new(size_t size) { return or_fail(malloc(size != 0 ? size : 1)); }
WEAK void* operator new(size_t size, std::align_val_t alignment) {
  return or_fail(memalign(static_cast<size_t>(alignment), size != 0 ? size : 1));
}
WEAK void* operator new(size_t size, const std::nothrow_t& /*tag*/) noexcept {
  caller_expects_null = true;
  void* const block = malloc(size != 0 ? size : 1);
  caller_expects_null = false;
  return block;
}
WEAK void* operator new[](size_t size) { return operator new(size); }
WEAK void* operator new[](size_t size, std::align_val_t alignment) {
  return operator new(size, alignment);
}
WEAK void* operator new[](size_t size, const std::nothrow_t& tag) noexcept {
  return operator new(size, tag);
}

WEAK void operator delete(void* block) noexcept { free(block); }
WEAK void operator delete(void* block, std::align_val_t /*alignment*/) noexcept { free(block); }
WEAK void operator delete[](void* block) noexcept { operator delete(block); }
WEAK void operator delete[](void* block, std::align_val_t alignment) noexcept {
  operator delete(block, alignment);
}
