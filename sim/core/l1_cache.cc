#include "sim/core/l1_cache.hpp"

#include <algorithm>
#include <bit>
#include <utility>

namespace traxlab::sim {

constexpr std::uint32_t kRequestBytes = 8;

L1Cache::L1Cache(const LaunchPlan& plan, CacheTags& tags, Workspace& workspace)
    : config_(plan.machine.tm.l1),
      space_(plan.space),
      tags_(tags),
      workspace_(workspace),
      line_shift_(std::countr_zero(plan.machine.line_bytes)),
      shortcut_by_set_(tags.set_mask() + 1),
      shortcuts_{shortcut_by_set_.data(), tags.set_mask(), line_shift_ - 2,
                 ~0ULL / (~0ULL >> (64 - config_.banks))},
      misses_(std::min(config_.misses_in_flight, plan.machine.tm.threads)),
      room_for_stores_(config_.stores_in_flight),
      requests_per_cycle_(plan.machine.link_bytes_per_cycle / kRequestBytes) {
  for (std::uint32_t set = 0; set < shortcut_by_set_.size(); ++set)
    shortcut_by_set_[set].line = tags.newest(set) | kUnsure;
}

std::uint8_t L1Cache::range_of(std::uint32_t address, GlobalMemory::Range& last) const {
  if (!last.holds(address, 1)) last = space_.memory().range(space_.memory().range_of(address));
  return last.number;
}

bool L1Cache::use(std::uint32_t line) {
  const std::uint32_t last = shortcut_by_set_[line & shortcuts_.set_mask].line;
  return (last & ~(kWritten | kUnsure)) == line || (tags_.ways() > 1 && tags_.use(line));
}

L1Cache::Verdict L1Cache::load(Request& request) {
  Tally& tally = workspace_.tally;
  const std::uint32_t line = line_of(request.address);
  request.range = range_of(request.address, last_loaded_);

  Verdict verdict = Verdict::kMiss;
  if (use(line)) {
    remember(request);
    verdict = Verdict::kHit;
  } else if (const Misses::Id earlier = misses_.find(line);
             earlier != Misses::kNone && config_.enabled) {
    misses_[earlier] |= only(request.thread);
    ++tally.l1.merged;
    verdict = Verdict::kMerged;
  } else if (misses_.size() < config_.misses_in_flight && take_link(request.cycle)) {
    request.value = misses_.take(line);
    misses_.list(request.value);
    append(workspace_.requests, request);
  } else {
    return Verdict::kRefused;
  }
  ++tally.loads[request.range];
  tally.misses[request.range] += verdict != Verdict::kHit ? 1 : 0;
  return verdict;
}

bool L1Cache::store(Request& request) {
  if (!take_link(request.cycle)) return false;
  request.range = range_of(request.address, last_stored_);
  append(workspace_.requests, request);
  ++workspace_.tally.stores[request.range];
  --room_for_stores_;
  see(request);
  return true;
}

std::uint32_t L1Cache::visible_word(std::uint32_t address) const {
  std::uint32_t word = space_.cached_word(address);
  for (const Request& store : own_stores_) {
    if (store.address / 4 == address / 4) GlobalMemory::apply(store, word);
  }
  return word;
}

ThreadSet L1Cache::fill(const Request& request) {
  const std::uint32_t line = line_of(request.address);
  const Misses::Id miss = request.value;
  misses_.unlist(miss);
  const ThreadSet waiting = std::exchange(misses_[miss], 0) | only(request.thread);
  misses_.release(miss);
  if (config_.enabled) {
    tags_.fill(line);
    remember(request);
  }
  return waiting;
}

void L1Cache::remember(const Request& request) {
  const std::uint32_t line = line_of(request.address);
  const bool is_in_one_range =
      space_.memory().range(request.range).holds(line << line_shift_, 1U << line_shift_);
  const std::uint32_t mark = may_have_changed(request.range) ? kWritten : 0;
  shortcut_by_set_[line & shortcuts_.set_mask] = {line | (is_in_one_range ? mark : kUnsure),
                                                  request.range};
}

void L1Cache::take_acknowledgements(Cycle now) {
  std::size_t kept = 0;
  Cycle first = kNever;
  for (const Cycle arrival : acknowledgements_) {
    acknowledgements_[kept] = arrival;
    kept += arrival > now ? 1 : 0;
    first = std::min(first, arrival - now - 1);  // which wraps around if it has come
  }
  room_for_stores_ += acknowledgements_.size() - kept;
  acknowledgements_.resize(kept);
  first_acknowledgement_ = kept == 0 ? kNever : first + now + 1;
}

bool L1Cache::take_link(Cycle now) {
  link_requests_ *= link_cycle_ == now ? 1 : 0;
  link_cycle_ = now;
  if (link_requests_ == requests_per_cycle_) return false;
  ++link_requests_;
  return true;
}

}  // namespace traxlab::sim
