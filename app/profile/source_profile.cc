#include "app/profile/source_profile.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <tuple>
#include <unordered_map>

#include "app/profile/function_name.hpp"
#include "app/record/summary.hpp"
#include "isa/elf/debug_info.hpp"
#include "isa/instruction.hpp"
#include "isa/target/trax_layout.h"
#include "support/text.hpp"

namespace traxlab::app {
namespace {

using sim::Activity;

constexpr std::uint32_t kNoLine = ~0U;

/// The index of `key` in `table`, to which `make()` is added if the key is new.
template <class Key, class Item, class Make>
std::uint32_t intern(std::map<Key, std::uint32_t>& indices, const Key& key,
                     std::vector<Item>& table, const Make& make) {
  const auto [entry, is_new] = indices.try_emplace(key, table.size());
  if (is_new) table.push_back(make());
  return entry->second;
}

std::optional<isa::Unit> busiest_unit(const sim::UnitCounts& counts) {
  if (counts.total() == 0) return std::nullopt;
  return static_cast<isa::Unit>(std::ranges::max_element(counts) - counts.begin());
}

/// The engine knows which instruction was refused, but why only in total.
std::string conflict_label(isa::Unit unit, const sim::Statistics& statistics) {
  std::string label(isa::kUnitNames[isa::index(unit)]);
  if (unit == isa::Unit::kMemory) {
    const std::uint64_t banks = statistics.l1.bank_conflicts;
    const std::uint64_t queues = statistics.l1.limit_stalls;
    label = queues < banks / 10 ? "L1 banks" : banks < queues / 10 ? "L1 queues" : "L1";
  }
  if (statistics.processor_conflicts == 0) return label;
  return unit == isa::Unit::kNone ? "processor" : label + " or processor";
}

std::string result_label(isa::Unit unit) {
  return std::string(unit == isa::Unit::kNone ? "local" : isa::kUnitNames[isa::index(unit)]);
}

class Attributor {
 public:
  Attributor(const isa::Program& program, const std::filesystem::path& executable)
      : program_(program), debug_info_(executable) {
    out_.calls.emplace_back();
    out_.parts.push_back({ProfilePart::kRest});
  }

  SourceProfile build(const sim::Profile& profile, const sim::Statistics& statistics) && {
    add_samples(profile);
    charge_instructions(statistics);
    charge_callers();
    if (out_.parts.size() == 1) out_.parts.clear();
    return std::move(out_);
  }

 private:
  struct Frame {
    std::uint32_t function = 0;
    std::uint32_t line = 0;
  };
  /// A line in a call.
  struct Position {
    std::uint32_t call = 0;
    std::uint32_t line = kNoLine;
    std::uint32_t user_line = kNoLine;
    std::vector<std::uint32_t> parts = {};  ///< that the chain is in, the innermost last
  };

  Frame intern_frame(const isa::SourceFrame& frame) {
    const std::uint32_t file = intern(files_, frame.file, out_.files, [&] {
      return SourceFile{.path = frame.file, .in_user_code = frame.in_user_code};
    });
    const std::uint32_t function = intern(functions_, {frame.function, file}, out_.functions, [&] {
      SourceProfile::Function made{file, {}};
      made.record.signature = frame.function.empty() ? "(unknown)" : printable(frame.function);
      made.record.name = short_function_name(made.record.signature);
      return made;
    });
    const std::uint32_t line = intern(lines_, {file, frame.line}, out_.lines, [&] {
      SourceProfile::Line made{file, {}};
      made.record.line = frame.line;
      if (!frame.file.empty()) made.record.function = out_.functions[function].record.name;
      return made;
    });
    return {function, line};
  }

  /// Outermost first.
  const std::vector<Frame>& frames_at(std::uint32_t address) {
    const auto [entry, is_new] = frames_.try_emplace(address);
    if (!is_new) return entry->second;
    const std::vector<isa::SourceFrame> frames = debug_info_.frames_at(address);
    for (auto frame = frames.rbegin(); frame != frames.rend(); ++frame) {
      if (!frame->part.empty()) {
        parts_at_[address].push_back(intern(parts_, frame->part, out_.parts,
                                            [&] { return ProfilePart{printable(frame->part)}; }));
      }
      if (frame->in_user_code || entry->second.empty()) {
        entry->second.push_back(intern_frame(*frame));
      }
    }
    return entry->second;
  }

  Position enter(const Position& from, const Frame& frame) {
    const std::uint32_t call =
        intern(calls_, {from.call, from.line, frame.function}, out_.calls, [&] {
          return SourceProfile::Call{from.call, frame.function, from.call == 0 ? 0 : from.line};
        });
    const bool is_users = out_.files[out_.lines[frame.line].file].in_user_code;
    return {call, frame.line, is_users ? frame.line : from.user_line, from.parts};
  }

