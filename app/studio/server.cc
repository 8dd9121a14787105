// All of the studio's Boost.Beast is here, since it compiles slowly.
#include "app/studio/server.hpp"

#include <fcntl.h>

#include <utility>
// Asio 1.74 needs that before it.
#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http.hpp>
#include <boost/beast/websocket.hpp>
#include <deque>
#include <list>

#include "app/studio/guards.hpp"
#include "support/error.hpp"
#include "support/files.hpp"

namespace traxlab::studio {
namespace {

namespace asio = boost::asio;
namespace http = boost::beast::http;
namespace websocket = boost::beast::websocket;
using asio::ip::tcp;
using boost::system::error_code;
using namespace std::chrono_literals;

constexpr std::uint32_t kLongestHead = 64 << 10;  // with the cookies of other programs on localhost
constexpr auto kRequestTime = 30s;
/// A further one ends the oldest, so that idle connections lock no one out.
constexpr std::size_t kMostRequests = 64;
constexpr std::size_t kMostPages = 32;
constexpr std::size_t kLongestQueue = 10'000;

using Request = http::request<http::empty_body>;

std::string_view view_of(boost::beast::string_view text) { return {text.data(), text.size()}; }

/// Or workers and browsers would hold it open.
void keep_from_children(int descriptor) { fcntl(descriptor, F_SETFD, FD_CLOEXEC); }

template <class Connection>
void admit(std::list<std::weak_ptr<Connection>>& open, const std::shared_ptr<Connection>& newest,
           std::size_t most) {
  std::erase_if(open, [](const auto& one) { return one.expired(); });
  open.push_back(newest);
  if (open.size() <= most) return;
  open.front().lock()->close();
  open.pop_front();
}

}  // namespace

class PageSocket;
class HttpExchange;

class Server::State : public std::enable_shared_from_this<State> {
 public:
  State(asio::io_context& context, std::uint16_t port, std::filesystem::path folder, Handlers given)
      : acceptor(context, {asio::ip::address_v4::loopback(), port}),
        guards(acceptor.local_endpoint().port()),
        page_folder(std::move(folder)),
        handlers(std::move(given)),
        pause_(context) {
    keep_from_children(acceptor.native_handle());
  }

  void accept();

  tcp::acceptor acceptor;
  Guards guards;
  std::filesystem::path page_folder;
  Handlers handlers;
  std::list<std::weak_ptr<HttpExchange>> exchanges;
  std::list<std::weak_ptr<PageSocket>> pages;

 private:
  asio::steady_timer pause_;
};

/// A page's WebSocket.
class PageSocket : public std::enable_shared_from_this<PageSocket> {
 public:
  PageSocket(std::shared_ptr<Server::State> server, tcp::socket socket)
      : server_(std::move(server)), stream_(std::move(socket)) {
    stream_.read_message_max(Server::kLongestMessage);
    stream_.auto_fragment(false);
  }

  void start(const Request& request) {
    stream_.async_accept(request, [self = shared_from_this()](error_code error) {
      if (error) return;
      for (const Outgoing& message : self->server_->handlers.greet()) self->send(message);
      admit(self->server_->pages, self, kMostPages);
      self->read();
    });
  }

  void send(const Outgoing& message) {
    if (!message.kind.empty()) {
      std::erase_if(queue_, [&](const Outgoing& waiting) { return waiting.kind == message.kind; });
    }
    if (queue_.size() >= kLongestQueue) return close();
    queue_.push_back(message);
    if (!is_writing_) write();
  }

  void close() {
    error_code ignored;
    stream_.next_layer().close(ignored);
  }

 private:
  void read() {
    stream_.async_read(buffer_, [self = shared_from_this()](error_code error, std::size_t size) {
      if (error) return self->close();
      const std::string_view message(static_cast<const char*>(self->buffer_.data().data()), size);
      std::string reply = self->server_->handlers.receive(message);
      if (!reply.empty()) self->send(Outgoing::text(std::move(reply)));
      self->buffer_.clear();
      self->read();
    });
  }

  void write() {
    is_writing_ = !queue_.empty();
    if (!is_writing_) return;
    const Outgoing message = std::move(queue_.front());
    queue_.pop_front();
    stream_.binary(message.is_binary);
    stream_.async_write(
        asio::buffer(*message.bytes),
        [self = shared_from_this(), kept = message.bytes](error_code error, std::size_t) {
          error ? self->close() : self->write();
        });
  }

