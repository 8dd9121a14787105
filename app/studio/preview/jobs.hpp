// What each kind of worker does with a request.
#pragma once

#include "app/studio/preview/programs.hpp"
#include "app/studio/preview/subject.hpp"

namespace traxlab::studio {

/// What a worker keeps from one request to the next.
struct WorkerState {
  Inbox inbox;
  Programs programs;
  Pace pace;
};

// Each answers the inbox's current request, until it is done or there is a newer one. It throws
// what the user should be told.

void draw_pictures(const Subject& subject, WorkerState& state);
void simulate_cost(const Subject& subject, WorkerState& state);

}  // namespace traxlab::studio
