// The studio while it runs: a session, its server and its previews, on one thread.
#pragma once

#include <cstdint>
#include <functional>

#include "app/studio/preview/previewer.hpp"
#include "app/studio/scene_file.hpp"

namespace traxlab::studio {

struct StudioSettings {
  std::string first_text;  ///< stands in for a file that is missing or blank
  std::uint16_t port = 0;
  std::filesystem::path page_folder = {};
  PreviewSettings preview = {};
};

/// Calls `listening` with the launch URL, and serves until SIGINT, SIGTERM or SIGHUP. Then it saves
/// any unsaved edits beside the file, and says so.
void run_studio(SceneFile file, const StudioSettings& settings,
                const std::function<void(const std::string&)>& listening);

}  // namespace traxlab::studio
