// One cycle of a TM, for all of its threads at once. Highway compiles this file once for each
// kind of vector instructions, and chooses among them at run time.
#include "sim/core/issue_loop.hpp"

#include <bit>
#include <cstdlib>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "sim/core/issue_loop.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "sim/core/arbitration-inl.hpp"
#include "sim/core/lanes-inl.hpp"
#include "sim/core/stall_notes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace traxlab::sim::HWY_NAMESPACE {
namespace {

/// Of the threads that have won a bank, those whose icache lacks the line.
template <unsigned kLanes>
HWY_NOINLINE SetOf<kLanes> missing_lines(Tm& tm, SetOf<kLanes> threads) {
  using Set = SetOf<kLanes>;
  Lanes& lanes = tm.lanes;
  const auto lines = [&](unsigned i) HWY_ATTR {
    const Vector indices = hn::Load(d, &lanes.tokens[0][i]) & hn::Set(d, token::index(~Token{0}));
    return hn::ShiftRightSame(indices, static_cast<int>(tm.icaches.index_shift())) + hn::Set(d, 1);
  };
  const Set moved = threads & LANES_WHERE(lines(i) != hn::Load(d, &lanes.held_lines[i]));
  Set missing = 0;
  for (const unsigned thread : Members(moved)) {
    const std::uint32_t line = tm.icaches.line_of(token::index(lanes.tokens[0][thread]));
    missing |= static_cast<Set>(tm.icaches.lines_held_for(thread)[line] ^ 1) << thread;
  }
  FOR_EACH_VECTOR(kLanes) {
    const Vector held = hn::Load(d, &lanes.held_lines[i]);
    hn::Store(hn::IfThenElse(to_mask<Set>(moved & ~missing, i), lines(i), held), d,
              &lanes.held_lines[i]);
  }
  return missing;
}

/// Gives the L1's banks to the threads that want them. Returns those that issue.
template <bool kBroadcasts, class Set>
HWY_NOINLINE Set access_memory(Tm& tm, Set wanting, unsigned first) {
  const L1Cache::Shortcuts shortcuts = tm.l1.shortcuts();
  Lanes& lanes = tm.lanes;
  Tally& tally = tm.workspace.tally;
  std::uint64_t busy_banks = lanes.taken_banks;
  if (busy_banks == ~0ULL && tm.l1.has_room_for_store(lanes.now)) [[unlikely]] {
    tally.l1.bank_conflicts += size_of(wanting);
    return 0;
  }
  std::array<std::uint32_t, 64> words_read;
  Set issued = 0;
  const Set storing = wanting & static_cast<Set>(lanes.storing);
  Set limited = storing != 0 && !tm.l1.has_room_for_store(lanes.now) ? storing : 0;

  for (Members<Set> rest(wanting & ~limited, first); rest != nullptr; ++rest) {
    const unsigned thread = *rest;
    Access* const access = lanes.accesses[thread];
    const std::uint32_t word = access->word;
    // A store's word has a bit set that no line has.
    const std::uint32_t line = word >> shortcuts.line_shift;
    const L1Cache::Shortcut shortcut = shortcuts.by_set[line & shortcuts.set_mask];
    const bool is_plain = __builtin_expect_with_probability(shortcut.line == line, true, 0.999);
    if (!is_plain && (word & Access::kStore) != 0 && !tm.l1.has_room_for_store(lanes.now)) {
      limited |= Set{1} << thread | rest.skip(storing);
      lanes.storing |= only(thread);
      continue;
    }

    std::uint64_t has_bank = (busy_banks >> word % 64 & 1) ^ 1;
    busy_banks |= std::rotl(shortcuts.bank_pattern, static_cast<int>(word));
    if constexpr (kBroadcasts) {
      std::uint32_t& read = words_read[word & (tm.plan.machine.tm.l1.banks - 1)];
      if (has_bank != 0) read = word;
      const bool is_walkers = (lanes.taken_banks >> word % 64 & 1) != 0;
      has_bank |= !is_walkers && read == word && (word & Access::kStore) == 0 ? 1 : 0;
    }
    if (is_plain) {
      lanes.accesses[thread] = access + has_bank;
      tally.loads[shortcut.range] += has_bank;
      issued |= static_cast<Set>(has_bank) << thread;
    } else if (has_bank != 0) {
      (tm.access(thread) ? issued : limited) |= Set{1} << thread;
    }
  }
  tally.l1.limit_stalls += size_of(limited);
  tally.l1.bank_conflicts += size_of<Set>(wanting & ~issued & ~limited);
  return issued;
}

/// Takes TMs through one window. It has its own copies of the settings that each cycle reads, and
/// of the counts that each cycle adds to.
template <unsigned kLanes>
class IssueWindow {
 public:
  HWY_INLINE IssueWindow(const LaunchPlan& plan, Cycle begin, Cycle end)
      : begin_(begin),
        end_(end),
        threads_(plan.machine.tm.threads),
        first_(begin % threads_),
        bank_bits_(std::countr_zero(plan.machine.tm.icache.banks)),
        pumps_{plan.machine.tm.icache.pumps},
        broadcasts_(plan.machine.tm.l1.broadcast),
        asks_pipes_(plan.priorities.has_intervals || plan.code.has_plug_ins),
        in_tm_(plan.priorities.in_tm.data()),
        at_icache_(plan.priorities.at_icache.data()),
        at_processor_(plan.priorities.at_processor.data()),
        unit_limits_{plan.priorities.sure_counts.data()} {}

