#include "sim/units/walk_recorder.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "isa/target/trax_layout.h"
#include "sim/memory/global_memory.hpp"

namespace traxlab::sim {

WalkRecorder::WalkRecorder(std::span<const std::uint32_t> memory, std::span<const Request> stores,
                           std::vector<WalkStep>& steps)
    : memory_(memory), stores_(stores), steps_(steps) {
  steps_.clear();
}

std::uint32_t WalkRecorder::unusual_word(std::uint32_t address) {
  if (address >= memory_.size()) fail_at(address);
  if (!failure_.empty()) return 0;
  std::uint32_t word = memory_[address];
  std::uint32_t begin = 0;
  std::uint32_t end = memory_.size();
  for (const Request& store : stores_) {
    const std::uint32_t stored = (store.address - TRAX_GLOBAL_BASE) / 4;
    if (stored == address) GlobalMemory::apply(store, word);
    if (stored <= address) begin = std::max(begin, stored + 1);
    if (stored > address) end = std::min(end, stored);
  }
  plain_begin_ = begin;
  plain_words_ = end - begin;
  return word;
}

void WalkRecorder::refuse_step(std::uint32_t address, std::uint32_t words) {
  if (std::uint64_t{address} + words > memory_.size()) {
    return fail_at(std::max<std::uint32_t>(address, memory_.size()));
  }
  fail(steps_.size() == kMaxSteps
           ? fmt::format("the walk has not ended after {} steps", kMaxSteps)
           : "a step reads 1 to 65535 words, and gives a pipeline at most 255 operations");
}

void WalkRecorder::fail_at(std::uint32_t address) {
  fail(fmt::format("wild address: load from word {} of global memory, which has words 0 to {}",
                   static_cast<std::int32_t>(address), memory_.size() - 1));
}

void WalkRecorder::fail(std::string cause) {
  if (failure_.empty()) failure_ = std::move(cause);
  plain_words_ = 0;
}

}  // namespace traxlab::sim
