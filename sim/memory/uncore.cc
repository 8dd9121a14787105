#include "sim/memory/uncore.hpp"

#include <algorithm>

namespace traxlab::sim {

Storage::Storage(const Machine& machine, const isa::MemoryImage& image)
    : memory(image, machine.memory_bytes),
      l1s(machine.tms(), CacheTags(machine.tm.l1, machine.line_bytes)),
      l2s(machine.l2s, CacheTags(machine.l2, machine.line_bytes)) {}

Uncore::Uncore(const Machine& machine, Storage& storage)
    : lead_(machine.l1_latency() + machine.link_latency + machine.l2_latency()),
      l2_count_(machine.l2s),
      registers_(machine, answers_.replies) {
  l2s_.reserve(machine.l2s);
  for (CacheTags& tags : storage.l2s) {
    L2Cache& l2 = l2s_.emplace_back(machine, tags, l2_counts_, answers_);
    l2_of_tm_.insert(l2_of_tm_.end(), machine.tms_per_l2, &l2);
  }
}

std::span<const DramRequest> Uncore::send(Cycle cycle) {
  sent_.clear();
  for (std::size_t number = 0; number < l2s_.size(); ++number) {
    if (!l2s_[number].has_unsent()) continue;
    const std::size_t first = sent_.size();
    l2s_[number].send(horizon(cycle), sent_);
    // An insertion sort: there are few, and ties must stay in order of L2.
    for (auto next = sent_.begin() + static_cast<std::ptrdiff_t>(first); next != sent_.end();
         ++next) {
      next->id = next->id * l2s_.size() + number;
      ++(next->write ? dram_counts_.writes : dram_counts_.reads);
      for (auto at = next; at != sent_.begin() && at->cycle < at[-1].cycle; --at)
        std::iter_swap(at, at - 1);
    }
  }
  return sent_;
}

void Uncore::complete(std::uint32_t id, Cycle cycle) {
  last_completion_ = std::max(last_completion_, cycle);
  l2s_[id % l2_count_].complete(id / l2_count_, cycle);
}

void Uncore::take_answers(Cycle cycle, Answers& taken) {
  for (L2Cache& l2 : l2s_) l2.answer(horizon(cycle));
  std::swap(taken, answers_);
  answers_.clear();
}

void Uncore::flush(Cycle cycle) {
  for (L2Cache& l2 : l2s_) l2.flush(horizon(cycle));
}

bool Uncore::is_idle(Cycle cycle) const {
  return last_completion_ < horizon(cycle) && std::ranges::all_of(l2s_, &L2Cache::is_idle);
}

void Uncore::retire() {
  for (L2Cache& l2 : l2s_) l2.retire(kNever);
}

}  // namespace traxlab::sim
