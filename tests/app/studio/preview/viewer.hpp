// Stands where the server and its page do.
#pragma once

#include <functional>
#include <memory>
#include <nlohmann/json.hpp>

#include "app/studio/preview/previewer.hpp"
#include "tests/support/test_files.hpp"

namespace traxlab::test {

class Viewer {
 public:
  struct Message {
    nlohmann::json fields;
    std::vector<std::uint8_t> rgb;  ///< of a picture
  };

  /// It simulates nothing until it is asked to.
  explicit Viewer(double patience_seconds = 60);
  ~Viewer();

  /// What follows `nodes:`. The file is not written.
  void edit(const std::string& nodes);
  void view(nlohmann::json changes);

  /// The next message of the last edit that has those fields. Throws if an error comes instead.
  Message await(const nlohmann::json& fields);
  Message final_picture() { return await({{"final", true}}); }
  nlohmann::json cost() { return await({{"type", "preview.cost"}}).fields; }
  /// `worker` is "picture" or "cost".
  std::string error(const std::string& worker);
  /// Takes messages meanwhile.
  void run_until(const std::function<bool()>& is_done);

  /// Saves the text, and runs a message's command in a shell with those options after it.
  void run_saved(const nlohmann::json& message, const std::string& options) const;
  /// What the picture's command writes.
  std::vector<std::uint8_t> saved_picture(const Message& picture) const;

  ScratchFolder folder;
  std::vector<Message> messages;

 private:
  studio::PreviewSource source_;
  std::size_t awaited_ = 0;
  std::unique_ptr<boost::asio::io_context> context_;

 public:
  std::unique_ptr<studio::Previewer> previewer;
};

}  // namespace traxlab::test
