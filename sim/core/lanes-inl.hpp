// How tokens come to the lanes, and move along them. The guard toggles as in vectors-inl.hpp.
#if defined(TRAXLAB_SIM_CORE_LANES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TRAXLAB_SIM_CORE_LANES_INL
#undef TRAXLAB_SIM_CORE_LANES_INL
#else
#define TRAXLAB_SIM_CORE_LANES_INL
#endif

#include <numeric>

#include "sim/core/tm.hpp"
#include "sim/core/vectors-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace traxlab::sim::HWY_NAMESPACE {

constexpr auto kCounting = [] {
  std::array<std::uint32_t, kRunLength> numbers{};
  std::iota(numbers.begin(), numbers.end(), 0);
  return numbers;
}();

/// Runs a thread ahead, and lays out the tokens of what it went through.
template <bool kProfiles>
HWY_NOINLINE void refill(Tm& tm, unsigned thread) {
  const RunAhead::Trace trace = tm.begin_trace(thread);
  Tally& tally = tm.workspace.tally;
  const Token* const tokens = tm.plan.code.tokens.data();
  const std::uint8_t* const held = tm.icaches.lines_held_for(thread);
  Token* const out = tm.lanes.traces + tm.lanes.positions[thread];

  // With lines at least half as long as a run, a run touches only its first and its last.
  unsigned is_held = tm.icaches.line_of(kRunLength - 1) <= 1 ? 1 : 0;
  std::uint32_t offset = 0;
  for (const StraightRun& run : trace.runs) {
    const std::uint32_t first = tm.workspace.run_ahead.index_of(run.first);
    const std::uint32_t length = run.end - run.first;
    const std::uint32_t last = first + length - 1;
    FOR_EACH_VECTOR(kRunLength) hn::StoreU(hn::LoadU(d, tokens + first + i), d, out + offset + i);
    out[offset + length - 1] = tokens[last] + run.patch;
    is_held &= held[tm.icaches.line_of(first)] & held[tm.icaches.line_of(last)];
    if constexpr (kProfiles) {
      CallPosition& position = tm.call_position(thread);
      const std::uint32_t slot = tally.slot(position, first);
      std::uint32_t* const slots = tm.lanes.slots + tm.lanes.positions[thread] + offset;
      FOR_EACH_VECTOR(kRunLength)
      hn::StoreU(hn::LoadU(d, &kCounting[i]) + hn::Set(d, slot), d, slots + i);
      tally.count_run(slot, length);
      (*tally.profiler)[slot + length - 1].thread_cycles[Activity::kBranch] +=
          token::gap(run.patch);
      tally.profiler->follow(position, last);
    } else {
      tally.count_run(first, length);
    }
    offset += length;
  }
  tm.end_trace(thread, offset, trace.stop, is_held != 0);
  tm.lanes.read_ahead(thread);
}

#if HWY_TARGET != HWY_SCALAR
/// Four tokens from each fourth of the positions.
template <class D>
HWY_INLINE hn::Vec<D> load_fours(D whole, const Token* traces, const std::uint32_t* positions) {
  if constexpr (hn::MaxLanes(D()) == 4) {
    return hn::LoadU(whole, traces + *positions);
  } else {
    constexpr hn::Half<D> half;
    return hn::Combine(whole, load_fours(half, traces, positions + hn::Lanes(half)),
                       load_fours(half, traces, positions));
  }
}
#endif

/// Reads every thread's next few tokens from its trace. Turning fours of them from rows into
/// columns costs a fraction of what a gather in each cycle would.
template <unsigned kLanes>
HWY_INLINE void read_ahead(Lanes& lanes) {
  static_assert(Lanes::kReadAhead == 4);
  FOR_EACH_VECTOR(kLanes) {
#if HWY_TARGET == HWY_SCALAR
    lanes.read_ahead(i);
#else
    Vector rows[4];
    UNROLLED for (unsigned row = 0; row < 4; ++row) {
      rows[row] = load_fours(d, lanes.traces, &lanes.positions[i + row]);
    }
    const Vector low[] = {hn::InterleaveLower(d, rows[0], rows[2]),
                          hn::InterleaveLower(d, rows[1], rows[3])};
    const Vector high[] = {hn::InterleaveUpper(d, rows[0], rows[2]),
                           hn::InterleaveUpper(d, rows[1], rows[3])};
    hn::Store(hn::InterleaveLower(d, low[0], low[1]), d, &lanes.tokens[0][i]);
    hn::Store(hn::InterleaveUpper(d, low[0], low[1]), d, &lanes.tokens[1][i]);
    hn::Store(hn::InterleaveLower(d, high[0], high[1]), d, &lanes.tokens[2][i]);
    hn::Store(hn::InterleaveUpper(d, high[0], high[1]), d, &lanes.tokens[3][i]);
#endif
  }
}

