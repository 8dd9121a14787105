// Starts other programs. No shell is involved, so an argument is always just text.
#pragma once

#include <sys/types.h>

#include <atomic>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace traxlab {

/// Owns an open file descriptor, which child processes do not inherit unless they are given it.
class FileDescriptor {
 public:
  /// Takes the result of the system call `call`, and throws std::system_error if it failed.
  FileDescriptor(int number, const char* call);
  FileDescriptor(FileDescriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  ~FileDescriptor();

  /// A nameless file in memory.
  static FileDescriptor memory_file(std::string_view bytes = {});
  /// The reading end, then the writing end.
  static std::pair<FileDescriptor, FileDescriptor> pipe();

  int number() const { return number_; }
  /// All that a file holds, whatever its position.
  std::string contents() const;

 private:
  int number_;
};

struct ExitStatus {
  int code = 0;    ///< what the program returned, if it did
  int signal = 0;  ///< what killed it, if anything did

  bool ok() const { return code == 0 && signal == 0; }
  /// "exit status 3" or "signal 11 (Segmentation fault)"
  std::string describe() const;
};

struct Command {
  /// The program, which is looked for in PATH unless it has a slash, and then its arguments.
  std::vector<std::string> arguments;
  /// Changes to this process's environment. A name with no value is removed.
  std::map<std::string, std::optional<std::string>> environment = {};
  /// Where it starts; by default, where this process is.
  std::filesystem::path directory = {};
  /// Once it is true, `run_process` kills the program.
  const std::atomic<bool>* interrupt = nullptr;
};

/// A running program. It is killed if it is still running when this goes.
class Process {
 public:
  /// The child's descriptors 0, 1, 2... are `descriptors`; past those it inherits ours. Throws
  /// InputError if the program cannot be started.
  explicit Process(const Command& command, const std::vector<int>& descriptors = {});
  /// Takes charge of a child that has been forked.
  explicit Process(pid_t id) : id_(id) {}
  Process(Process&& other) noexcept : id_(other.id_), status_(other.status_) {
    other.status_ = ExitStatus{};
  }
  ~Process();

  pid_t id() const { return id_; }
  ExitStatus wait();

 private:
  pid_t id_ = 0;
  std::optional<ExitStatus> status_;
};

struct ProcessResult {
  ExitStatus status;
  std::string output;  ///< its standard output
  std::string errors;  ///< its standard error
};

/// Runs the program to its end, with `input` as its standard input.
ProcessResult run_process(const Command& command, std::string_view input = {});

/// Every executable file of that name in PATH, in order.
std::vector<std::filesystem::path> find_executables(std::string_view name);

}  // namespace traxlab
