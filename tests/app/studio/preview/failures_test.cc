// Stale work, bad input, and kernels and workers that crash or never end.
#include <fmt/core.h>

#include <unistd.h>

#include <csignal>
#include <fstream>
#include <sstream>

#include "support/process.hpp"
#include "tests/app/studio/preview/viewer.hpp"

namespace traxlab::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

/// It ends at once if `goal` is below 2, and otherwise never.
std::string looping(double goal) {
  return fmt::format(R"(
  loop:
    goal: {:.2f}
    code: "float x = 0.0; while (x < goal) x = 0.5 * x + 1.0; return 0.5 * x;"
  screen: {{type: screen, source: {{type: processor, shader: $loop}}, size: [8, 8]}}
)",
                     goal);
}

/// A process's state and its parent; or nothing, if it is gone.
std::pair<char, pid_t> status_of(pid_t process) {
  std::string line;
  std::getline(std::ifstream(fmt::format("/proc/{}/stat", process)), line);
  std::pair<char, pid_t> status = {'X', 0};
  std::istringstream(line.substr(line.rfind(')') + 1)) >> status.first >> status.second;
  return status;
}

bool is_alive(pid_t process) {
  const char state = status_of(process).first;
  return state != 'X' && state != 'Z';
}

/// One whose command line has that text; or 0.
pid_t child_of(pid_t parent, const std::string& text) {
  for (const fs::directory_entry& entry : fs::directory_iterator("/proc")) {
    const pid_t process = std::atoi(entry.path().filename().c_str());  // NOLINT(cert-err34-c)
    if (parent == 0 || process == 0 || status_of(process).second != parent) continue;
    std::string line;
    std::getline(std::ifstream(entry.path() / "cmdline"), line);
    if (line.find(text) != std::string::npos && line.find("clang") == std::string::npos) {
      return process;
    }
  }
  return 0;
}

struct Spinning {
  pid_t worker = 0;
  pid_t kernel = 0;
};

Spinning spin(Viewer& viewer, pid_t server = getpid()) {
  Spinning found;
  viewer.run_until([&] {
    found.worker = child_of(server, "picture");
    return (found.kernel = child_of(found.worker, "compiled-programs")) != 0;
  });
  return found;
}

void expect_to_recover(Viewer& viewer) {
  viewer.edit(looping(0.5));
  EXPECT_EQ(viewer.final_picture().rgb.front(), 188);
}

TEST(PreviewFailure, AnEndlessKernelIsStopped) {
  Viewer viewer(1.5);
  viewer.view({{"simulate", true}});
  viewer.edit(looping(3));
  const Spinning spinning = spin(viewer);
  const auto has_stopped = [&](const char* what) {
    return std::ranges::any_of(viewer.messages, [&](const Viewer::Message& message) {
      return message.fields.value("message", "").starts_with(what);
    });
  };
  viewer.run_until([&] {
    return has_stopped("The kernel was stopped") && has_stopped("The simulation was stopped");
  });
  EXPECT_FALSE(is_alive(spinning.kernel));
  expect_to_recover(viewer);
}

TEST(PreviewFailure, OnlyTheNewestRequestIsFinished) {
  Viewer viewer(1e6);  // so only the edits can end the loop
  viewer.view({{"simulate", true}});
  viewer.edit(looping(3));
  const Spinning spinning = spin(viewer);
  for (int goal = 4; goal < 50; ++goal) viewer.edit(looping(goal));
  viewer.edit(looping(0.5));
  const auto count = [&](const char* type) {
    return std::ranges::count(viewer.messages, type, [](const Viewer::Message& message) {
      return message.fields.value("type", "");
    });
  };
  viewer.run_until([&] { return count("preview.picture") > 0 && count("preview.cost") > 0; });
  EXPECT_FALSE(is_alive(spinning.kernel));
  EXPECT_TRUE(is_alive(spinning.worker));
  for (const Viewer::Message& message : viewer.messages) {
    EXPECT_THAT(message.fields.value("revision", 1), testing::AnyOf(1, 48));
    EXPECT_NE(message.fields.value("state", ""), "error");
  }
}

