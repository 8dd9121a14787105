#include "sim/chip/memory_port.hpp"

#include <algorithm>

namespace traxlab::sim {

using sc_core::sc_time;

MemoryPort::MemoryPort(const sc_core::sc_module_name& name, tlm::tlm_initiator_socket<>& socket,
                       std::uint32_t line_bytes, OnComplete on_complete)
    : sc_module(name), socket_(socket), on_complete_(std::move(on_complete)), line_(line_bytes) {
  socket.bind(static_cast<tlm::tlm_bw_transport_if<>&>(*this));
  SC_METHOD(begin_waiting_requests);
  sensitive << accepted_;
  dont_initialize();
}

[[gnu::flatten]] void MemoryPort::send(std::uint32_t id, std::uint32_t address, bool write,
                                       const sc_time& time) {
  if (spare_.empty())
    spare_.push_back(&transactions_.emplace_back(static_cast<tlm_mm_interface*>(this)));
  Transaction& transaction = *spare_.back();
  spare_.pop_back();
  transaction.acquire();
  transaction.id = id;
  transaction.time = time;
  transaction.set_command(write ? tlm::TLM_WRITE_COMMAND : tlm::TLM_READ_COMMAND);
  transaction.set_address(address);
  transaction.set_data_ptr(line_.data());
  transaction.set_data_length(line_.size());
  transaction.set_streaming_width(line_.size());
  transaction.set_dmi_allowed(false);
  transaction.set_response_status(tlm::TLM_INCOMPLETE_RESPONSE);
  if (unaccepted_ == nullptr && waiting_.empty()) return begin_request(transaction);
  waiting_.push_back(&transaction);
}

void MemoryPort::begin_request(Transaction& transaction) {
  const sc_time& now = simcontext()->time_stamp();
  const sc_time begin = std::max({transaction.time, last_accepted_, now});
  sc_time delay = begin - now;
  tlm::tlm_phase phase = tlm::BEGIN_REQ;
  unaccepted_ = &transaction;
  const tlm::tlm_sync_enum status = socket_->nb_transport_fw(transaction, phase, delay);
  if (status == tlm::TLM_ACCEPTED) return;

  // A target that answers at once, with a delay, has still taken the request at once.
  const bool is_answered = status == tlm::TLM_COMPLETED || phase == tlm::BEGIN_RESP;
  end_request(is_answered ? begin : now + delay);
  if (!is_answered) return;
  const sc_time answered = now + delay;
  if (status != tlm::TLM_COMPLETED) {
    phase = tlm::END_RESP;
    socket_->nb_transport_fw(transaction, phase, delay);
  }
  complete(transaction, answered);
}

void MemoryPort::begin_waiting_requests() {
  while (unaccepted_ == nullptr && !waiting_.empty()) {
    Transaction& next = *waiting_.front();
    waiting_.pop_front();
    begin_request(next);
  }
}

void MemoryPort::end_request(const sc_time& time) {
  unaccepted_ = nullptr;
  last_accepted_ = time;
}

tlm::tlm_sync_enum MemoryPort::nb_transport_bw(tlm::tlm_generic_payload& payload,
                                               tlm::tlm_phase& phase, sc_time& delay) {
  const sc_time time = simcontext()->time_stamp() + delay;
  if (&payload == unaccepted_) {
    end_request(time);
    accepted_.notify(sc_core::SC_ZERO_TIME);
  }
  if (phase != tlm::BEGIN_RESP) return tlm::TLM_ACCEPTED;
  complete(static_cast<Transaction&>(payload), time);
  return tlm::TLM_COMPLETED;
}

void MemoryPort::complete(Transaction& transaction, const sc_time& time) {
  if (transaction.get_response_status() < tlm::TLM_INCOMPLETE_RESPONSE) {
    SC_REPORT_ERROR(name(), transaction.get_response_string().c_str());
  }
  on_complete_(transaction.id, std::max(time, transaction.time));
  transaction.release();
}

void MemoryPort::free(tlm::tlm_generic_payload* payload) {
  payload->reset();
  spare_.push_back(static_cast<Transaction*>(payload));
}

}  // namespace traxlab::sim
