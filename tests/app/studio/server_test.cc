// The guards, against a `traxlab studio` that each test starts for itself.
#include <arpa/inet.h>
#include <sys/socket.h>

#include <csignal>
#include <sstream>

#include "app/studio/server.hpp"
#include "support/files.hpp"
#include "tests/support/run_traxlab.hpp"

namespace traxlab::studio {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

std::string read_bytes(int descriptor, std::size_t count) {
  std::string bytes(count, '\0');
  for (std::size_t have = 0; have < count;) {
    const ssize_t got = read(descriptor, &bytes[have], count - have);
    if (got <= 0) return bytes.substr(0, have);
    have += got;
  }
  return bytes;
}

std::string read_until(int descriptor, std::string_view ending) {
  std::string text;
  for (std::string byte; !text.ends_with(ending) && !(byte = read_bytes(descriptor, 1)).empty();)
    text += byte;
  return text;
}

/// HTTP and WebSocket by hand, so that it can send what a browser would not.
class RawClient {
 public:
  explicit RawClient(std::uint16_t port)
      : socket_(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0), "socket") {
    const sockaddr_in address{AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}, {}};
    EXPECT_EQ(
        connect(socket_.number(), reinterpret_cast<const sockaddr*>(&address), sizeof address), 0);
  }

  /// Gives the response's head.
  std::string request(const std::string& head) {
    put(head + "\r\n");
    return read_until(socket_.number(), "\r\n\r\n");
  }
  std::string rest() { return read_bytes(socket_.number(), 1 << 16); }

  void send(const std::string& message) {
    announce(message.size());
    put(message);
  }

  /// The head of a text frame, with a mask of zeros.
  void announce(std::uint64_t size) {
    const int width = size < 126 ? 0 : size < 65536 ? 2 : 8;
    std::string head = {'\x81', static_cast<char>(0x80 | (width == 0   ? size
                                                          : width == 2 ? 126
                                                                       : 127))};
    for (int i = width - 1; i >= 0; --i) head += static_cast<char>(size >> (8 * i));
    put(head + std::string(4, '\0'));
  }

  /// The next text that holds `wanted`; or "closed" and the code.
  std::string next_with(std::string_view wanted) {
    for (;;) {
      const std::string head = read_bytes(socket_.number(), 2);
      if (head.size() < 2) return "closed";
      const std::size_t size =
          head[1] < 126 ? head[1] : number(read_bytes(socket_.number(), head[1] == 126 ? 2 : 8));
      std::string body = read_bytes(socket_.number(), size);
      if (head[0] == '\x88') return fmt::format("closed {}", number(body.substr(0, 2)));
      if (body.find(wanted) != std::string::npos) return body;
    }
  }

  std::string edit(const std::string& edit) {
    send(R"({"type": "edit", "id": 1, "edits": [)" + edit + "]}");
    return next_with(R"("type":"reply")");
  }

 private:
  static std::size_t number(const std::string& bytes) {
    std::size_t value = 0;
    for (const char byte : bytes) value = value << 8 | (byte & 0xff);
    return value;
  }

  void put(const std::string& bytes) {
    ::send(socket_.number(), bytes.data(), bytes.size(), MSG_NOSIGNAL);
  }

  FileDescriptor socket_;
};

class ServerTest : public testing::Test {
 protected:
  ServerTest() {
    folder_.write("page/index.html", "the page");
    folder_.write("page/studio.js", "its script");
    folder_.write("private.txt", "SECRET");
    folder_.write("scene/g.yaml", "format: 1\nnodes:\n  a: {type: noise}\n");
  }

  Command command(const std::string& arguments) const {
    Command studio = test::traxlab_command(folder_, test::words("studio " + arguments));
    studio.environment["TRAXLAB_STUDIO_PAGE"] = folder_ / "page";
    return studio;
  }

  void start(const std::string& arguments = "scene/g.yaml") {
    auto [output, input] = FileDescriptor::pipe();
    process_.emplace(command(arguments), std::vector{0, input.number()});
    { const FileDescriptor closed = std::move(input); }
    output_.emplace(std::move(output));
    const std::string line = read_until(output_->number(), "\n");
    ASSERT_THAT(line, testing::MatchesRegex(".* http://127.0.0.1:[0-9]+/[?]token=[0-9a-f]{32}\n"));
    port_ = std::stoi(line.substr(line.rfind(':') + 1));
    token_ = line.substr(line.find('=') + 1, 32);
    host_ = fmt::format("127.0.0.1:{}", port_);
  }

  std::string head(const std::string& target, const std::string& more = "",
                   const std::string& host = "") const {
    return fmt::format("GET {} HTTP/1.1\r\nHost: {}\r\n{}", target, host.empty() ? host_ : host,
                       more);
  }

  std::string upgrade(const std::string& query, const std::string& more) const {
    return head("/socket" + query,
                "Connection: Upgrade\r\nUpgrade: websocket\r\nSec-WebSocket-Version: 13\r\n"
                "Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n" +
                    more);
  }

