#include "sim/chip/chip.hpp"

#include <cassert>
#include <utility>

#include "sim/chip/engine.hpp"
#include "sim/config/systemc_time.hpp"

namespace traxlab::sim {

using sc_core::sc_time;
using sc_core::sc_time_stamp;

Chip::Chip(const sc_core::sc_module_name& name, const Machine& machine,
           const isa::MemoryImage& image)
    : sc_module(name),
      machine_(machine),
      cycle_ticks_(cycle_time(machine).value()),
      storage_(std::make_unique<Storage>(machine, image)),
      port_("port", socket, machine.line_bytes, std::bind_front(&Chip::complete, this)) {
  SC_METHOD(run);
  sensitive << started_;
  dont_initialize();
}

Chip::~Chip() = default;

std::span<std::uint32_t> Chip::memory() { return storage_->memory.words(); }

sc_time Chip::time_of(Cycle cycle) const {
  return sc_time::from_value((origin_ + cycle) * cycle_ticks_);
}

void Chip::start(const isa::Program& program, const LaunchOptions& options) {
  assert(!is_running());
  std::function<DramStatistics()> since_start;
  if (dram_statistics_) {
    since_start = [this, before = dram_statistics_()] { return dram_statistics_() -= before; };
  }
  if (!decoded_ || !decoded_->is_of(program))
    decoded_ = std::make_unique<DecodedProgram>(program, machine_);
  engine_ = std::make_unique<Engine>(machine_, *storage_, program, *decoded_, options,
                                     std::move(since_start));
  origin_ = (sc_time_stamp().value() + cycle_ticks_ - 1) / cycle_ticks_;
  started_.notify(time_of(0) - sc_time_stamp());
}

void Chip::run() {
  try {
    if (!engine_->is_over()) return next_trigger(take_turns());
    result_ = engine_->finish();
  } catch (...) {
    failure_ = std::current_exception();  // or the kernel would turn it into a report of its own
  }
  engine_.reset();
  done_.notify();
}

sc_time Chip::take_turns() {
  for (;;) {
    for (const DramRequest& request : engine_->take_turn()) {
      port_.send(request.id, request.address, request.write, time_of(request.cycle));
    }
    const sc_time lead = time_of(engine_->horizon()) - sc_time_stamp();
    if (engine_->needs_kernel_time() || sc_core::sc_time_to_pending_activity() < lead) return lead;
  }
}

[[gnu::flatten]] void Chip::complete(std::uint32_t id, const sc_time& time) {
  if (is_running())
    engine_->complete(id, (time.value() + cycle_ticks_ - 1) / cycle_ticks_ - origin_);
}

LaunchResult Chip::take_result() {
  assert(!is_running());
  if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
  return std::move(result_);
}

}  // namespace traxlab::sim
