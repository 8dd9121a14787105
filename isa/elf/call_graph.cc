#include "isa/elf/call_graph.hpp"

#include <algorithm>
#include <array>
#include <vector>

#include "isa/instruction.hpp"
#include "isa/target/trax_layout.h"

namespace traxlab::isa {

CallGraph::CallGraph(const std::filesystem::path& elf_file, const Program& program) {
  for (const ElfFile::Symbol& symbol : ElfFile(elf_file).symbols()) {
    const std::uint64_t end = TRAX_PROGRAM_BASE + std::uint64_t{4} * program.instruction_count;
    if (symbol.in_code && symbol.size_bytes > 0 && symbol.address >= TRAX_PROGRAM_BASE &&
        symbol.address + symbol.size_bytes <= end) {
      functions_.try_emplace(symbol.address, Function{symbol});
    }
  }
  for (auto& [address, function] : functions_) read_code(function, program);
}

// Compilers build a far address or a large frame's size in a register just before they use it.
void CallGraph::read_code(Function& function, const Program& program) const {
  std::array<std::uint32_t, kRegisterCount> built{};
  const auto start = static_cast<std::uint32_t>(function.symbol.address);
  Instruction before;
  for (std::uint32_t at = start; at < start + function.symbol.size_bytes; at += 4) {
    const Instruction in = decode(program.words[(at - TRAX_PROGRAM_BASE) / 4]);
    if (in.rd == kStackPointer && in.rs1 == kStackPointer) {
      if (in.op == Op::kSub) function.frame_bytes += built[in.rs2];
      if (in.op == Op::kAddi && static_cast<int>(in.imm) < 0) function.frame_bytes -= in.imm;
    } else if (in.op == Op::kLui || in.op == Op::kAuipc || in.op == Op::kAddi) {
      built[in.rd] = in.imm + (in.op == Op::kAuipc ? at : in.rs1 == 0 ? 0 : built[in.rs1]);
    } else if (in.op == Op::kJal || (in.op == Op::kJalr && before.op == Op::kAuipc)) {
      const std::uint32_t callee = function_at(in.imm + (in.op == Op::kJal ? at : built[in.rs1]));
      if (callee != 0 && callee != start) function.callees.insert(callee);
    }
    before = in;
  }
}

std::uint32_t CallGraph::find(std::string_view symbol) const {
  const auto found = std::ranges::find_if(
      functions_, [&](const auto& entry) { return entry.second.symbol.name == symbol; });
  return found == functions_.end() ? 0 : found->first;
}

std::uint32_t CallGraph::function_at(std::uint32_t address) const {
  const auto after = functions_.upper_bound(address);
  if (after == functions_.begin()) return 0;
  const auto& [start, function] = *std::prev(after);
  return address - start < function.symbol.size_bytes ? start : 0;
}

std::uint32_t CallGraph::code_bytes(const std::set<std::uint32_t>& functions) const {
  std::uint32_t bytes = 0;
  std::set<std::uint32_t> seen;
  for (std::vector<std::uint32_t> pending(functions.begin(), functions.end()); !pending.empty();) {
    const auto found = functions_.find(pending.back());
    pending.pop_back();
    if (found == functions_.end() || !seen.insert(found->first).second) continue;
    bytes += found->second.symbol.size_bytes;
    pending.insert(pending.end(), found->second.callees.begin(), found->second.callees.end());
  }
  return bytes;
}

std::uint32_t CallGraph::stack_bytes(std::uint32_t function) const {
  std::map<std::uint32_t, std::uint32_t> known;
  return stack_bytes(function, known);
}

std::uint32_t CallGraph::stack_bytes(std::uint32_t function,
                                     std::map<std::uint32_t, std::uint32_t>& known) const {
  const auto found = functions_.find(function);
  const auto [entry, is_new] = known.try_emplace(function, 0);
  if (!is_new || found == functions_.end()) return entry->second;
  std::uint32_t deepest = 0;
  for (const std::uint32_t callee : found->second.callees) {
    deepest = std::max(deepest, stack_bytes(callee, known));
  }
  return entry->second = found->second.frame_bytes + deepest;
}

}  // namespace traxlab::isa
