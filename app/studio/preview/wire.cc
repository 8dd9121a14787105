#include "app/studio/preview/wire.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "support/error.hpp"

namespace traxlab::studio {
namespace {

using nlohmann::json;

constexpr std::size_t kLengthBytes = 4;

/// CBOR, since a path or a file's text need not be UTF-8.
std::string cbor_of(const json& value) {
  std::string bytes;
  json::to_cbor(value, bytes);
  return bytes;
}

template <class Value>
void take_field(const json& changes, const char* name, Value& value) {
  try {
    value = changes.value(name, value);
  } catch (const json::exception&) {
    throw InputError(fmt::format("the view's '{}' has the wrong type", name));
  }
}

template <class Number>
void take_number(const json& changes, const char* name, Number& value, double least, double most) {
  double number = value;
  take_field(changes, name, number);
  if (!(number >= least && number <= most)) {
    throw InputError(fmt::format("the view's '{}' must be from {} to {}", name, least, most));
  }
  value = static_cast<Number>(number);
}

}  // namespace

json view_json(const PreviewView& view) {
  return {{"show", view.show},         {"time", view.time},
          {"playing", view.playing},   {"scale", view.scale},
          {"yaw", view.yaw},           {"pitch", view.pitch},
          {"zoom", view.zoom},         {"machine", view.machine},
          {"simulate", view.simulate}, {"costPixels", view.cost_pixels}};
}

PreviewView changed_view(const PreviewView& view, const json& changes) {
  PreviewView next = view;
  take_field(changes, "show", next.show);
  take_number(changes, "time", next.time, 0, 1e6);
  take_field(changes, "playing", next.playing);
  take_number(changes, "scale", next.scale, 1.0 / 64, 8);
  take_number(changes, "yaw", next.yaw, -360, 360);
  take_number(changes, "pitch", next.pitch, -89, 89);
  take_number(changes, "zoom", next.zoom, 1.0 / 64, 64);
  take_field(changes, "machine", next.machine);
  take_field(changes, "simulate", next.simulate);
  take_number(changes, "costPixels", next.cost_pixels, 0, 1 << 24);
  return next;
}

std::string with_length(std::string_view bytes) {
  std::string packet;
  packet.reserve(kLengthBytes + bytes.size());
  for (std::size_t i = 0; i < kLengthBytes; ++i) packet += static_cast<char>(bytes.size() >> 8 * i);
  packet += bytes;
  return packet;
}

std::optional<std::string> take_packet(std::string& received) {
  if (received.size() < kLengthBytes) return std::nullopt;
  std::size_t size = 0;
  for (std::size_t i = 0; i < kLengthBytes; ++i) {
    size |= std::size_t{static_cast<unsigned char>(received[i])} << 8 * i;
  }
  if (received.size() < kLengthBytes + size) return std::nullopt;
  std::string packet = received.substr(kLengthBytes, size);
  received.erase(0, kLengthBytes + size);
  return packet;
}

std::string encode_request(const WorkRequest& request) {
  const PreviewSettings& settings = request.settings;
  return with_length(cbor_of({{"job", request.job},
                              {"generation", request.generation},
                              {"mdlPaths", settings.mdl_paths},
                              {"readable", settings.readable_folders},
                              {"patience", settings.patience_seconds},
                              {"file", request.source.file},
                              {"text", request.source.text},
                              {"revision", request.source.revision},
                              {"view", view_json(request.view)}}));
}

WorkRequest decode_request(std::string_view packet) {
  const json fields = json::from_cbor(packet);
  return {fields.at("job"),
          fields.at("generation"),
          {.mdl_paths = fields.at("mdlPaths"),
           .readable_folders = fields.at("readable"),
           .patience_seconds = fields.at("patience")},
          {fields.at("file").get<std::string>(), fields.at("text"), fields.at("revision")},
          changed_view({}, fields.at("view"))};
}

json stamped(json message, const WorkRequest& request) {
  message["job"] = request.job;
  message["revision"] = request.source.revision;
  message["show"] = request.view.show;
  message["time"] = request.view.time;
  return message;
}

std::string encode_report(const json& message, std::string_view pixels) {
  return with_length(with_length(cbor_of(message)).append(pixels));
}

json decode_report(std::string& packet) {
  return json::from_cbor(take_packet(packet).value_or(""));
}

const char* name_of(WorkerRole role) { return role == WorkerRole::kPicture ? "picture" : "cost"; }

json status_message(WorkerRole role, std::string_view state, std::string_view text, double progress,
                    double seconds) {
  return {{"type", fmt::format("preview.{}Status", name_of(role))},
          {"state", state},
          {"message", text},
          {"progress", progress},
          {"seconds", seconds}};
}

}  // namespace traxlab::studio
