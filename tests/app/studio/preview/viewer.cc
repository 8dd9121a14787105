#include "tests/app/studio/preview/viewer.hpp"

#include <boost/asio/io_context.hpp>

#include "app/studio/preview/wire.hpp"
#include "tests/support/run_traxlab.hpp"
#include "workloads/scene/picture.hpp"

namespace traxlab::test {
namespace {

using nlohmann::json;

Viewer::Message decoded(const studio::PreviewMessage& message) {
  std::string bytes = *message.bytes;
  if (!message.is_binary) return {json::parse(bytes), {}};
  Viewer::Message picture = {json::parse(studio::take_packet(bytes).value_or("")), {}};
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    if (i % 4 != 3) picture.rgb.push_back(bytes[i]);
  }
  return picture;
}

}  // namespace

Viewer::Viewer(double patience_seconds)
    : source_{folder / "it's a scene.yaml"}, context_(std::make_unique<boost::asio::io_context>()) {
  previewer = std::make_unique<studio::Previewer>(
      *context_,
      studio::PreviewSettings{.executable = traxlab_command(folder, {}).arguments.front(),
                              .readable_folders = {folder.path()},
                              .patience_seconds = patience_seconds},
      [this](const studio::PreviewMessage& message) { messages.push_back(decoded(message)); });
  view({{"simulate", false}});
}

Viewer::~Viewer() = default;

void Viewer::edit(const std::string& nodes) {
  source_.text = "format: 1\nnodes:" + nodes;
  ++source_.revision;
  previewer->set_source(source_);
}

void Viewer::view(json changes) {
  changes["type"] = "preview.view";
  previewer->receive(changes.dump());
  awaited_ = messages.size();
}

void Viewer::run_until(const std::function<bool()>& is_done) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::minutes(5);
  while (!is_done()) {
    if (std::chrono::steady_clock::now() > deadline) throw std::runtime_error("it never came");
    context_->restart();
    context_->run_one_for(std::chrono::milliseconds(20));
  }
}

Viewer::Message Viewer::await(const json& fields) {
  for (;;) {
    run_until([this] { return awaited_ < messages.size(); });
    const Message& message = messages[awaited_++];
    if (message.fields.value("revision", std::uint64_t{0}) != source_.revision) continue;
    json wanted = message.fields;
    wanted.update(fields);
    if (wanted == message.fields) return message;
    if (message.fields.value("state", "") == "error" && !fields.contains("state")) {
      throw std::runtime_error(message.fields.at("message"));
    }
  }
}

std::string Viewer::error(const std::string& worker) {
  return await({{"type", "preview." + worker + "Status"}, {"state", "error"}}).fields.at("message");
}

void Viewer::run_saved(const json& message, const std::string& options) const {
  folder.write(source_.file.filename(), source_.text);
  const std::string script =
      R"(traxlab() { "$0" "$@"; }; )" + message.at("command").get<std::string>() + " " + options;
  Command command = traxlab_command(folder, {});
  command.arguments.insert(command.arguments.begin(), {"sh", "-c", script});
  const ProcessResult result = run_process(command);
  if (!result.status.ok()) throw std::runtime_error(script + ": " + result.errors);
}

std::vector<std::uint8_t> Viewer::saved_picture(const Message& picture) const {
  run_saved(picture.fields, "--image saved.png");
  return scene::to_bytes(scene::read_image(folder / "saved.png"));
}

}  // namespace traxlab::test