  int status(const std::string& request) const {
    return std::stoi(RawClient(port_).request(request).substr(9));
  }
  std::string query() const { return "?token=" + token_; }
  std::string own_origin() const { return "Origin: http://" + host_ + "\r\n"; }

  RawClient page() const {
    RawClient client(port_);
    EXPECT_THAT(client.request(upgrade(query(), own_origin())), StartsWith("HTTP/1.1 101"));
    return client;
  }

  test::ScratchFolder folder_;
  std::optional<FileDescriptor> output_;
  std::optional<Process> process_;
  std::uint16_t port_ = 0;
  std::string token_;
  std::string host_;
};

TEST_F(ServerTest, ListensOnLoopbackAloneWithANewTokenEachTime) {
  start();
  std::vector<std::string> addresses;
  std::istringstream table(read_file("/proc/net/tcp"));
  for (std::string line; std::getline(table, line);) {
    const std::size_t port = line.find(fmt::format(":{:04X} 00000000:0000 0A", port_));
    if (port != std::string::npos) addresses.push_back(line.substr(port - 8, 8));
  }
  EXPECT_THAT(addresses, testing::ElementsAre(fmt::format("{:08X}", htonl(INADDR_LOOPBACK))));
  EXPECT_THAT(run_process(command(fmt::format("--port {}", port_))).errors,
              HasSubstr("cannot listen on port"));
  const std::string first = token_;
  start();
  EXPECT_NE(token_, first);
}

TEST_F(ServerTest, EveryRequestNeedsTheTokenAndTheCookieOpensOnlyThePagesParts) {
  start();
  RawClient browser(port_);
  const std::string response = browser.request(head("/" + query()));
  EXPECT_EQ(browser.rest(), "the page");
  EXPECT_THAT(response,
              testing::AllOf(HasSubstr("default-src 'none'; script-src 'self';"),
                             HasSubstr("frame-ancestors 'none'"),
                             HasSubstr("HttpOnly; SameSite=Strict"), Not(HasSubstr(token_))));
  const std::size_t at = response.find("Cookie: ");
  const std::string cookie = response.substr(at, response.find(';', at) - at) + "\r\n";
  EXPECT_EQ(status(head("/studio.js", cookie)), 200);
  std::string near = query();
  near.back() ^= 1;
  for (const std::string& wrong :
       {std::string(), std::string("?token="), near, query() + "0", query().substr(0, 20)}) {
    EXPECT_EQ(status(head("/" + wrong, cookie)), 403) << wrong;
    EXPECT_EQ(status(head("/studio.js" + wrong)), 403) << wrong;
    EXPECT_EQ(status(upgrade(wrong, own_origin() + cookie)), 403) << wrong;
  }
}

TEST_F(ServerTest, ChecksHostAndOrigin) {
  start();
  EXPECT_EQ(status(head("/" + query(), "", fmt::format("localhost:{}", port_))), 200);
  for (const std::string& host : {fmt::format("other.example:{}", port_), std::string("127.0.0.1"),
                                  host_ + ".example", host_ + "0"}) {
    EXPECT_EQ(status(head("/" + query(), "", host)), 403) << host;
    EXPECT_EQ(status(head("/" + query(), "Origin: http://" + host + "\r\n")), 403) << host;
    EXPECT_EQ(status(upgrade(query(), "Origin: http://" + host + "\r\n")), 403) << host;
  }
  EXPECT_EQ(status("GET /" + query() + " HTTP/1.0\r\n"), 403);
  EXPECT_EQ(status(upgrade(query(), "Origin: null\r\n")), 403);
  EXPECT_EQ(status(upgrade(query(), "")), 403);
}

TEST_F(ServerTest, ServesNothingButThePage) {
  start();
  for (const std::string& target :
       {std::string("/../private.txt"), std::string("/%2e%2e/private.txt"), std::string("/g.yaml"),
        std::string("/..%2fprivate.txt"), std::string("//private.txt")}) {
    EXPECT_EQ(status(head(target + query())), 404) << target;
  }
  EXPECT_EQ(status("PUT" + head("/" + query()).substr(3)), 405);
}

