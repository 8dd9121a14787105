// A worker's compiled programs. They are built on another thread, so that a build goes on through
// edits that do not change its code.
#pragma once

#include <atomic>
#include <future>
#include <map>
#include <string>

#include "app/studio/preview/inbox.hpp"
#include "app/workload/run_options.hpp"

namespace traxlab::studio {

class Programs {
 public:
  ~Programs() { cancel(); }

  /// Null unless it has been built.
  const toolchain::CompiledProgram* find(const app::ProgramOptions& program);
  /// Unless it is built or under way. This ends the build of any other.
  void start(const app::ProgramOptions& program);
  /// Null if a newer request comes first. Throws InputError if it does not build.
  const toolchain::CompiledProgram* wait(const app::ProgramOptions& program, Inbox& inbox);

 private:
  void cancel();
  bool has_ended(std::chrono::milliseconds within) const;

  std::map<std::string, toolchain::CompiledProgram> built_;
  std::string building_;
  std::atomic<bool> interrupt_ = false;
  std::future<toolchain::CompiledProgram> build_;
};

/// Below that of the first picture after an edit. Each is added to the niceness.
enum class Priority : std::uint8_t { kCost = 3, kRefining = 6 };

/// For this thread and all that it starts. It cannot be raised again.
void lower_priority(Priority priority);

}  // namespace traxlab::studio
