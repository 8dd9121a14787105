// --native: runs a program that was built for the host, with no timing.
#pragma once

#include <atomic>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "isa/elf/debug_info.hpp"
#include "isa/memory_image.hpp"

namespace traxlab::toolchain {

struct NativeOptions {
  static constexpr unsigned kMaxJobs = 256;

  /// Worker processes, which the program sees as the threads of one TM. 0 takes one for each core.
  unsigned jobs = 0;
  std::uint32_t global_registers = 8;
  /// Set it, from a signal handler or another thread, to end the run early.
  const std::atomic<bool>* interrupt = nullptr;
  /// Each printed line, without its newline. Only one thread's lines keep their order.
  std::function<void(unsigned thread, std::string_view)> on_line = {};
};

/// A crash, a wild global address, a deadlock, a sanitizer's finding or an exit status other than
/// 0.
struct NativeFault {
  std::string cause;  ///< one clause
  unsigned thread = 0;
  std::vector<isa::SourceFrame> backtrace;  ///< innermost first; may be empty
  std::string report;                       ///< a sanitizer's own text, if any
};

struct NativeResult {
  unsigned threads = 0;
  bool interrupted = false;
  std::optional<NativeFault> fault;
  std::map<std::string, std::uint64_t> counters;  ///< from `trax_count`
};

/// Global memory that stays from one run to the next, so that none has to copy it.
class NativeMemory {
 public:
  explicit NativeMemory(const isa::MemoryImage& image);
  ~NativeMemory();

  /// The free words too.
  std::span<std::uint32_t> words() const;
  /// Of the file that workers map.
  int descriptor() const;

 private:
  struct Shared;
  std::unique_ptr<Shared> shared_;
};

/// Runs an executable of Target::kNative. However it ends, `image.words` then holds what the
/// program left there, and no worker is left running.
NativeResult run_native(const std::filesystem::path& executable, isa::MemoryImage& image,
                        const NativeOptions& options = {});
NativeResult run_native(const std::filesystem::path& executable, NativeMemory& memory,
                        const NativeOptions& options = {});

}  // namespace traxlab::toolchain