  HWY_INLINE void run(Tm& tm) {
    Lanes& lanes = tm.lanes;
    Progress at = {static_cast<Set>(lanes.holding), static_cast<Set>(lanes.after_branch),
                   in_gap(lanes)};
    unsigned first = first_;
    for (Cycle now = begin_; now < end_;) {
      read_ahead<kLanes>(lanes);
      for (unsigned left = Lanes::kReadAhead; left > 0 && now < end_; --left) {
        lanes.now = now;
        if (lanes.next_event <= now) [[unlikely]]
          tm.handle_events();
        if ((static_cast<Set>(lanes.awake) | at.in_gap) == 0 && !tm.shows_pipeline) [[unlikely]] {
          now = std::min(lanes.next_event, end_);
          first = now % threads_;
          continue;
        }
        run_cycle(tm, at, first);
        ++now;
        first = first + 1 == threads_ ? 0 : first + 1;
      }
    }
    notes_.charge(tm);
    lanes.now = end_;
    lanes.holding = at.holding;
    lanes.after_branch = at.after_branch;
    lanes.near_end = ending_within<kLanes>(lanes, Lanes::kNearEnd);
  }

  HWY_INLINE void add_to(Tally& tally) const {
    tally.thread_cycles[Activity::kIssued] += issued_;
    tally.thread_cycles[Activity::kIcacheConflict] += fetch_refused_;
    tally.thread_cycles[Activity::kResourceConflict] += unit_refused_;
    tally.thread_cycles[Activity::kDataDependence] += dependent_;
    tally.thread_cycles[Activity::kBranch] += branching_;
    for (std::size_t unit = 0; unit < isa::kFixedUnitCount; ++unit) {
      tally.conflicts[unit] += conflicts_[unit];
      tally.waited_for[unit] -= unused_gaps_[unit];
    }
  }

 private:
  using Set = SetOf<kLanes>;

  /// What one cycle leaves for the next.
  struct Progress {
    Set holding;
    Set after_branch;
    Set in_gap;
  };

  static HWY_INLINE Set in_gap(const Lanes& lanes) {
    const Vector gap = hn::Set(d, token::of_gap(token::kMaxGap));
    return LANES_WHERE((hn::Load(d, &lanes.previous[i]) & gap) != hn::Zero(d));
  }

