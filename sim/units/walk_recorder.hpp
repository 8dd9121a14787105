#pragma once

#include <bit>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "sim/memory/messages.hpp"
#include "sim/units/plug_in.hpp"

namespace traxlab::sim {

/// Some words that a walker reads, and the operations that it then gives to a pipeline.
struct WalkStep {
  std::uint32_t first_word;
  std::uint16_t words;
  std::uint8_t operations;
  units::Number pipeline;
};

/// What a walker's `walk` reads through in the simulator. A walk is done whole in the cycle that
/// its instruction issues, on memory as its TM sees it then. It leaves the steps that are timed.
class WalkRecorder {
 public:
  static constexpr std::size_t kMaxSteps = std::size_t{1} << 22;

  /// `stores` are those that the TM sees and `memory` lacks. `steps` is emptied.
  WalkRecorder(std::span<const std::uint32_t> memory, std::span<const Request> stores,
               std::vector<WalkStep>& steps);

  /// After a failure every word is 0, and `require` is false.
  std::uint32_t word(std::uint32_t base, std::uint32_t offset) {
    const std::uint32_t address = base + offset;
    if (address - plain_begin_ < plain_words_) [[likely]]
      return memory_[address];
    return unusual_word(address);
  }
  float number(std::uint32_t base, std::uint32_t offset) {
    return std::bit_cast<float>(word(base, offset));
  }

  void step(std::uint32_t address, std::uint32_t words, units::Number pipeline = {},
            std::uint32_t operations = 0) {
    if (std::uint64_t{address} + words > memory_.size() || words - 1 >= UINT16_MAX ||
        operations > UINT8_MAX || steps_.size() == kMaxSteps) [[unlikely]] {
      return refuse_step(address, words);
    }
    steps_.push_back({address, static_cast<std::uint16_t>(words),
                      static_cast<std::uint8_t>(operations), pipeline});
  }
  void use_extra_parts(std::uint32_t times) { extra_uses_ += times; }

  /// Fails the walk unless `holds`. Returns whether the walk may go on.
  bool require(bool holds, const char* cause) {
    if (!holds) [[unlikely]]
      fail(cause);
    return failure_.empty();
  }

  std::uint64_t extra_uses() const { return extra_uses_; }
  /// Empty unless the walk failed.
  const std::string& failure() const { return failure_; }

 private:
  std::uint32_t unusual_word(std::uint32_t address);
  void refuse_step(std::uint32_t address, std::uint32_t words);
  void fail_at(std::uint32_t address);
  void fail(std::string cause);

  std::span<const std::uint32_t> memory_;
  std::span<const Request> stores_;
  std::vector<WalkStep>& steps_;
  /// A stretch of memory that none of the stores touches.
  std::uint32_t plain_begin_ = 0;
  std::uint32_t plain_words_ = 0;
  std::uint64_t extra_uses_ = 0;
  std::string failure_;
};

}  // namespace traxlab::sim
