// Serves the page's files and its WebSocket on the loopback address, to whom the guards let in.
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

/// One WebSocket message.
struct Outgoing {
  std::shared_ptr<const std::string> bytes;
  bool is_binary = false;
  /// Unless it is empty, a page that is slow gets only the newest message of this kind.
  std::string kind = {};

  static Outgoing text(std::string text) {
    return {std::make_shared<const std::string>(std::move(text))};
  }
};

/// Use it only on the thread that runs the context.
class Server {
 public:
  /// A longer message from a page closes its socket. A graph's whole text fits.
  static constexpr std::size_t kLongestMessage = 20 << 20;

  struct Handlers {
    /// For a page that has just connected.
    std::function<std::vector<Outgoing>()> greet;
    /// Gives the reply, if there is one.
    std::function<std::string(std::string_view)> receive;
  };

  /// Port 0 is any that is free. Throws InputError if it cannot listen there.
  Server(boost::asio::io_context& context, std::uint16_t port, std::filesystem::path page_folder,
         Handlers handlers);
  ~Server();

  std::string launch_url() const;
  void broadcast(const Outgoing& message);

  class State;

 private:
  std::shared_ptr<State> state_;
};

}  // namespace traxlab::studio
