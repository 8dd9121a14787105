#include "app/trace/vcd.hpp"

#include <fmt/core.h>

#include "sim/config/systemc_time.hpp"
#include "sim/own_kernel.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/temporary_folder.hpp"

namespace traxlab::app {
namespace {

constexpr int kActivityBits = 3;
static_assert(sim::kActivityCount <= 1 << kActivityBits);

/// The values that SystemC watches.
class TmWires {
 public:
  TmWires(const Pipeline& pipeline, sc_core::sc_trace_file* file)
      : pipeline_(pipeline), threads_(pipeline.threads) {
    const std::string tm = fmt::format("tm{}.", pipeline.tm);
    sc_core::sc_trace(file, cycle_, tm + "cycle");
    sc_core::sc_trace(file, issuing_, tm + "threads_issuing", 8);
    for (std::size_t i = 0; i < threads_.size(); ++i) {
      const std::string thread = fmt::format("{}thread{:03}.", tm, i);
      sc_core::sc_trace(file, threads_[i].issued, thread + "issued");
      sc_core::sc_trace(file, threads_[i].activity, thread + "activity", kActivityBits);
      sc_core::sc_trace(file, threads_[i].pc, thread + "pc");
    }
  }

  void show(std::size_t cycle) {
    cycle_ = pipeline_.first_cycle + cycle;
    issuing_ = 0;
    for (std::uint32_t i = 0; i < threads_.size(); ++i) {
      const Pipeline::Cell& cell = pipeline_.at(cycle, i);
      threads_[i] = {cell.activity == sim::Activity::kIssued, static_cast<unsigned>(cell.activity),
                     pipeline_.instructions[cell.instruction].address};
      issuing_ += threads_[i].issued ? 1 : 0;
    }
  }

 private:
  struct Thread {
    bool issued = false;
    unsigned activity = 0;
    unsigned pc = 0;
  };

  const Pipeline& pipeline_;
  sc_dt::uint64 cycle_ = 0;
  unsigned issuing_ = 0;
  std::vector<Thread> threads_;
};

}  // namespace

std::string vcd_text(const Pipeline& pipeline, const sim::Machine& machine) {
  // SystemC writes only to a name of its own making, and reports no failure to write.
  const TemporaryFolder folder;
  const std::string stem = folder.path() / "trace";
  const sim::OwnKernel kernel;
  sc_core::sc_report_handler::set_actions(sc_core::SC_INFO, sc_core::SC_DO_NOTHING);
  const sc_core::sc_time period = sim::cycle_time(machine);
  if (pipeline.first_cycle > 0 && pipeline.cycles() > 0) {
    sc_core::sc_start(sc_core::sc_time::from_value(period.value() * pipeline.first_cycle));
  }
  sc_core::sc_trace_file* const file = sc_core::sc_create_vcd_trace_file(stem.c_str());
  file->set_time_unit(1, sc_core::SC_PS);
  TmWires wires(pipeline, file);
  // An empty dump still needs a cycle, in which SystemC writes its heading.
  for (std::size_t cycle = 0; cycle < std::max<std::size_t>(pipeline.cycles(), 1); ++cycle) {
    if (cycle < pipeline.cycles()) wires.show(cycle);
    sc_core::sc_start(period);
  }
  const std::string ending = fmt::format("#{}\n", sc_core::sc_time_stamp().value());
  sc_core::sc_close_vcd_trace_file(file);
  std::string text = read_file(stem + ".vcd");
  if (!text.ends_with(ending)) {
    throw InputError(stem + ".vcd", "it was cut short; is that disk full?");
  }
  return text;
}

}  // namespace traxlab::app
