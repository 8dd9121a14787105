#include "app/studio/preview/worker.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <nlohmann/json.hpp>

#include "app/studio/preview/jobs.hpp"
#include "support/confinement.hpp"
#include "support/recent_work.hpp"

namespace traxlab::studio {
namespace {

/// A simulation waits until the user has paused for this long.
constexpr double kPauseSeconds = 0.15;
constexpr std::size_t kMostKeptBytes = std::size_t{1} << 29;

class Worker {
 public:
  explicit Worker(WorkerRole role) : role_(role) {}

  [[noreturn]] void serve() {
    for (;;) {
      state_.inbox.take();
      // The server shows what is here if this process dies.
      static_cast<void>(ftruncate(STDERR_FILENO, 0) == 0);
      try {
        answer(state_.inbox.current());
      } catch (const std::bad_alloc&) {
        say("error", "This computer has too little memory for that scene, picture or machine.");
      } catch (const std::exception& error) {
        say("error", error.what());
      }
    }
  }

 private:
  void say(std::string_view stage, std::string_view text = {}) const {
    state_.inbox.send(status_message(role_, stage, text));
  }

  void answer(const WorkRequest& request) {
    const bool is_cost = role_ == WorkerRole::kCost;
    if (is_cost && (!request.view.simulate || request.view.playing)) return say("off");
    say("running");
    if (is_cost && state_.inbox.has_newer(kPauseSeconds)) return;
    if (!loader_) confine(request.settings);
    if (!loader_ || request.generation != generation_) {
      loader_.emplace(request.settings.mdl_paths);
      keep_recent_work(kMostKeptBytes);
      generation_ = request.generation;
    }
    const Subject subject(request, *loader_);
    if (subject.is_empty()) return say("empty", "Add a node to see it here.");
    is_cost ? simulate_cost(subject, state_) : draw_pictures(subject, state_);
  }

  void confine(const PreviewSettings& settings) const {
    std::vector<std::filesystem::path> folders = toolchain::folders_read(
        role_ == WorkerRole::kCost ? toolchain::Target::kChip : toolchain::Target::kNative);
    std::ranges::copy(settings.readable_folders, std::back_inserter(folders));
    confine_reading(folders);
  }

  WorkerRole role_;
  WorkerState state_;
  std::optional<mdl::Loader> loader_;
  std::uint64_t generation_ = 0;
};

}  // namespace

app::Exit worker_command(const app::Arguments& arguments) {
  struct stat input {};
  const bool has_server = fstat(STDIN_FILENO, &input) == 0 && S_ISSOCK(input.st_mode);
  for (const WorkerRole role : {WorkerRole::kPicture, WorkerRole::kCost}) {
    if (!has_server || arguments != app::Arguments{name_of(role)}) continue;
    // In a group of its own it is killed with all that it starts, and Ctrl-C is left to the server.
    setpgid(0, 0);
    if (role == WorkerRole::kCost) lower_priority(Priority::kCost);
    Worker(role).serve();
  }
  throw InputError("only `traxlab studio` can start this");
}

}  // namespace traxlab::studio