TEST(PreviewFailure, ACrashOfAKernelOrAWorkerIsReported) {
  Viewer viewer;
  viewer.edit(looping(3));
  ASSERT_EQ(kill(spin(viewer).kernel, SIGKILL), 0);
  EXPECT_THAT(viewer.error("picture"),
              HasSubstr("The kernel crashed: the thread ended with signal 9"));

  viewer.previewer->receive(R"({"type": "preview.retry"})");
  const Spinning again = spin(viewer);
  ASSERT_EQ(kill(again.worker, SIGKILL), 0);
  EXPECT_THAT(viewer.error("picture"), HasSubstr("worker ended with signal 9"));
  viewer.run_until([&] { return !is_alive(again.kernel); });
  expect_to_recover(viewer);
}

TEST(PreviewFailure, AStuckWorkerIsReplaced) {
  Viewer viewer(1.5);
  viewer.edit(looping(3));
  const pid_t worker = spin(viewer).worker;
  ASSERT_EQ(kill(worker, SIGSTOP), 0);
  expect_to_recover(viewer);
  EXPECT_FALSE(is_alive(worker));
}

TEST(PreviewFailure, WorkersEndWithTheServer) {
  Viewer viewer;
  viewer.edit(looping(3));
  const Spinning spinning = spin(viewer);
  viewer.previewer.reset();
  EXPECT_FALSE(is_alive(spinning.worker));
  viewer.run_until([&] { return !is_alive(spinning.kernel); });

  Process server(fork());
  if (server.id() == 0) {
    Viewer doomed(1e6);
    doomed.edit(looping(3));
    fs::remove(doomed.folder.path());
    doomed.run_until([] { return false; });
  }
  const Spinning orphans = spin(viewer, server.id());
  ASSERT_EQ(kill(server.id(), SIGKILL), 0);
  viewer.run_until([&] { return !is_alive(orphans.worker) && !is_alive(orphans.kernel); });
}

TEST(PreviewFailure, ErrorsAndEmptyGraphsAreExplained) {
  Viewer viewer;
  viewer.edit("\n  a: {type: noyse}");
  EXPECT_THAT(viewer.error("picture"), HasSubstr("scene.yaml:3:"));
  viewer.edit(" {}");
  EXPECT_THAT(viewer.await({{"state", "empty"}}).fields.dump(), HasSubstr("Add a node"));
}

TEST(PreviewFailure, FilesOutsideTheFoldersAreNotRead) {
  const ScratchFolder outside;
  const fs::path model = outside.write("a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
  Viewer viewer;
  viewer.view({{"simulate", true}});
  fs::create_symlink(model, viewer.folder / "link.obj");
  viewer.edit("\n  a: {type: object, model: link.obj}\n  eye: {type: camera}");
  viewer.run_until([&] {
    return std::ranges::count(viewer.messages, "error", [](const Viewer::Message& message) {
             return message.fields.value("state", "");
           }) == 2;
  });
  for (const studio::PreviewMessage& message : viewer.previewer->latest()) {
    if (message.type == "preview.view") continue;
    EXPECT_THAT(*message.bytes, HasSubstr("outside the scene's folder"));
  }
}

TEST(PreviewFailure, BadViewsAreRefused) {
  Viewer viewer;
  const auto viewing = [&](const char* name, const nlohmann::json& value) {
    return [&viewer, name, value] { viewer.view({{name, value}}); };
  };
  EXPECT_THAT(viewing("machine", "../mine.yaml"), RefusesWith("there is no machine"));
  EXPECT_THAT(viewing("time", -1), RefusesWith("'time' must be from 0"));
  EXPECT_THAT(viewing("show", 3), RefusesWith("'show' has the wrong type"));
  EXPECT_THAT([&] { viewer.previewer->receive("[1"); }, RefusesWith("expected preview.view"));
}

}  // namespace
}  // namespace traxlab::test
