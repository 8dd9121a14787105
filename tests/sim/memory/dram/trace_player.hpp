#pragma once

#include <tlm_utils/simple_initiator_socket.h>

#include <algorithm>
#include <deque>
#include <systemc>
#include <tlm>
#include <utility>
#include <vector>

#include "sim/config/systemc_time.hpp"
#include "tests/sim/memory/dram/requests.hpp"

namespace traxlab::test {

/// Sends requests as the chip does: ahead of the kernel's time, for as long as nothing is pending.
class TracePlayer : public sc_core::sc_module {
 public:
  tlm_utils::simple_initiator_socket<TracePlayer> socket{"socket"};
  Cycles completions;
  std::size_t wakes = 0;  ///< times at which responses came

  TracePlayer(const sc_core::sc_module_name& name, const sim::Machine& machine,
              const Requests& requests)
      : sc_module(name),
        completions(requests.size(), sim::kNever),
        requests_(requests),
        cycle_ticks_(sim::cycle_time(machine).value()),
        line_bytes_(machine.line_bytes) {
    socket.register_nb_transport_bw(this, &TracePlayer::take_response);
    SC_METHOD(send);
  }

 private:
  SC_HAS_PROCESS(TracePlayer);
  static constexpr sim::Cycle kLead = 10;
  static constexpr sim::Cycle kLongestRun = 100'000;

  struct Payload : tlm::tlm_generic_payload {
    std::size_t index = 0;
  };

  void send() {
    const auto now = sc_core::sc_time_stamp().value();
    for (; next_ < requests_.size(); ++next_) {
      const Request& request = requests_[next_];
      auto delay = sc_core::sc_time::from_value(request.arrival * cycle_ticks_ - now);
      const auto pending = sc_core::sc_time_to_pending_activity().value();
      if (delay.value() > kLead * cycle_ticks_ &&
          delay.value() - kLead * cycle_ticks_ > std::min(pending, kLongestRun * cycle_ticks_)) {
        next_trigger(sc_core::sc_time::from_value(delay.value() - kLead * cycle_ticks_));
        return;
      }
      if (spare_.empty()) spare_.push_back(&payloads_.emplace_back());
      Payload& payload = *spare_.back();
      spare_.pop_back();
      payload.index = next_;
      payload.set_command(request.write ? tlm::TLM_WRITE_COMMAND : tlm::TLM_READ_COMMAND);
      payload.set_address(request.address);
      payload.set_data_length(line_bytes_);
      payload.set_response_status(tlm::TLM_INCOMPLETE_RESPONSE);
      tlm::tlm_phase phase = tlm::BEGIN_REQ;
      if (socket->nb_transport_fw(payload, phase, delay) == tlm::TLM_COMPLETED) {
        complete(payload, delay);
      }
    }
  }

  tlm::tlm_sync_enum take_response(tlm::tlm_generic_payload& payload, tlm::tlm_phase& /*phase*/,
                                   sc_core::sc_time& delay) {
    wakes += std::exchange(last_wake_, sc_core::sc_time_stamp()) != sc_core::sc_time_stamp();
    complete(static_cast<Payload&>(payload), delay);
    return tlm::TLM_COMPLETED;
  }

  void complete(Payload& payload, const sc_core::sc_time& delay) {
    if (payload.is_response_ok()) {
      completions[payload.index] = (sc_core::sc_time_stamp() + delay).value() / cycle_ticks_;
    }
    spare_.push_back(&payload);
  }

  const Requests& requests_;
  std::size_t next_ = 0;
  sc_core::sc_time::value_type cycle_ticks_;
  unsigned line_bytes_;
  sc_core::sc_time last_wake_;
  std::deque<Payload> payloads_;
  std::vector<Payload*> spare_;
};

}  // namespace traxlab::test
