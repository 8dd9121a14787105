#pragma once

#include <cstdint>
#include <vector>

#include "sim/cycle.hpp"

namespace traxlab::sim {

using RequestIndex = std::uint32_t;
inline constexpr RequestIndex kNoRequest = ~0U;

struct ChannelRequest {
  std::uint64_t id = 0;
  std::uint64_t line = 0;
  Cycle arrival = 0;
  std::uint32_t row = 0;
  std::uint8_t bank = 0;  ///< numbered through the ranks of its channel
  bool write = false;

  // The rest is the controller's.
  bool precharged = false;  ///< a row was closed for it
  bool activated = false;   ///< a row was opened for it
  std::uint64_t order = 0;  ///< in which requests entered the queues
  RequestIndex previous = kNoRequest;
  RequestIndex next = kNoRequest;
  RequestIndex merged = kNoRequest;  ///< another read of the line, which shares this one's data
};

/// Requests, oldest first.
struct RequestList {
  RequestIndex first = kNoRequest;
  RequestIndex last = kNoRequest;

  bool empty() const { return first == kNoRequest; }
};

/// Holds the requests of many lists. It allocates only to pass its greatest size so far.
class RequestPool {
 public:
  ChannelRequest& operator[](RequestIndex index) { return requests_[index]; }
  const ChannelRequest& operator[](RequestIndex index) const { return requests_[index]; }

  RequestIndex add(const ChannelRequest& request) {
    if (free_ == kNoRequest) {
      free_ = static_cast<RequestIndex>(requests_.size());
      requests_.emplace_back();
    }
    const RequestIndex index = free_;
    free_ = requests_[index].next;
    // By its parts: the host would stall on copying as a whole what it has just written in pieces.
    requests_[index] = {request.id,  request.line, request.arrival,
                        request.row, request.bank, request.write};
    return index;
  }

  /// The request is on no list.
  void release(RequestIndex index) {
    requests_[index].next = free_;
    free_ = index;
  }

  void append(RequestList& list, RequestIndex index) {
    requests_[index].previous = list.last;
    requests_[index].next = kNoRequest;
    (list.empty() ? list.first : requests_[list.last].next) = index;
    list.last = index;
  }

  void prepend(RequestList& list, RequestIndex index) {
    requests_[index].previous = kNoRequest;
    requests_[index].next = list.first;
    (list.empty() ? list.last : requests_[list.first].previous) = index;
    list.first = index;
  }

  void unlink(RequestList& list, RequestIndex index) {
    const ChannelRequest& request = requests_[index];
    (index == list.first ? list.first : requests_[request.previous].next) = request.next;
    (index == list.last ? list.last : requests_[request.next].previous) = request.previous;
  }

  /// The first request of a list, from `index` on, whose `field` is `value`; or kNoRequest.
  template <class Field>
  RequestIndex find(RequestIndex index, Field ChannelRequest::*field, Field value) const {
    while (index != kNoRequest && requests_[index].*field != value) index = requests_[index].next;
    return index;
  }

 private:
  std::vector<ChannelRequest> requests_;
  RequestIndex free_ = kNoRequest;
};

}  // namespace traxlab::sim