  /// Thread `first` has the highest priority.
  HWY_INLINE void run_cycle(Tm& tm, Progress& at, unsigned first) {
    Lanes& lanes = tm.lanes;
    const Token* const tokens = lanes.tokens[0].data();
    const std::size_t row = first * kWords<kLanes> * kLanes;
    const auto awake = [&] { return static_cast<Set>(lanes.awake); };
    if (const Set dry = static_cast<Set>(lanes.dry) & awake()) [[unlikely]] {
      notes_.charge(tm);
      for (const unsigned thread : Members(dry)) {
        lanes.slots != nullptr ? refill<true>(tm, thread) : refill<false>(tm, thread);
      }
    }

    // Fetch. A thread that misses keeps its claim: the line brings it its instruction.
    const Set branching = at.in_gap & at.after_branch;
    const Set fetching = awake() & ~at.holding & ~branching;
    const Set fetched =
        Wants<kLanes>(tokens, 0, bank_bits_, at_icache_ + row).grant(fetching, pumps_);
    const Set holding = at.holding | fetched;
    if (const Set unsure = fetched & static_cast<Set>(lanes.unsure)) [[unlikely]] {
      if (const Set missing = missing_lines<kLanes>(tm, unsure)) tm.miss_icache(missing);
    }

    // Wait for operands.
    const Set dependent = at.in_gap & holding & awake();
    const Set unused = at.in_gap & ~branching & ~dependent;
    const Set unchecked =
        LANES_WHERE(is_less(hn::Load(d, &lanes.positions[i]), hn::Load(d, &lanes.check_from[i])));
    if (const Set tracked = holding & (~at.in_gap & ~unchecked & awake())) [[unlikely]]
      tm.check(tracked);
    const Set ready = holding & (~at.in_gap & awake());

    // Take a processor, and then a unit or a bank of the L1.
    Set chosen = ready;
    if (at_processor_ != nullptr) [[unlikely]] {
      chosen = Wants<kLanes>(tokens, 0, 0, at_processor_ + row).grant(ready, SameLimit{1});
      tm.workspace.tally.processor_conflicts += size_of<Set>(ready & ~chosen);
    }
    Wants<kLanes> units(tokens, token::kUnitShift, token::kUnitBits, in_tm_ + row);
    Set issued = units.grant(chosen, unit_limits_);
    if (asks_pipes_ ? issued != chosen : (chosen & units.threads_for(isa::Unit::kFused)) != 0)
        [[unlikely]] {
      issued = tm.take_pipes(chosen, issued, first);
    }
    const Set accessing = chosen & units.threads_for(isa::Unit::kMemory);
    const Set branches = units.threads_for(isa::Unit::kBlt);
    count_by_unit(lanes, units, chosen, chosen & ~issued, unused);
    if (accessing != 0) {
      issued = (issued & ~accessing) | (broadcasts_ ? access_memory<true>(tm, accessing, first)
                                                    : access_memory<false>(tm, accessing, first));
    }

    issued_ += size_of(issued);
    fetch_refused_ += size_of<Set>(fetching & ~fetched);
    unit_refused_ += size_of<Set>(ready & ~issued);
    dependent_ += size_of(dependent);
    branching_ += size_of(branching);
    if (lanes.slots != nullptr) [[unlikely]]
      notes_.add(tm, fetching & ~fetched, ready & ~issued, unused);
    if (tm.shows_pipeline) [[unlikely]] {
      tm.record_pipeline({{fetching & ~fetched, ready & ~issued}, branching, issued});
    }

    const Vector attention = hn::Set(d, token::kAttention);
    if (const Set noted = issued & LANES_WHERE(hn::TestBit(hn::Load(d, tokens + i), attention)))
        [[unlikely]] {
      tm.after_issue(noted);
    }
    advance<kLanes>(lanes, issued);
    at = {holding & ~issued, (at.after_branch & ~issued) | (issued & branches), in_gap(lanes)};
  }

