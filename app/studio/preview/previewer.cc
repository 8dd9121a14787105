#include "app/studio/preview/previewer.hpp"

#include <fmt/core.h>

#include <boost/asio/io_context.hpp>
#include <boost/asio/post.hpp>
#include <map>
#include <nlohmann/json.hpp>

#include "app/studio/preview/worker_link.hpp"
#include "sim/config/machine_draft.hpp"
#include "support/error.hpp"

namespace traxlab::studio {
namespace {

using nlohmann::json;

/// By name, each one's description. The settings' own may be a file, which workers must then read.
std::map<std::string, std::string> offered_machines(PreviewSettings& settings) {
  std::map<std::string, std::string> machines;
  std::vector<std::string> names = sim::machine_names();
  names.push_back(settings.machine);
  for (const std::string& name : names) {
    sim::MachineDraft draft;
    draft.load(name);
    machines[name] = draft.description();
    if (name != settings.machine) continue;
    std::ranges::copy(draft.files(), std::back_inserter(settings.readable_folders));
  }
  return machines;
}

/// Without what cannot change that worker's answer.
PreviewView part_for(WorkerRole role, PreviewView view) {
  const PreviewView usual;
  if (role == WorkerRole::kPicture) {
    view.machine = usual.machine;
    view.simulate = usual.simulate;
    view.cost_pixels = usual.cost_pixels;
  } else if (view.cost_pixels != 0) {
    view.scale = usual.scale;
  }
  return view;
}

}  // namespace

class Previewer::State : public std::enable_shared_from_this<State> {
 public:
  State(boost::asio::io_context& context, PreviewSettings settings, Send send)
      : context_(context), send_(std::move(send)) {
    machines_ = offered_machines(settings);
    wanted_.view.machine = settings.machine;
    wanted_.settings = std::move(settings);
    latest_["preview.view"] = view_message();
  }

  void set_source(PreviewSource source) {
    const PreviewSource& before = wanted_.source;
    if (source.text == before.text || source.file != before.file) ++wanted_.generation;
    wanted_.source = std::move(source);
    redo_all();
  }

  void receive(std::string_view text) {
    const json message = json::parse(text, nullptr, /*allow_exceptions=*/false);
    const json type = message.is_object() ? message.value("type", json()) : json();
    if (type == "preview.view") return set_view(changed_view(wanted_.view, message));
    if (type != "preview.retry") throw InputError("expected preview.view or preview.retry");
    ++wanted_.generation;
    redo_all();
  }

  std::vector<PreviewMessage> latest() const {
    std::vector<PreviewMessage> messages;
    messages.reserve(latest_.size());
    for (const auto& [type, message] : latest_) messages.push_back(message);
    return messages;
  }

 private:
  struct Worker {
    Worker(State& state, WorkerRole its_role)
        : role(its_role),
          link(state.context_, role, [this, &state](const json& message, const auto& pixels) {
            // While a value is dragged, every picture is a little behind.
            if (!pixels.empty() || (message.at("job") == job && !is_stale)) {
              state.publish(message_of(message, pixels));
            }
          }) {}

    WorkerRole role;
    WorkerLink link;
    std::uint64_t job = 0;
    bool is_stale = false;
  };

  static PreviewMessage message_of(json message, const std::string& pixels) {
    message.erase("job");
    std::string bytes = message.dump(-1, ' ', false, json::error_handler_t::replace);
    if (!pixels.empty()) bytes = with_length(bytes) + pixels;
    return {message.at("type"), std::make_shared<std::string>(std::move(bytes)), !pixels.empty()};
  }

  PreviewMessage view_message() const {
    json message = view_json(wanted_.view);
    message["type"] = "preview.view";
    for (const auto& [name, description] : machines_) {
      message["machines"].push_back({{"name", name}, {"description", description}});
    }
    return message_of(message, {});
  }

  void set_view(const PreviewView& view) {
    if (!machines_.contains(view.machine)) {
      throw InputError(fmt::format("there is no machine '{}'", view.machine));
    }
    for (Worker& worker : workers_) {
      worker.is_stale |= part_for(worker.role, view) != part_for(worker.role, wanted_.view);
    }
    wanted_.view = view;
    is_view_new_ = true;
    flush_soon();
  }

  void redo_all() {
    for (Worker& worker : workers_) worker.is_stale = true;
    flush_soon();
  }

  /// So that changes which come together make one job.
  void flush_soon() {
    boost::asio::post(context_, [weak = weak_from_this()] {
      if (const std::shared_ptr<State> self = weak.lock()) self->flush();
    });
  }

  void flush() {
    if (std::exchange(is_view_new_, false)) publish(view_message());
    for (Worker& worker : workers_) {
      if (wanted_.source.file.empty() || !std::exchange(worker.is_stale, false)) continue;
      worker.job = ++wanted_.job;
      worker.link.request(wanted_);
    }
  }

  void publish(const PreviewMessage& message) { send_(latest_[message.type] = message); }

  boost::asio::io_context& context_;
  Send send_;
  std::map<std::string, std::string> machines_;
  WorkRequest wanted_;
  bool is_view_new_ = false;
  std::map<std::string, PreviewMessage> latest_;
  Worker workers_[2] = {{*this, WorkerRole::kPicture}, {*this, WorkerRole::kCost}};
};

Previewer::Previewer(boost::asio::io_context& context, PreviewSettings settings, Send send)
    : state_(std::make_shared<State>(context, std::move(settings), std::move(send))) {}

Previewer::~Previewer() = default;

void Previewer::set_source(PreviewSource source) { state_->set_source(std::move(source)); }
void Previewer::receive(std::string_view json) { state_->receive(json); }
std::vector<PreviewMessage> Previewer::latest() const { return state_->latest(); }

}  // namespace traxlab::studio
