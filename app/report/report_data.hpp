// The parts of the report's data.
#pragma once

#include <cstdint>
#include <nlohmann/json_fwd.hpp>
#include <span>

#include "app/profile/source_profile.hpp"
#include "workloads/scene/picture.hpp"

namespace traxlab::app {

/// The picture and the cycles of its pixels, both averaged down if they are large.
nlohmann::ordered_json picture_data(const scene::Picture& picture,
                                    std::span<const std::uint64_t> pixel_cycles);

/// A charge is an array of the activities and then `waited_for`. What is too small to see is left
/// out of a large profile.
nlohmann::ordered_json profile_data(const SourceProfile& profile);

/// What graph.js draws: the dearest parts, with the connections between them.
nlohmann::ordered_json parts_data(const std::vector<ProfilePart>& parts);

}  // namespace traxlab::app
