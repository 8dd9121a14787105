// The studio's live preview and simulated cost. Both are made in worker processes, so no kernel
// runs in the server. Link traxlab::preview. page/src/preview/messages.ts has the messages.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace boost::asio {
class io_context;
}

namespace traxlab::studio {

struct PreviewSettings {
  /// The traxlab command, which is also the worker.
  std::filesystem::path executable = "/proc/self/exe";
  std::vector<std::filesystem::path> mdl_paths = {};
  /// The workers read the user's files only under these.
  std::vector<std::filesystem::path> readable_folders = {};
  /// Until the page picks another: a name in configs/, or a file.
  std::string machine = "default";
  /// A first, small picture that takes longer than this is given up.
  double patience_seconds = 10;
};

/// What is being edited, as it stands, saved or not.
struct PreviewSource {
  std::filesystem::path file;  ///< of a graph; it need not exist
  std::string text = {};
  /// Comes back in every message that was made from this source.
  std::uint64_t revision = 0;
};

/// For the page, as it is: one WebSocket message.
struct PreviewMessage {
  /// "preview.picture", "preview.cost"... A message makes the one before it of the same type
  /// needless, so a queue for a slow page should keep only the newest of each.
  std::string type;
  std::shared_ptr<const std::string> bytes;
  bool is_binary = false;
};

/// Use it only on the thread that runs the context. No call waits for a worker.
class Previewer {
 public:
  using Send = std::function<void(const PreviewMessage&)>;

  /// `send` is called from the context, and never from within a call below.
  Previewer(boost::asio::io_context& context, PreviewSettings settings, Send send);
  /// Ends the workers.
  ~Previewer();

  /// Call it at every change, however often: only the newest counts. Call it with the same
  /// text when a file that the graph reads has changed on the disk.
  void set_source(PreviewSource source);

  /// Takes a page's message whose type starts with "preview.": what to show, when, how large and on
  /// which machine. Throws InputError if it is malformed.
  void receive(std::string_view json);

  /// The newest message of each type, for a page that has just connected.
  std::vector<PreviewMessage> latest() const;

 private:
  class State;
  std::shared_ptr<State> state_;
};

}  // namespace traxlab::studio