  /// A thread that is `chosen` has no gap until it issues, so its unit may count as the previous.
  HWY_INLINE void count_by_unit(Lanes& lanes, const Wants<kLanes>& units, Set chosen, Set refused,
                                Set unused) {
    const auto add = [](std::uint32_t* counts, Vector threads) HWY_ATTR {
      hn::Store(hn::Load(d, counts) + hn::PopulationCount(threads), d, counts);
    };
    UNROLLED for (unsigned word = 0; word < kWords<kLanes>; ++word) {
      FOR_EACH_VECTOR(token::kUnits) {
        std::uint32_t* const place = &lanes.by_previous_unit[word * token::kUnits + i];
        const Vector now = units.threads_by_unit(word, i);
        const Vector before = hn::Load(d, place);
        add(&conflicts_[i], now & spread(refused, word));
        add(&unused_gaps_[i], before & spread(unused, word));
        hn::Store(before ^ ((before ^ now) & spread(chosen, word)), d, place);
      }
    }
  }

  const Cycle begin_;
  const Cycle end_;
  const unsigned threads_;
  const unsigned first_;
  const unsigned bank_bits_;
  const SameLimit pumps_;
  const bool broadcasts_;
  const bool asks_pipes_;
  const std::uint32_t* const in_tm_;
  const std::uint32_t* const at_icache_;
  const std::uint32_t* const at_processor_;
  const LimitByUnit unit_limits_;

  StallNotes<kLanes> notes_;

  // A window is at most some thousands of cycles of some thousands of TMs, so these do not wrap.
  std::uint64_t issued_ = 0;
  std::uint64_t fetch_refused_ = 0;
  std::uint64_t unit_refused_ = 0;
  std::uint64_t dependent_ = 0;
  std::uint64_t branching_ = 0;
  alignas(64) std::array<std::uint32_t, token::kUnits> conflicts_{};
  /// Cycles of a gap in which the next instruction was not there to wait for it.
  alignas(64) std::array<std::uint32_t, token::kUnits> unused_gaps_{};
};

template <unsigned kLanes>
void run_tms(std::span<Tm> tms, Cycle until) {
  IssueWindow<kLanes> window(tms[0].plan, tms[0].lanes.now, until);
  // Beyond this many threads, what a TM used in its last window has left the host's nearer caches.
  constexpr std::size_t kThreadsInCache = 512;
  const bool prefetches = tms.size() * kLanes > kThreadsInCache;
  for (std::size_t i = 0; i < tms.size(); ++i) {
    if (prefetches) {
      const auto after = [&](std::size_t n) -> Tm& {
        return tms[i + n - (i + n < tms.size() ? 0 : tms.size())];
      };
      prefetch_lanes<kLanes>(after(3).lanes);
      prefetch_threads<kLanes>(after(2));
      prefetch_shortcuts<kLanes>(after(1));
    }
    window.run(tms[i]);
  }
  window.add_to(tms[0].workspace.tally);
}

}  // namespace

IssueLoop issue_loop_for(unsigned lanes) {
  constexpr std::array kLoops = {run_tms<16>, run_tms<32>, run_tms<64>, run_tms<128>};
  return kLoops.at(std::countr_zero(lanes / 16));
}

}  // namespace traxlab::sim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace traxlab::sim {

// Not HWY_DYNAMIC_DISPATCH: it needs libhwy, which spends 3 ms on calibrating a timer as it loads.
IssueLoop choose_issue_loop(unsigned lanes) {
#if HWY_ARCH_X86_64
  const char* const widest = std::getenv("TRAXLAB_VECTOR_BITS");
  const long bits = widest != nullptr ? std::strtol(widest, nullptr, 10) : 512;
#if HWY_TARGETS & HWY_AVX3_DL
  if (bits >= 512 && __builtin_cpu_supports("avx512vbmi2") &&
      __builtin_cpu_supports("avx512vpopcntdq")) {
    return N_AVX3_DL::issue_loop_for(lanes);
  }
#endif
#if HWY_TARGETS & HWY_AVX2
  if (bits >= 256 && __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2")) {
    return N_AVX2::issue_loop_for(lanes);
  }
#endif
#if HWY_TARGETS & HWY_SSE4
  if (bits >= 128 && __builtin_cpu_supports("sse4.2")) return N_SSE4::issue_loop_for(lanes);
#endif
#endif
  return HWY_STATIC_DISPATCH(issue_loop_for)(lanes);
}

}  // namespace traxlab::sim
#endif