  std::shared_ptr<Server::State> server_;
  websocket::stream<tcp::socket, false> stream_;
  boost::beast::flat_buffer buffer_;
  std::deque<Outgoing> queue_;
  bool is_writing_ = false;
};

/// One request, and its response. The connection then ends, or becomes a PageSocket.
class HttpExchange : public std::enable_shared_from_this<HttpExchange> {
 public:
  HttpExchange(std::shared_ptr<Server::State> server, tcp::socket socket)
      : server_(std::move(server)),
        socket_(std::move(socket)),
        deadline_(socket_.get_executor(), kRequestTime) {
    keep_from_children(socket_.native_handle());
    error_code ignored;
    socket_.set_option(tcp::no_delay(true), ignored);
    parser_.header_limit(kLongestHead);
  }

  void start() {
    deadline_.async_wait([weak = weak_from_this()](error_code) {
      if (const auto self = weak.lock()) self->close();
    });
    http::async_read_header(socket_, buffer_, parser_,
                            [self = shared_from_this()](error_code error, std::size_t) {
                              if (error)
                                return self->refuse(http::status::bad_request, error.message());
                              self->answer(self->parser_.get());
                            });
  }

  void close() {
    error_code ignored;
    socket_.close(ignored);
  }

 private:
  void answer(const Request& request) {
    const std::string_view target = view_of(request.target());
    const bool is_socket = websocket::is_upgrade(request);
    const std::optional<std::string> objection = server_->guards.objection(
        {target, view_of(request[http::field::host]), view_of(request[http::field::origin]),
         view_of(request[http::field::cookie]), is_socket});
    if (objection) return refuse(http::status::forbidden, *objection);
    if (request.method() != http::verb::get)
      return refuse(http::status::method_not_allowed, "Only GET is served.");
    const std::string file = page_file_of(target);
    if (is_socket && file == "socket")
      return std::make_shared<PageSocket>(server_, std::move(socket_))->start(request);
    try {
      if (content_type_of(file).empty()) throw InputError("not served");
      response_.body() = read_file(server_->page_folder / file);
    } catch (const InputError&) {
      return refuse(http::status::not_found, "The page has no such file.");
    }
    response_.set(http::field::set_cookie, server_->guards.cookie());
    respond(http::status::ok, content_type_of(file));
  }

  void refuse(http::status status, const std::string& reason) {
    response_.body() = reason + '\n';
    respond(status, content_type_of(".txt"));
  }

  void respond(http::status status, std::string_view type) {
    response_.result(status);
    response_.set(http::field::content_type, std::string(type));
    response_.set("Content-Security-Policy", server_->guards.content_security_policy());
    response_.set("Cross-Origin-Opener-Policy", "same-origin");
    response_.set("Cross-Origin-Resource-Policy", "same-origin");
    response_.set("Referrer-Policy", "same-origin");
    response_.set("X-Content-Type-Options", "nosniff");
    response_.set(http::field::cache_control, "no-store");
    response_.keep_alive(false);
    response_.prepare_payload();
    http::async_write(socket_, response_, [self = shared_from_this()](error_code, std::size_t) {});
  }

  std::shared_ptr<Server::State> server_;
  tcp::socket socket_;
  asio::steady_timer deadline_;
  boost::beast::flat_buffer buffer_;
  http::request_parser<http::empty_body> parser_;
  http::response<http::string_body> response_;
};

void Server::State::accept() {
  acceptor.async_accept([self = shared_from_this()](error_code error, tcp::socket socket) {
    if (!self->acceptor.is_open()) return;
    if (error) {  // such as having no descriptor left
      self->pause_.expires_after(100ms);
      return self->pause_.async_wait([self](error_code) { self->accept(); });
    }
    const auto exchange = std::make_shared<HttpExchange>(self, std::move(socket));
    admit(self->exchanges, exchange, kMostRequests);
    exchange->start();
    self->accept();
  });
}

Server::Server(asio::io_context& context, std::uint16_t port, std::filesystem::path page_folder,
               Handlers handlers) {
  try {
    state_ = std::make_shared<State>(context, port, std::move(page_folder), std::move(handlers));
  } catch (const boost::system::system_error& error) {
    throw InputError(
        fmt::format("cannot listen on port {}: {}; with no --port, a free one is taken", port,
                    error.code().message()));
  }
  state_->accept();
}

Server::~Server() {
  error_code ignored;
  state_->acceptor.close(ignored);
  for (const auto& page : state_->pages) {
    if (const auto open = page.lock()) open->close();
  }
}

std::string Server::launch_url() const { return state_->guards.launch_url(); }

void Server::broadcast(const Outgoing& message) {
  for (const auto& page : state_->pages) {
    if (const auto open = page.lock()) open->send(message);
  }
}

}  // namespace traxlab::studio
