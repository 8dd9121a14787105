#include "app/trace/perfetto.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "app/record/record.hpp"
#include "app/record/summary.hpp"

namespace traxlab::app {
namespace {

constexpr int kChipProcess = 1;
constexpr int kTmProcess = 2;
/// Perfetto takes a thread whose id is a process's for that process's main thread.
constexpr std::uint32_t kFirstThreadId = 100;

std::string json_string(const std::string& text) {
  return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

/// Events are written as text, since there can be millions.
class TraceWriter {
 public:
  explicit TraceWriter(const Pipeline& pipeline) : pipeline_(pipeline) {
    for (const Pipeline::Instruction& instruction : pipeline.instructions) {
      lines_.push_back(json_string(instruction.function + " " + instruction.place));
    }
  }

  std::string write(const sim::Timeline& timeline) && {
    add_name("process_name", kChipProcess, 0, "chip (1 us is 1 cycle)");
    add_name("process_name", kTmProcess, 0, fmt::format("TM {}", pipeline_.tm));
    sim::Cycle cycle = 0;
    for (const sim::Timeline::Sample& sample : timeline.samples) {
      add_counters(cycle, sample);
      cycle += sample.cycles;
    }
    add_counters(cycle, {});
    for (std::uint32_t thread = 0; thread < pipeline_.threads; ++thread) add_thread(thread);
    text_.back() = '\n';
    return std::move(text_) + "]}\n";
  }

 private:
  template <class... Values>
  void add(fmt::format_string<Values...> fields, Values&&... values) {
    text_ += "\n{";
    text_ += fmt::format(fields, std::forward<Values>(values)...);
    text_ += "},";
  }

  void add_name(std::string_view kind, int process, std::uint32_t thread, std::string_view name) {
    add(R"("ph":"M","name":"{}","pid":{},"tid":{},"args":{{"name":"{}"}})", kind, process, thread,
        name);
  }

  void add_counters(sim::Cycle cycle, const sim::Timeline::Sample& sample) {
    const auto add_counter = [&](std::string_view name, std::string_view unit, double value) {
      add(R"("ph":"C","name":"{}","pid":{},"ts":{},"args":{{"{}":{:.6g}}})", name, kChipProcess,
          cycle, unit, value);
    };
    for (std::size_t i = 0; i < sim::kActivityCount; ++i) {
      add_counter(kActivityLabels[i], "%",
                  100 * share(sample.thread_cycles[i], sample.thread_cycles.total()));
    }
    add_counter("L1 misses", "%", 100 * share(sample.l1_misses, sample.l1_loads));
    add_counter("L2 misses", "%", 100 * share(sample.l2_misses, sample.l2_loads));
    add_counter("DRAM reads", "per cycle", share(sample.dram_reads, sample.cycles));
    add_counter("DRAM writes", "per cycle", share(sample.dram_writes, sample.cycles));
  }

  void add_thread(std::uint32_t thread) {
    const std::uint32_t id = kFirstThreadId + thread;
    add_name("thread_name", kTmProcess, id, fmt::format("thread {}", thread));
    const auto cell = [&](std::size_t cycle) { return pipeline_.at(cycle, thread); };
    for (std::size_t begin = 0, end = 0; begin < pipeline_.cycles(); begin = end) {
      const std::string& line = lines_[cell(begin).instruction];
      while (end < pipeline_.cycles() && lines_[cell(end).instruction] == line) ++end;
      add(R"("ph":"X","cat":"line","name":{},"pid":{},"tid":{},"ts":{},"dur":{})", line, kTmProcess,
          id, pipeline_.first_cycle + begin, end - begin);
      for (std::size_t from = begin, to = begin; from < end; from = to) {
        while (to < end && cell(to) == cell(from)) ++to;
        add_spell(id, cell(from), from, to - from);
      }
    }
  }

  void add_spell(std::uint32_t id, const Pipeline::Cell& cell, std::size_t begin,
                 std::size_t cycles) {
    const Pipeline::Instruction& instruction = pipeline_.instructions[cell.instruction];
    const auto activity = static_cast<std::size_t>(cell.activity);
    std::string_view name = kActivityLabels[activity];
    if (cell.activity == sim::Activity::kIssued) name = instruction.mnemonic;
    add(R"("ph":"X","cat":"{}","name":"{}","pid":{},"tid":{},"ts":{},"dur":{},)"
        R"("args":{{"instruction":"{:08x} {}"}})",
        sim::kActivityNames[activity], name, kTmProcess, id, pipeline_.first_cycle + begin, cycles,
        instruction.address, instruction.text);
  }

  const Pipeline& pipeline_;
  std::vector<std::string> lines_;  ///< of each instruction, as JSON
  std::string text_ = R"({"traceEvents":[)";
};

}  // namespace

std::string perfetto_trace(const Pipeline& pipeline, const sim::Timeline& timeline) {
  return TraceWriter(pipeline).write(timeline);
}

}  // namespace traxlab::app