TEST_F(ServerTest, OutlivesWhatIsTooLongOrIdleWithItsUnsavedWork) {
  start();
  RawClient first = page();
  EXPECT_THAT(first.edit(R"({"op": "rename", "node": "a", "name": "unsaved"})"),
              HasSubstr(R"("ok":true)"));
  first.announce(Server::kLongestMessage + 1);
  EXPECT_EQ(first.next_with("no message has this"), "closed 1009");
  EXPECT_THAT(
      RawClient(port_).request(head("/" + query(), "A: " + std::string(70'000, 'a') + "\r\n")),
      Not(HasSubstr(" 200 ")));
  std::vector<RawClient> idle;
  idle.reserve(100);
  for (int i = 0; i < 100; ++i) idle.emplace_back(port_);
  EXPECT_THAT(page().next_with(R"("type":"model")"), HasSubstr(R"("id":"unsaved")"));
}

TEST_F(ServerTest, AGraphReadsOnlyUnderItsFolderAndTheSearchPaths) {
  const std::string module = "mdl 1.8; export float own() { return 1.0; }";
  for (const char* file : {"out.mdl", "paths/allowed.mdl", "scene/own.mdl"})
    folder_.write(file, module);
  folder_.write("out.yaml", "SECRET: 1");
  folder_.write("scene/reaches.mdl", "mdl 1.8; import ::out::*;");
  fs::create_symlink("../out.mdl", folder_ / "scene/link.mdl");
  fs::create_directory_symlink("..", folder_ / "scene/door");
  start("scene/g.yaml --mdl-path paths");
  RawClient client = page();
  const auto import = [&](const std::string& name) {
    return client.edit(R"({"op": "import", "name": ")" + name + "\"}");
  };
  const auto refused =
      testing::AllOf(HasSubstr("outside the scene's folder"), Not(HasSubstr("SECRET")));
  for (const char* name :
       {"../out.mdl", "../out.yaml", "link.mdl", "door/out.yaml", "reaches.mdl"}) {
    EXPECT_THAT(import(name), refused) << name;
  }
  EXPECT_THAT(import(folder_ / "out.yaml"), refused);
  for (const char* name : {"own.mdl", "::allowed", "../paths/allowed.mdl"}) {
    EXPECT_THAT(import(name), HasSubstr(R"("ok":true)")) << name;
  }
  client.edit(R"({"op": "add", "type": "object"}, {"op": "add", "type": "blit"})");
  EXPECT_THAT(
      client.edit(R"({"op": "set", "node": "object", "key": "model", "value": "../private.txt"})"),
      refused);
  EXPECT_THAT(
      client.edit(R"({"op": "set", "node": "blit", "key": "source", "value": "door/private.txt"})"),
      refused);
}

TEST_F(ServerTest, NorDoesAWorkerReadWhatAModelNamesOutside) {
  folder_.write("out.mtl", "newmtl SECRET\n");
  folder_.write("scene/m.obj", "mtllib ../out.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
  folder_.write("scene/g.yaml",
                "format: 1\nnodes:\n  a: {type: object, model: m.obj}\n  eye: {type: camera}\n");
  start();
  RawClient client = page();
  std::string outcome;
  do {
    outcome = client.next_with(R"("preview.picture)");
  } while (outcome.find("pictureStatus") != std::string::npos &&
           outcome.find(R"("state":"error")") == std::string::npos);
  EXPECT_THAT(outcome, HasSubstr("outside the scene's folder"));
}

TEST_F(ServerTest, AnMdlMaterialOpensAsAGraphAndInterruptingKeepsItsEdits) {
  folder_.write("scene/my_paint.mdl",
                "mdl 1.8; export material paint(uniform float k = 1.5) = material(ior: color(k));");
  folder_.write("scene/my_paint.unsaved.yaml", "earlier");
  start("scene/my_paint.mdl");
  EXPECT_THAT(page().edit(R"({"op": "set", "node": "paint", "key": "k", "value": 2})"),
              HasSubstr(R"("ok":true)"));
  kill(process_->id(), SIGINT);
  EXPECT_TRUE(process_->wait().ok());
  EXPECT_THAT(read_until(output_->number(), ".yaml\n"), HasSubstr("my_paint.unsaved2.yaml"));
  EXPECT_EQ(read_file(folder_ / "scene/my_paint.unsaved2.yaml"),
            "format: 1\nimport: [my_paint.mdl]\nnodes:\n  paint: {type: paint, k: 2}\n");
  EXPECT_EQ(read_file(folder_ / "scene/my_paint.unsaved.yaml"), "earlier");
}

TEST_F(ServerTest, BadUseIsRefusedWithTheCause) {
  const auto complaint = [&](const std::string& arguments) {
    const ProcessResult result = run_process(command(arguments));
    EXPECT_EQ(result.status.code, 2) << arguments;
    return result.errors;
  };
  EXPECT_THAT(complaint("private.txt"), HasSubstr("opens GRAPH.yaml or FILE.mdl"));
  EXPECT_THAT(complaint("nowhere/g.yaml"), HasSubstr("its folder does not exist"));
  EXPECT_THAT(complaint("absent.mdl"), HasSubstr("absent.mdl"));
  EXPECT_THAT(complaint("--config chip-2O"), HasSubstr("chip-20"));
  fs::remove(folder_ / "page/index.html");
  EXPECT_THAT(complaint(""), HasSubstr("-DTRAXLAB_STUDIO_PAGE=ON"));
}

}  // namespace
}  // namespace traxlab::studio
