#include "sim/memory/dram/dram.hpp"

#include "sim/config/systemc_time.hpp"

namespace traxlab::sim {
namespace {

constexpr const char* kReportType = "traxlab/dram";

}  // namespace

Dram::Dram(const sc_core::sc_module_name& name, const Machine& machine)
    : sc_module(name),
      timing_(make_dram_timing(machine)),
      cycle_ticks_(cycle_time(machine).value()) {
  socket.bind(*this);
  SC_METHOD(respond);
  sensitive << wake_;
  dont_initialize();
}

DramStatistics Dram::statistics() { return timing_->statistics(now()); }

tlm::tlm_sync_enum Dram::nb_transport_fw(tlm::tlm_generic_payload& payload, tlm::tlm_phase& phase,
                                         sc_core::sc_time& delay) {
  if (phase != tlm::BEGIN_REQ) SC_REPORT_ERROR(kReportType, "expected BEGIN_REQ");
  const auto ticks = simcontext()->time_stamp().value() + delay.value();
  const Cycle completion =
      timing_->submit(reinterpret_cast<std::uintptr_t>(&payload), payload.get_address(),
                      payload.is_write(), (ticks + cycle_ticks_ - 1) / cycle_ticks_);
  wake_for_next_event();
  if (completion == kNever) {
    if (payload.has_mm()) payload.acquire();
    phase = tlm::END_REQ;
    return tlm::TLM_UPDATED;
  }
  payload.set_response_status(tlm::TLM_OK_RESPONSE);
  delay = delay_until(completion);
  return tlm::TLM_COMPLETED;
}

void Dram::b_transport(tlm::tlm_generic_payload& /*payload*/, sc_core::sc_time& /*delay*/) {
  SC_REPORT_ERROR(kReportType, "requests overtake each other here: use nb_transport_fw");
}

// There is no data to point at or to inspect.
bool Dram::get_direct_mem_ptr(tlm::tlm_generic_payload& /*payload*/, tlm::tlm_dmi& /*dmi*/) {
  return false;
}
unsigned Dram::transport_dbg(tlm::tlm_generic_payload& /*payload*/) { return 0; }

void Dram::respond() {
  wake_cycle_ = kNever;
  completions_.clear();
  timing_->advance(now(), completions_);
  for (const DramCompletion& completion : completions_) {
    auto& payload = *reinterpret_cast<tlm::tlm_generic_payload*>(completion.id);
    const bool acquired = payload.has_mm();
    payload.set_response_status(tlm::TLM_OK_RESPONSE);
    tlm::tlm_phase phase = tlm::BEGIN_RESP;
    sc_core::sc_time delay = delay_until(completion.cycle);
    if (socket->nb_transport_bw(payload, phase, delay) == tlm::TLM_ACCEPTED) {
      SC_REPORT_ERROR(kReportType, "the initiator must take a response at once");
    }
    if (acquired) payload.release();
  }
  wake_for_next_event();
}

void Dram::wake_for_next_event() {
  const Cycle cycle = timing_->next_event();
  if (cycle >= wake_cycle_) return;
  wake_cycle_ = cycle;
  wake_.notify(delay_until(cycle));
}

Cycle Dram::now() const { return simcontext()->time_stamp().value() / cycle_ticks_; }

sc_core::sc_time Dram::delay_until(Cycle cycle) const {
  return sc_core::sc_time::from_value(cycle * cycle_ticks_ - simcontext()->time_stamp().value());
}

}  // namespace traxlab::sim
