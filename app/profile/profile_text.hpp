// A profile as text. Every share is of all the run's thread-cycles.
#pragma once

#include <string>

#include "app/console/terminal.hpp"
#include "app/profile/source_profile.hpp"

namespace traxlab::app {

struct ProfileView {
  WaitsGoTo waits = WaitsGoTo::kWaiting;
  Style style;
  bool verbose = false;  ///< leaves out nothing for being small
};

/// The dearest lines, the results waited for longest, the dearest functions, and the call tree.
std::string profile_text(const SourceProfile& profile, const ProfileView& view);

/// The user's files, dearest first, with each line's costs beside it.
std::string annotated_source(const SourceProfile& profile, const ProfileView& view);

/// The instructions that ran, under their functions and source lines.
std::string annotated_disassembly(const SourceProfile& profile, const ProfileView& view);

/// The table of the dearest parts alone; empty if there are none.
std::string parts_text(const std::vector<ProfilePart>& parts, const ProfileView& view);

}  // namespace traxlab::app