  Position enter(Position position, std::uint32_t address) {
    for (const Frame& frame : frames_at(address)) position = enter(position, frame);
    for (const std::uint32_t part : parts_at_[address]) {
      std::erase(position.parts, part);
      position.parts.push_back(part);
    }
    return position;
  }

  void charge_parts_at(const Position& at, const Charge& charge) {
    out_.parts[at.parts.empty() ? 0 : at.parts.back()].self += charge;
    if (at.parts.empty()) out_.parts.front().total += charge;
    for (const std::uint32_t part : at.parts) out_.parts[part].total += charge;
  }

  void add_samples(const sim::Profile& profile) {
    std::vector<Position> callers(profile.contexts.size());
    for (std::size_t i = 1; i < callers.size(); ++i) {
      callers[i] = enter(callers[profile.contexts[i].parent], profile.contexts[i].call_address);
    }
    std::set<std::pair<std::uint32_t, std::uint32_t>> counted;
    for (const sim::Profile::Entry& entry : profile.entries) {
      const Position& caller = callers[entry.context];
      const Position at = enter(caller, entry.address);
      out_.samples.push_back({at.call,
                              entry.address,
                              at.line,
                              at.user_line != kNoLine ? at.user_line : at.line,
                              {entry.thread_cycles, entry.waited_for}});
      charge_parts_at(at, out_.samples.back().charge);
      // A call through a pointer may have several callees. Each is counted at its first
      // instruction.
      const Frame& callee = frames_at(entry.address).front();
      const bool is_indirect = calls_through_pointer(profile.contexts[entry.context].call_address);
      if (!counted.emplace(entry.context, is_indirect ? callee.function : 0).second) continue;
      out_.calls[enter(caller, callee).call].count += is_indirect
                                                          ? entry.thread_cycles[Activity::kIssued]
                                                          : times_called(profile, entry.context);
    }
  }

  bool calls_through_pointer(std::uint32_t address) const {
    return isa::decode(instruction_word(program_, address)).op == isa::Op::kJalr &&
           isa::decode(instruction_word(program_, address - 4)).op != isa::Op::kAuipc;
  }

  /// 0 for context 0, where the threads start.
  static std::uint64_t times_called(const sim::Profile& profile, std::uint32_t context) {
    const auto key = [](const auto& entry) { return std::pair(entry.context, entry.address); };
    const std::pair call(profile.contexts[context].parent, profile.contexts[context].call_address);
    const auto found = std::ranges::lower_bound(profile.entries, call, {}, key);
    const bool is_there = found != profile.entries.end() && key(*found) == call;
    return is_there ? found->thread_cycles[Activity::kIssued] : 0;
  }

  void charge_instructions(const sim::Statistics& statistics) {
    std::vector<sim::UnitCounts> conflicts(out_.lines.size());
    std::vector<sim::UnitCounts> results(out_.lines.size());
    for (const SourceProfile::Sample& sample : out_.samples) {
      const std::uint32_t word = instruction_word(program_, sample.address);
      const SourceProfile::Instruction fresh{word, sample.line,
                                             frames_at(sample.address).front().function};
      out_.instructions.try_emplace(sample.address, fresh).first->second.charge += sample.charge;
      out_.calls[sample.call].self += sample.charge;
      out_.lines[sample.charged_line].record.self += sample.charge;
      if (sample.charged_line == sample.line && !is_a_caller(sample.call, sample.line)) {
        out_.lines[sample.line].record.total += sample.charge;
      }
      const isa::Unit unit = unit_of(word);
      conflicts[sample.charged_line][unit] += sample.charge.activities[Activity::kResourceConflict];
      results[sample.charged_line][unit] += sample.charge.waited_for;
    }
    for (std::size_t i = 0; i < out_.lines.size(); ++i) {
      ProfileLine& line = out_.lines[i].record;
      if (const auto unit = busiest_unit(conflicts[i])) {
        line.conflict_unit = conflict_label(*unit, statistics);
      }
      if (const auto unit = busiest_unit(results[i])) line.result_unit = result_label(*unit);
    }
  }

  /// A plain load or store takes the L1 or nothing, by its address; only the first is ever refused.
  static isa::Unit unit_of(std::uint32_t word) {
    const isa::Instruction instruction = isa::decode(word);
    const isa::Format format = isa::info(instruction.op).format;
    const bool is_access = (format == isa::Format::kLoad || format == isa::Format::kStore) &&
                           instruction.unit() == isa::Unit::kNone &&
                           instruction.rs1 != isa::kStackPointer;
    return is_access ? isa::Unit::kMemory : instruction.unit();
  }

  /// Whether the chain that ends in `call` passes through that line.
  bool is_a_caller(std::uint32_t call, std::uint32_t line) const {
    for (; out_.calls[call].parent != 0; call = out_.calls[call].parent) {
      if (out_.calls[call].line == line) return true;
    }
    return false;
  }

