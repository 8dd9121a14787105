// What each thread of one TM did in each of some cycles.
#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "app/console/terminal.hpp"
#include "isa/program.hpp"
#include "sim/observe/observations.hpp"

namespace traxlab::app {

struct Pipeline {
  /// Bounds the memory that a span takes, and the size of its traces.
  static constexpr std::uint64_t kMaxCells = 1 << 21;

  struct Instruction {
    std::uint32_t address = 0;
    std::string mnemonic;
    std::string text;      ///< with its operands
    std::string place;     ///< "tracer.cc:12"; empty if unknown
    std::string function;  ///< of that place
  };
  /// A stalled thread's instruction is the one that the profile charges.
  struct Cell {
    std::uint32_t instruction = 0;
    sim::Activity activity = sim::Activity::kHalted;

    bool operator==(const Cell&) const = default;
  };

  std::uint32_t tm = 0;
  sim::Cycle first_cycle = 0;
  std::uint32_t threads = 1;
  std::vector<Instruction> instructions = {};  ///< in the order that they first appear
  std::vector<Cell> cells = {};                ///< cycle by cycle

  std::size_t cycles() const { return cells.size() / threads; }
  /// `cycle` counts from `first_cycle`.
  const Cell& at(std::size_t cycle, std::uint32_t thread) const {
    return cells[cycle * threads + thread];
  }
};

/// Gives `pipeline` these cells, and the instructions that they name.
void fill_pipeline(Pipeline& pipeline, std::span<const sim::PipelineCell> cells,
                   const isa::Program& program, const std::filesystem::path& executable);

/// A row for each thread and a column for each cycle, in blocks as wide as a terminal.
std::string pipeline_text(const Pipeline& pipeline, const Style& style);

}  // namespace traxlab::app
