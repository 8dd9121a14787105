#include "app/studio/studio.hpp"

#include <utility>
// Asio 1.74 needs that before it.
#include <boost/asio/io_context.hpp>
#include <boost/asio/signal_set.hpp>
#include <boost/asio/steady_timer.hpp>

#include "app/console/terminal.hpp"
#include "app/studio/server.hpp"
#include "app/studio/session.hpp"

namespace traxlab::studio {
namespace {

constexpr std::chrono::milliseconds kDiskInterval(200);
/// A drag's steps are checked only once it has rested for so long.
constexpr std::chrono::milliseconds kDragRest(150);

Outgoing outgoing(const PreviewMessage& message) {
  return {message.bytes, message.is_binary, message.type};
}

class Studio {
 public:
  Studio(SceneFile file, const StudioSettings& settings)
      : signals_(context_, SIGINT, SIGTERM, SIGHUP),
        disk_timer_(context_),
        drag_timer_(context_),
        session_(
            std::move(file), settings.first_text, settings.preview.mdl_paths,
            {.broadcast =
                 [this](std::string text) { server_.broadcast(Outgoing::text(std::move(text))); },
             .changed = [this](const Document& document) { preview(document); },
             .preview = [this](std::string_view json) { previewer_.receive(json); }}),
        server_(context_, settings.port, settings.page_folder,
                {.greet = [this] { return greeting(); },
                 .receive = [this](std::string_view json) { return receive(json); }}),
        previewer_(context_, settings.preview, [this](const PreviewMessage& message) {
          server_.broadcast(outgoing(message));
        }) {}

  std::string launch_url() const { return server_.launch_url(); }

  void run() {
    signals_.async_wait([this](boost::system::error_code, int) { context_.stop(); });
    preview(session_.document());
    session_.catch_up();
    watch_disk();
    while (!context_.stopped()) {
      try {
        context_.run();
      } catch (const std::exception& error) {
        app::print_error(error.what());  // and go on: the unsaved work is here
      }
    }
  }

  void keep_unsaved_work() const {
    if (!session_.is_dirty()) return;
    const std::string& text = session_.document().text();
    try {
      app::print(stdout, fmt::format("\nThe unsaved edits are in {}\n",
                                     session_.file().save_aside(text).string()));
    } catch (const InputError& error) {
      app::print(stdout, "\n" + text);
      throw InputError(fmt::format("{}; so the unsaved text is printed above", error.what()));
    }
  }

 private:
  void preview(const Document& document) {
    previewer_.set_source(
        {.file = document.file(), .text = document.text(), .revision = document.revision()});
  }

  std::vector<Outgoing> greeting() {
    std::vector<Outgoing> messages;
    for (std::string& text : session_.greeting())
      messages.push_back(Outgoing::text(std::move(text)));
    for (const PreviewMessage& message : previewer_.latest()) messages.push_back(outgoing(message));
    return messages;
  }

  std::string receive(std::string_view json) {
    std::string reply = session_.receive(json);
    if (!session_.is_behind()) return reply;
    drag_timer_.expires_after(kDragRest);
    drag_timer_.async_wait([this](boost::system::error_code cancelled) {
      if (!cancelled && session_.is_behind()) session_.catch_up();
    });
    return reply;
  }

  void watch_disk() {
    disk_timer_.expires_after(kDiskInterval);
    disk_timer_.async_wait([this](boost::system::error_code) {
      watch_disk();
      session_.look_at_disk();
    });
  }

  boost::asio::io_context context_{1};
  boost::asio::signal_set signals_;
  boost::asio::steady_timer disk_timer_;
  boost::asio::steady_timer drag_timer_;
  Session session_;
  Server server_;
  Previewer previewer_;
};

}  // namespace

void run_studio(SceneFile file, const StudioSettings& settings,
                const std::function<void(const std::string&)>& listening) {
  Studio studio(std::move(file), settings);
  listening(studio.launch_url());
  studio.run();
  studio.keep_unsaved_work();
}

}  // namespace traxlab::studio