  bool is_running(std::uint32_t call, std::uint32_t function) const {
    for (; call != 0; call = out_.calls[call].parent) {
      if (out_.calls[call].function == function) return true;
    }
    return false;
  }

  /// Only the outermost appearance in a chain counts, so recursion adds nothing twice.
  void charge_callers() {
    for (std::size_t i = out_.calls.size() - 1; i > 0; --i) {
      SourceProfile::Call& call = out_.calls[i];
      call.total += call.self;
      out_.calls[call.parent].total += call.total;
      ProfileFunction& function = out_.functions[call.function].record;
      function.self += call.self;
      if (!is_running(call.parent, call.function)) function.total += call.total;
      if (call.parent != 0 && !is_a_caller(call.parent, call.line)) {
        out_.lines[call.line].record.total += call.total;
      }
    }
  }

  const isa::Program& program_;
  isa::DebugInfo debug_info_;
  SourceProfile out_;
  std::map<std::string, std::uint32_t> files_;
  std::map<std::pair<std::string, std::uint32_t>, std::uint32_t> functions_;
  std::map<std::pair<std::uint32_t, std::uint32_t>, std::uint32_t> lines_;
  std::map<std::tuple<std::uint32_t, std::uint32_t, std::uint32_t>, std::uint32_t> calls_;
  std::unordered_map<std::uint32_t, std::vector<Frame>> frames_;
  std::map<std::string, std::uint32_t> parts_;
  std::unordered_map<std::uint32_t, std::vector<std::uint32_t>> parts_at_;  // outermost first
};

}  // namespace

bool SourceProfile::is_listed(const Line& line) const {
  return files[line.file].in_user_code || line.record.self.cycles() > 0;
}

ProfileRecord SourceProfile::record() const {
  ProfileRecord kept;
  for (const Line& line : lines) {
    if (is_listed(line)) kept.lines.push_back(line.record);
  }
  std::ranges::sort(kept.lines, {},
                    [](const ProfileLine& line) { return std::tie(line.file, line.line); });
  for (const Function& function : functions) kept.functions.push_back(function.record);
  std::ranges::stable_sort(kept.functions, std::greater(),
                           [](const ProfileFunction& function) { return function.self.cycles(); });
  kept.parts = parts;
  return kept;
}

SourceProfile attribute_to_source(const sim::Profile& profile, const sim::Statistics& statistics,
                                  const isa::Program& program,
                                  const toolchain::CompiledProgram& compiled) {
  constexpr std::size_t kMaxQuotedCharacters = 200;
  SourceProfile source = Attributor(program, compiled.executable).build(profile, statistics);
  read_sources(source.files, compiled.input_hashes);
  for (auto& [file, line] : source.lines) {
    line.file = source.files[file].name;
    line.source = shortened(trim(source.files[file].text(line.line)), kMaxQuotedCharacters);
  }
  for (auto& [file, function] : source.functions) function.file = source.files[file].name;
  return source;
}

std::vector<ProfilePart> charge_parts(std::vector<ProfilePart> described,
                                      const std::vector<ProfilePart>& measured) {
  std::map<std::string, std::uint32_t> indices;
  for (std::uint32_t i = 0; i < described.size(); ++i) indices.emplace(described[i].name, i);
  for (const ProfilePart& part : measured) {
    const std::uint32_t index =
        intern(indices, part.name, described, [&] { return ProfilePart{part.name}; });
    described[index].self += part.self;
    // The code of a layer calls the layers under it, which are other nodes and not its own work.
    const bool is_node = !described[index].kind.empty() && !described[index].is_call;
    described[index].total += is_node ? part.self : part.total;
  }
  for (auto part = described.rbegin(); part != described.rend(); ++part) {
    const auto holder = indices.find(part->within);
    if (holder != indices.end()) described[holder->second].total += part->total;
  }
  return described;
}

std::uint32_t instruction_word(const isa::Program& program, std::uint32_t address) {
  const std::uint32_t index = (address - TRAX_PROGRAM_BASE) / sizeof(std::uint32_t);
  return index < program.instruction_count ? program.words[index] : 0;
}

std::string place_of(const ProfileLine& line) {
  return line.line == 0 ? line.file : fmt::format("{}:{}", line.file, line.line);
}

std::string main_stall(const ProfileLine& line, WaitsGoTo waits) {
  sim::ThreadCycles stalls = line.self.by_activity(waits);
  stalls[Activity::kIssued] = 0;
  if (stalls.total() == 0) return "";
  const std::size_t worst = std::ranges::max_element(stalls) - stalls.begin();
  const auto activity = static_cast<Activity>(worst);
  if (activity == Activity::kResourceConflict) return "conflict: " + line.conflict_unit;
  if (activity == Activity::kDataDependence && waits == WaitsGoTo::kAwaited) {
    return "waited for: " + line.result_unit;
  }
  return std::string(kActivityLabels[worst]);
}

}  // namespace traxlab::app
