// What the server and a worker say to each other, on a socket that is the worker's standard input.
#pragma once

#include <cstdint>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <string>
#include <string_view>

#include "app/studio/preview/previewer.hpp"

namespace traxlab::studio {

/// What the page has asked for. page/src/preview/messages.ts describes each field.
struct PreviewView {
  std::string show = {};
  double time = 0;
  bool playing = false;
  double scale = 1;
  double yaw = 30;
  double pitch = 20;
  double zoom = 1;
  std::string machine = {};
  bool simulate = true;
  std::uint32_t cost_pixels = 64 * 36;

  bool operator==(const PreviewView&) const = default;
};

nlohmann::json view_json(const PreviewView& view);
/// With the fields that `changes` has. Throws InputError for one that makes no sense.
PreviewView changed_view(const PreviewView& view, const nlohmann::json& changes);

/// One job for a worker. It replaces all earlier ones.
struct WorkRequest {
  std::uint64_t job = 0;
  /// Grows when files have changed on the disk, so that what was loaded must go.
  std::uint64_t generation = 0;
  PreviewSettings settings;
  PreviewSource source;
  PreviewView view;
};

/// Its length in four bytes, low first, and then the bytes.
std::string with_length(std::string_view bytes);
/// Removes the first such packet, if all of it has come.
std::optional<std::string> take_packet(std::string& received);

std::string encode_request(const WorkRequest& request);
WorkRequest decode_request(std::string_view packet);

/// A message for the page, with what it needs to know of the request that it answers.
nlohmann::json stamped(nlohmann::json message, const WorkRequest& request);
/// Only a picture has pixels.
std::string encode_report(const nlohmann::json& message, std::string_view pixels);
/// Leaves the pixels in `packet`.
nlohmann::json decode_report(std::string& packet);

enum class WorkerRole : std::uint8_t { kPicture, kCost };

const char* name_of(WorkerRole role);
/// `progress` will have been made in about `seconds`.
nlohmann::json status_message(WorkerRole role, std::string_view state, std::string_view text = {},
                              double progress = 0, double seconds = 0);

}  // namespace traxlab::studio
