#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "isa/thread_state.hpp"
#include "sim/core/launch.hpp"

namespace traxlab::sim {

/// The whole chip, between two cycles. Looking at it changes no result.
class StoppedChip {
 public:
  /// The cycle that comes next.
  virtual Cycle cycle() const = 0;
  /// The threads that have come to another instruction since the last stop; at first, all of them.
  /// One that waits at a global register comes to it when the wait is over.
  virtual const std::vector<ThreadId>& arrivals() const = 0;
  /// Set from the cycle after a thread faults. The launch then ends with the epoch.
  virtual const std::optional<Fault>& fault() const = 0;

  virtual bool is_halted(ThreadId thread) const = 0;
  /// As it is before the instruction at its pc.
  virtual isa::ThreadState state(ThreadId thread) = 0;
  /// Refuses a pc that is not in the code.
  virtual bool set_state(ThreadId thread, const isa::ThreadState& state) = 0;

  /// Memory as the thread sees it. Each refuses what the thread itself could not do.
  virtual std::optional<std::uint8_t> read(ThreadId thread, std::uint32_t address) = 0;
  virtual bool write(ThreadId thread, std::uint32_t address, std::uint8_t byte) = 0;

  virtual std::uint32_t global_register(std::uint32_t number) const = 0;
  virtual Statistics statistics() const = 0;

 protected:
  ~StoppedChip() = default;
};

class Debugger {
 public:
  virtual ~Debugger() = default;

  /// Called before every cycle, and once more if the launch ends in a fault. Returning false
  /// interrupts the launch.
  virtual bool before_cycle(StoppedChip& chip) = 0;
};

}  // namespace traxlab::sim
