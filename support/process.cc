#include "support/process.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cassert>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <sstream>
#include <system_error>
#include <thread>

#include "support/error.hpp"

namespace traxlab {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void fail(const char* call) {
  throw std::system_error(errno, std::generic_category(), call);
}

std::vector<std::string> environment_of(const Command& command) {
  std::vector<std::string> entries;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string name(*entry, std::strcspn(*entry, "="));
    if (!command.environment.contains(name)) entries.emplace_back(*entry);
  }
  for (const auto& [name, value] : command.environment) {
    if (value) entries.push_back(name + "=" + *value);
  }
  return entries;
}

std::vector<char*> null_terminated(std::vector<std::string>& strings) {
  std::vector<char*> pointers;
  pointers.reserve(strings.size() + 1);
  for (std::string& text : strings) pointers.push_back(text.data());
  pointers.push_back(nullptr);
  return pointers;
}

/// Returns when the child has ended or has been killed. It is still to be waited for.
void kill_on_interrupt(pid_t child, const std::atomic<bool>& interrupt) {
  while (!interrupt) {
    siginfo_t ended{};
    if (waitid(P_PID, child, &ended, WEXITED | WNOHANG | WNOWAIT) < 0) fail("waitid");
    if (ended.si_pid != 0) return;
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
  }
  kill(child, SIGKILL);
}

}  // namespace

FileDescriptor::FileDescriptor(int number, const char* call) : number_(number) {
  if (number < 0) fail(call);
}

FileDescriptor::~FileDescriptor() {
  if (number_ >= 0) close(number_);
}

FileDescriptor FileDescriptor::memory_file(std::string_view bytes) {
  FileDescriptor file(memfd_create("traxlab", MFD_CLOEXEC), "memfd_create");
  for (std::size_t done = 0; done < bytes.size();) {
    const ssize_t count = pwrite(file.number(), &bytes[done], bytes.size() - done, done);
    if (count < 0) fail("pwrite");
    done += count;
  }
  return file;
}

std::pair<FileDescriptor, FileDescriptor> FileDescriptor::pipe() {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) fail("pipe2");
  return {FileDescriptor(ends[0], "pipe2"), FileDescriptor(ends[1], "pipe2")};
}

std::string FileDescriptor::contents() const {
  std::string bytes;
  std::array<char, 1 << 16> block;
  while (const ssize_t count = pread(number_, block.data(), block.size(), bytes.size())) {
    if (count < 0) fail("pread");
    bytes.append(block.data(), count);
  }
  return bytes;
}

std::string ExitStatus::describe() const {
  return signal != 0 ? fmt::format("signal {} ({})", signal, strsignal(signal))
                     : fmt::format("exit status {}", code);
}

Process::Process(const Command& command, const std::vector<int>& descriptors) {
  assert(!command.arguments.empty());
  // Copies with high numbers, so that placing one descriptor cannot overwrite the next.
  const int count = static_cast<int>(descriptors.size());
  std::vector<FileDescriptor> copies;
  copies.reserve(count);
  for (const int number : descriptors) {
    copies.emplace_back(fcntl(number, F_DUPFD_CLOEXEC, count), "fcntl");
  }
  std::vector<std::string> arguments = command.arguments;
  std::vector<std::string> environment = environment_of(command);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  for (int i = 0; i < count; ++i) posix_spawn_file_actions_adddup2(&actions, copies[i].number(), i);
  if (!command.directory.empty()) {
    posix_spawn_file_actions_addchdir_np(&actions, command.directory.c_str());
  }
  const int error =
      posix_spawnp(&id_, arguments[0].c_str(), &actions, nullptr, null_terminated(arguments).data(),
                   null_terminated(environment).data());
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) throw InputError(arguments[0], fmt::format("cannot run: {}", strerror(error)));
}

Process::~Process() {
  if (status_) return;
  kill(id_, SIGKILL);
  TEMP_FAILURE_RETRY(waitpid(id_, nullptr, 0));
}

ExitStatus Process::wait() {
  if (!status_) {
    int status = 0;
    if (TEMP_FAILURE_RETRY(waitpid(id_, &status, 0)) < 0) fail("waitpid");
    status_ = WIFSIGNALED(status) ? ExitStatus{.signal = WTERMSIG(status)}
                                  : ExitStatus{.code = WEXITSTATUS(status)};
  }
  return *status_;
}

ProcessResult run_process(const Command& command, std::string_view input) {
  // Files never fill up as pipes do, so there is nothing to do but wait.
  const FileDescriptor in = FileDescriptor::memory_file(input);
  const FileDescriptor out = FileDescriptor::memory_file();
  const FileDescriptor errors = FileDescriptor::memory_file();
  Process process(command, {in.number(), out.number(), errors.number()});
  if (command.interrupt != nullptr) kill_on_interrupt(process.id(), *command.interrupt);
  const ExitStatus status = process.wait();
  return {status, out.contents(), errors.contents()};
}

std::vector<fs::path> find_executables(std::string_view name) {
  const char* path = std::getenv("PATH");
  std::istringstream folders(path != nullptr ? path : "/bin:/usr/bin");
  std::vector<fs::path> found;
  for (std::string folder; std::getline(folders, folder, ':');) {
    const fs::path file = fs::path(folder) / name;
    if (access(file.c_str(), X_OK) == 0 && !fs::is_directory(file)) found.push_back(file);
  }
  return found;
}

}  // namespace traxlab
