// What crosses the link between a TM and the rest of the chip.
#pragma once

#include <cstdint>
#include <tuple>
#include <vector>

#include "sim/cycle.hpp"

namespace traxlab::sim {

struct Request {
  enum class Kind : std::uint8_t {
    kLoad,
    kFetch,
    kStore,
    // On a global register, as the instructions of the same names.
    kAdd,
    kSet,
    kIncReset,
    kBarrier,
    kAcquire,
  };

  Cycle cycle = 0;            ///< when the TM sent it
  std::uint32_t address = 0;  ///< in bytes, or the number of a global register
  std::uint32_t value = 0;    ///< for a load, the number of its miss in the L1
  std::uint16_t tm = 0;
  std::uint8_t thread = 0;
  Kind kind = Kind::kLoad;
  std::uint8_t bytes = 0;  ///< of a store
  std::uint8_t range = 0;  ///< GlobalMemory::range_of(address)

  bool is_for_register() const { return kind >= Kind::kAdd; }
  /// A thread sends one request a cycle at most, so this orders all of them.
  auto origin() const { return std::tuple(cycle, tm, thread); }
};

/// For a request that has just been made. `push_back` would put it together in memory and copy it,
/// and the host stalls when it reads at once what it has written in pieces.
inline void append(std::vector<Request>& requests, const Request& request) {
  Request& added = requests.emplace_back();
  added = {request.cycle,  request.address, request.value, request.tm,
           request.thread, request.kind,    request.bytes, request.range};
}

/// Every request but a store gets one. That of a global register has the result in place of the
/// value.
struct Reply {
  Cycle arrival = 0;
  Request request;
};

/// What a store gets. These are many, and small so that few cache lines pass between host threads.
struct Acknowledgement {
  Cycle arrival : 48;
  std::uint64_t tm : 16;
};

/// On their way to the TMs, in no order.
struct Answers {
  std::vector<Reply> replies;
  std::vector<Acknowledgement> acknowledgements;

  void clear() {
    replies.clear();
    acknowledgements.clear();
  }
};

}  // namespace traxlab::sim
