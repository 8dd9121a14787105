#include "app/studio/preview/programs.hpp"

#include <fmt/format.h>
#include <sys/resource.h>

#include "app/workload/workload.hpp"
#include "support/hash.hpp"

namespace traxlab::studio {
namespace {

using namespace std::chrono_literals;

std::string key_of(const app::ProgramOptions& program) {
  const toolchain::CompileOptions& compile = program.compile;
  return fmt::format("{} {} {} {}", fmt::join(program.names, " "), fmt::join(compile.defines, " "),
                     compile.is_draft, content_hash(compile.generated));
}

}  // namespace

bool Programs::has_ended(std::chrono::milliseconds within) const {
  return build_.valid() && build_.wait_for(within) == std::future_status::ready;
}

const toolchain::CompiledProgram* Programs::find(const app::ProgramOptions& program) {
  constexpr std::size_t kMostKept = 256;
  const std::string key = key_of(program);
  if (key == building_ && has_ended(0ms)) {
    if (built_.size() == kMostKept) built_.clear();
    building_.clear();
    toolchain::CompiledProgram compiled = build_.get();
    built_[key] = std::move(compiled);
  }
  const auto found = built_.find(key);
  std::error_code unreadable;  // the cache may have been emptied
  const bool is_there =
      found != built_.end() && std::filesystem::exists(found->second.executable, unreadable);
  return is_there ? &found->second : nullptr;
}

void Programs::cancel() {
  interrupt_ = true;
  if (build_.valid()) build_.wait();
  interrupt_ = false;
}

void Programs::start(const app::ProgramOptions& program) {
  if (find(program) != nullptr || key_of(program) == building_) return;
  cancel();
  building_ = key_of(program);
  app::ProgramOptions own = program;
  own.compile.interrupt = &interrupt_;
  build_ = std::async(std::launch::async, [own = std::move(own)] {
    const bool is_for_host = own.compile.target == toolchain::Target::kNative;
    if (is_for_host && !own.compile.is_draft) lower_priority(Priority::kRefining);
    return app::build_program(own);
  });
}

const toolchain::CompiledProgram* Programs::wait(const app::ProgramOptions& program, Inbox& inbox) {
  while (!inbox.has_newer()) {
    start(program);
    if (const toolchain::CompiledProgram* compiled = find(program)) return compiled;
    while (build_.valid() && !has_ended(2ms) && !inbox.has_newer()) {
    }
  }
  return find(program);
}

void lower_priority(Priority priority) {
  // On Linux, each thread has its own.
  setpriority(PRIO_PROCESS, 0, getpriority(PRIO_PROCESS, 0) + static_cast<int>(priority));
}

}  // namespace traxlab::studio
