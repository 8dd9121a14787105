#pragma once

#include <exception>
#include <functional>
#include <memory>
#include <span>
#include <systemc>
#include <tlm>

#include "isa/memory_image.hpp"
#include "isa/program.hpp"
#include "sim/chip/memory_port.hpp"
#include "sim/config/machine.hpp"
#include "sim/core/launch.hpp"

namespace traxlab::sim {

class DecodedProgram;
class Engine;
struct Storage;

/// A TRaX chip, as a SystemC module. It never calls sc_start.
///
/// Bind `socket` to a memory that follows the non-blocking base protocol. It sees a request for
/// each line that leaves the L2s, and only its timing counts: the chip keeps the data itself.
/// Requests are annotated with a delay, since the chip runs ahead of the kernel for as long as no
/// other process has anything to do.
class Chip : public sc_core::sc_module {
 public:
  tlm::tlm_initiator_socket<> socket{"socket"};

  /// Throws InputError if the image is larger than the machine's memory.
  Chip(const sc_core::sc_module_name& name, const Machine& machine, const isa::MemoryImage& image);
  ~Chip() override;

  /// Where a launch's DRAM statistics come from: totals up to the kernel's time. Without this,
  /// they are only the reads and writes that the chip sent.
  void set_dram_statistics(std::function<DramStatistics()> source) {
    dram_statistics_ = std::move(source);
  }

  /// Begins a launch at the next cycle of the kernel's time; see Simulation::launch. `program`
  /// must last until the launch is done.
  void start(const isa::Program& program, const LaunchOptions& options = {});
  /// Notified when the threads have stopped and the memory has answered all that they asked.
  const sc_core::sc_event& done() const { return done_; }
  bool is_running() const { return engine_ != nullptr; }
  /// Of the launch that is done. Throws whatever one of the launch's callbacks threw.
  LaunchResult take_result();

  /// Global memory, free words included.
  std::span<std::uint32_t> memory();

 private:
  SC_HAS_PROCESS(Chip);

  void run();
  /// Returns how long the kernel must run before the next turn.
  sc_core::sc_time take_turns();
  sc_core::sc_time time_of(Cycle cycle) const;
  void complete(std::uint32_t id, const sc_core::sc_time& time);

  const Machine machine_;
  const sc_core::sc_time::value_type cycle_ticks_;
  std::unique_ptr<Storage> storage_;
  MemoryPort port_;
  std::function<DramStatistics()> dram_statistics_;

  sc_core::sc_event started_;
  sc_core::sc_event done_;
  Cycle origin_ = 0;  ///< the kernel's cycle at which the launch began
  std::unique_ptr<DecodedProgram> decoded_;
  std::unique_ptr<Engine> engine_;
  LaunchResult result_;
  std::exception_ptr failure_;
};

}  // namespace traxlab::sim
