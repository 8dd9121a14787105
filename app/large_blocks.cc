// The command's `operator new`. Scenes, textures and pictures are large blocks that are written
// once, so much of a short run goes on their page faults: a fault for each 4 KiB, unless Linux is
// asked for huge pages. SystemC, too, clears 3 MiB before `main` starts.

#include <sys/mman.h>

#include <algorithm>
#include <cstdlib>
#include <new>

void* operator new(std::size_t bytes, const std::nothrow_t&) noexcept {
  constexpr std::size_t kHugePageBytes = std::size_t{2} << 20;
  if (bytes < kHugePageBytes) return std::malloc(std::max<std::size_t>(bytes, 1));
  const std::size_t whole_pages = std::max(bytes, bytes + -bytes % kHugePageBytes);
  void* block = nullptr;
  if (posix_memalign(&block, kHugePageBytes, whole_pages) != 0) return nullptr;
  madvise(block, whole_pages, MADV_HUGEPAGE);
  return block;
}

void* operator new(std::size_t bytes) {
  void* const block = operator new(bytes, std::nothrow);
  if (block == nullptr) throw std::bad_alloc();
  return block;
}

void operator delete(void* block) noexcept { std::free(block); }
void operator delete(void* block, std::size_t) noexcept { std::free(block); }
void operator delete(void* block, const std::nothrow_t&) noexcept { std::free(block); }
