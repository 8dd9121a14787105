#pragma once

#include <cstdint>
#include <memory>
#include <span>

#include "isa/memory_image.hpp"
#include "isa/program.hpp"
#include "sim/config/machine.hpp"
#include "sim/core/launch.hpp"

namespace traxlab::sim {

/// A chip and the DRAM that its machine names, under a SystemC kernel that this class runs.
/// The kernel is global, so a process holds one Simulation at a time. To bind a memory of your
/// own, use `Chip` instead.
class Simulation {
 public:
  /// Throws InputError if the image is larger than the machine's memory.
  Simulation(const Machine& machine, const isa::MemoryImage& image);
  ~Simulation();

  /// Runs `program` on every thread. Memory and the data caches keep what earlier launches left;
  /// the global registers start at 0. Throws InputError if the program's data leaves no room for
  /// a stack in the local store.
  LaunchResult launch(const isa::Program& program, const LaunchOptions& options = {});

  /// Global memory, free words included. It may also be read from `on_progress`.
  std::span<std::uint32_t> memory();

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace traxlab::sim
