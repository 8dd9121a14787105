#pragma once

#include <array>
#include <optional>
#include <span>

#include "isa/execute.hpp"
#include "sim/core/address_space.hpp"
#include "sim/core/steps.hpp"

namespace traxlab::sim {

/// Executes a thread for some hundreds of instructions before its TM issues them.
///
/// Between its dealings with the rest of the chip, what a thread computes does not depend on when.
/// One thread at a time is code that the host predicts well, and what is left for the TM is the
/// same small sum for every thread, which vectors do. Loads from global memory are the one guess:
/// they take what memory holds now, and the TM calls `rewind` if that has changed when they issue.
class RunAhead : private isa::Bus {
 public:
  enum class Stop : std::uint8_t {
    kFull,
    kForChip,  ///< the last instruction of the runs is for the TM to carry out
    kFault,    ///< the instruction after the runs cannot be carried out
  };
  struct Trace {
    std::span<const StraightRun> runs;  ///< valid until the next call
    Stop stop;
  };

  RunAhead(const Machine& machine, const Code& code, const Steps& steps, const AddressSpace& space);

  /// Goes on from the thread's state for about `instructions`; for exactly one if that is 1.
  Trace run(Speculation& thread, std::uint32_t instructions);

  /// Takes the thread back to just after the first `instructions` of its latest trace. Loads get
  /// the values in `thread.accesses`, which the caller may have corrected.
  void rewind(Speculation& thread, std::uint32_t instructions);

  std::uint32_t index_of(const Step* step) const { return step - context_.steps; }

 private:
  /// Does the step that the interpreter left, and ends the run with it.
  std::optional<Stop> execute_next();
  /// As isa::execute, but for the instructions of plug-in pipelines too.
  isa::Outcome carry_out(const isa::Instruction& in);

  std::optional<std::uint32_t> load(std::uint32_t address, unsigned bytes) override;
  bool store(std::uint32_t address, unsigned bytes, std::uint32_t value) override;
  bool is_code(std::uint32_t address) const override { return space_.is_code(address); }

  const Machine& machine_;
  const Code& code_;
  const AddressSpace& space_;
  StepContext context_{};
  Speculation* thread_ = nullptr;
  bool replaying_ = false;
  std::array<StraightRun, Speculation::kInstructions + 1> runs_{};
};

}  // namespace traxlab::sim
