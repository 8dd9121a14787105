// From instruction addresses to source lines, through a program's DWARF.
#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <vector>

namespace traxlab::isa {

/// A place in one function, which may have been inlined into the next frame.
struct SourceFrame {
  std::string function;    ///< such as "Sphere::intersect(Ray const&) const"; empty if unknown
  std::string file;        ///< empty if unknown
  std::uint32_t line = 0;  ///< 0 if unknown
  /// False in trax.hpp, the start-up code, and the C and C++ libraries.
  bool in_user_code = false;
  std::string part = {};  ///< see support/part_name.hpp; usually empty

  bool operator==(const SourceFrame&) const = default;
};

/// The innermost frame in the user's own source; failing that, the innermost. `frames` is not
/// empty.
const SourceFrame& user_frame(std::span<const SourceFrame> frames);

/// "trace(Ray const&) at tracer.cc:12", with the file relative to the current folder if it is in
/// it.
std::string describe(const SourceFrame& frame);

/// Not for use by two threads at once.
class DebugInfo {
 public:
  /// Throws InputError if it is not an ELF file. One with no DWARF gives only function names.
  explicit DebugInfo(const std::filesystem::path& elf_file);
  DebugInfo(DebugInfo&&) noexcept;
  ~DebugInfo();

  /// The instruction's own place, then the call that this was inlined at, and so on out to the
  /// function that was really called. Never empty.
  std::vector<SourceFrame> frames_at(std::uint32_t address) const;

  /// The frames of a stopped thread, innermost first, through real and inlined calls alike.
  /// `registers` are x0-x31, then f0-f31; `stack` ends at TRAX_LOCAL_DATA_BASE. It stops where the
  /// stack makes no more sense, or after kMaxCalls calls. Never empty.
  std::vector<SourceFrame> backtrace(std::uint32_t address,
                                     const std::array<std::uint32_t, 64>& registers,
                                     std::span<const std::uint8_t> stack) const;
  static constexpr int kMaxCalls = 64;

 private:
  struct Index;
  std::unique_ptr<Index> index_;
};

}  // namespace traxlab::isa
