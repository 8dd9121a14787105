#include "app/trace/pipeline.hpp"

#include <fmt/core.h>

#include <unordered_map>

#include "app/console/text_table.hpp"
#include "app/profile/function_name.hpp"
#include "app/profile/source_profile.hpp"
#include "isa/disassembler.hpp"
#include "isa/elf/debug_info.hpp"
#include "isa/instruction.hpp"

namespace traxlab::app {
namespace {

constexpr std::size_t kCyclesInABlock = 10;
constexpr std::size_t kCellWidth = 9;

/// In the order of sim::Activity.
constexpr std::array<std::string_view, sim::kActivityCount> kStallMarks = {
    "", "(ibank)", "(imiss)", "(unit)", "(data)", "(branch)", "(sync)", "."};

constexpr std::string_view kPipelineLegend =
    R"(A cell is the instruction that issued, or why none did: (ibank) icache conflict, (imiss) icache
miss, (unit) resource conflict, (data) data dependence, (branch) penalty, (sync), or . halted.
)";

Pipeline::Instruction describe_instruction(std::uint32_t address, const isa::Program& program,
                                           const isa::DebugInfo& debug_info) {
  const std::uint32_t word = instruction_word(program, address);
  const std::vector<isa::SourceFrame> frames = debug_info.frames_at(address);
  const isa::SourceFrame& frame = isa::user_frame(frames);
  const std::string file = printable(std::filesystem::path(frame.file).filename().string());
  return {address, std::string(isa::info(isa::decode(word).op).mnemonic),
          isa::disassemble(word, address),
          frame.line == 0 ? file : fmt::format("{}:{}", file, frame.line),
          printable(short_function_name(frame.function))};
}

std::string cell_text(const Pipeline& pipeline, const Pipeline::Cell& cell, const Style& style) {
  const bool issued = cell.activity == sim::Activity::kIssued;
  std::string_view word = kStallMarks[static_cast<std::size_t>(cell.activity)];
  if (issued) word = pipeline.instructions[cell.instruction].mnemonic;
  if (word.size() > kCellWidth && word.starts_with("trax.")) word.remove_prefix(5);
  const std::string padded = fmt::format(" {:<{}}", word, kCellWidth);
  return issued ? padded : style.yellow(padded);
}

}  // namespace

void fill_pipeline(Pipeline& pipeline, std::span<const sim::PipelineCell> cells,
                   const isa::Program& program, const std::filesystem::path& executable) {
  const isa::DebugInfo debug_info(executable);
  std::unordered_map<std::uint32_t, std::uint32_t> indices;
  pipeline.cells.reserve(cells.size());
  for (const sim::PipelineCell& cell : cells) {
    const auto [entry, is_new] = indices.try_emplace(cell.address, indices.size());
    if (is_new) {
      pipeline.instructions.push_back(describe_instruction(cell.address, program, debug_info));
    }
    pipeline.cells.push_back({entry->second, cell.activity});
  }
}

std::string pipeline_text(const Pipeline& pipeline, const Style& style) {
  const std::string title = fmt::format("Pipeline of TM {}, cycles {} to {}", pipeline.tm,
                                        with_commas(pipeline.first_cycle),
                                        with_commas(pipeline.first_cycle + pipeline.cycles() - 1));
  std::string text = fmt::format("\n{}\n{}", style.bold(title), kPipelineLegend);
  const auto add_row = [&](std::string_view row) {
    text.append(row.substr(0, row.find_last_not_of(' ') + 1)).append("\n");
  };
  for (std::size_t begin = 0; begin < pipeline.cycles(); begin += kCyclesInABlock) {
    const std::size_t end = std::min(begin + kCyclesInABlock, pipeline.cycles());
    std::string heading = "\nthread";
    for (std::size_t cycle = begin; cycle < end; ++cycle) {
      heading += fmt::format(" {:<{}}", pipeline.first_cycle + cycle, kCellWidth);
    }
    add_row(style.bold(heading));
    for (std::uint32_t thread = 0; thread < pipeline.threads; ++thread) {
      std::string row = fmt::format("{:>6}", thread);
      for (std::size_t cycle = begin; cycle < end; ++cycle) {
        row += cell_text(pipeline, pipeline.at(cycle, thread), style);
      }
      add_row(row);
    }
  }
  return text;
}

}  // namespace traxlab::app