/// Moves the threads that issued on to their next instruction, and runs down the others' gaps.
template <unsigned kLanes>
HWY_INLINE void advance(Lanes& lanes, SetOf<kLanes> issued) {
  FOR_EACH_VECTOR(kLanes) {
    const Mask moved = to_mask(issued, i);
    const Vector position = hn::Load(d, &lanes.positions[i]);
    hn::Store(hn::IfThenElse(moved, position + hn::Set(d, 1), position), d, &lanes.positions[i]);

    const Vector previous = hn::Load(d, &lanes.previous[i]);
    // The difference wraps around if there is no gap.
    const Vector waited = hn::Min(previous, previous - hn::Set(d, token::of_gap(1)));
    Vector token = hn::Load(d, &lanes.tokens[0][i]);
    hn::Store(hn::IfThenElse(moved, token, waited), d, &lanes.previous[i]);
    UNROLLED for (unsigned ahead = 1; ahead < Lanes::kReadAhead; ++ahead) {
      const Vector next = hn::Load(d, &lanes.tokens[ahead][i]);
      hn::Store(hn::IfThenElse(moved, next, token), d, &lanes.tokens[ahead - 1][i]);
      token = next;
    }
  }
}

/// The threads whose trace has fewer than so many instructions left.
template <unsigned kLanes>
HWY_INLINE SetOf<kLanes> ending_within(const Lanes& lanes, unsigned instructions) {
  return LANES_WHERE(is_less(hn::Load(d, &lanes.trace_ends[i]),
                             hn::Load(d, &lanes.positions[i]) + hn::Set(d, instructions)));
}

template <unsigned kLanes>
HWY_INLINE void prefetch_lanes(const Lanes& lanes) {
  const auto prefetch = [](const auto& array) {
    constexpr unsigned kPerLine = 64 * TmConfig::kMaxThreads / sizeof array;
    UNROLLED for (unsigned i = 0; i < kLanes; i += kPerLine) __builtin_prefetch(&array[i]);
  };
  __builtin_prefetch(&lanes.awake);
  __builtin_prefetch(&lanes.now);
  __builtin_prefetch(&lanes.by_previous_unit);
  prefetch(lanes.positions);
  prefetch(lanes.trace_ends);
  prefetch(lanes.check_from);
  prefetch(lanes.previous);
  prefetch(lanes.last_stored);
  prefetch(lanes.accesses);
  for (const auto& tokens : lanes.tokens) prefetch(tokens);
}

/// What the threads are likely to come to in a window.
template <unsigned kLanes>
HWY_INLINE void prefetch_threads(const Tm& tm) {
  constexpr unsigned kTokens = 8;
  constexpr unsigned kAccesses = 2;
  const Lanes& lanes = tm.lanes;
  const auto awake = static_cast<SetOf<kLanes>>(lanes.awake);
  if (awake == 0) return;
  for (unsigned thread = 0; thread < kLanes; ++thread) {
    const Token* const token = lanes.traces + lanes.positions[thread];
    const auto access = reinterpret_cast<std::uintptr_t>(lanes.accesses[thread]);
    __builtin_prefetch(token);
    __builtin_prefetch(token + kTokens);
    __builtin_prefetch(reinterpret_cast<const void*>(access));
    __builtin_prefetch(reinterpret_cast<const void*>(access + kAccesses * sizeof(Access)));
  }
  for (const unsigned thread : Members(ending_within<kLanes>(lanes, kTokens) & awake))
    tm.prefetch_state(thread);
}

/// Where their next loads will look, once `prefetch_threads` has brought those.
template <unsigned kLanes>
HWY_INLINE void prefetch_shortcuts(const Tm& tm) {
  const Lanes& lanes = tm.lanes;
  for (const unsigned thread : Members(static_cast<SetOf<kLanes>>(lanes.awake & ~lanes.dry)))
    tm.l1.prefetch_load(lanes.accesses[thread]->word);
}

}  // namespace traxlab::sim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
