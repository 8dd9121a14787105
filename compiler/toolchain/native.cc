#include "compiler/toolchain/native.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstring>
#include <list>
#include <span>
#include <sstream>
#include <system_error>

#include "isa/target/native_protocol.hpp"
#include "support/error.hpp"
#include "support/process.hpp"
#include "support/worker_pool.hpp"

namespace traxlab::toolchain {
namespace {

namespace fs = std::filesystem;
namespace native = isa::native;

static_assert(NativeOptions::kMaxJobs == native::kMaxThreads);

/// How soon a deadlock or an interrupt is seen.
constexpr int kPollMilliseconds = 10;
/// A longer printed line is broken, as on the chip.
constexpr std::size_t kLongestLine = 1 << 16;

void check(bool succeeded, const char* call) {
  if (!succeeded) throw std::system_error(errno, std::generic_category(), call);
}

}  // namespace

/// Zeroed memory that workers can map. It takes no room until it is touched.
class SharedMemory {
 public:
  explicit SharedMemory(std::size_t size_bytes) : mapped_bytes_(size_bytes + 1) {
    check(ftruncate(file_.number(), size_bytes) == 0, "ftruncate");
    data_ = mmap(nullptr, mapped_bytes_, PROT_READ | PROT_WRITE, MAP_SHARED, file_.number(), 0);
    check(data_ != MAP_FAILED, "mmap");
  }
  SharedMemory(const SharedMemory&) = delete;
  ~SharedMemory() { munmap(data_, mapped_bytes_); }

  int descriptor() const { return file_.number(); }
  template <class T>
  T* as() const {
    return static_cast<T*>(data_);
  }

 private:
  FileDescriptor file_ = FileDescriptor::memory_file();
  std::size_t mapped_bytes_;  ///< never 0, which mmap refuses
  void* data_ = nullptr;
};

namespace {

void initialize(native::SharedState& state, unsigned threads, unsigned registers) {
  state.parent_process = getpid();
  state.thread_count = threads;
  state.register_count = registers;
  pthread_mutexattr_t for_mutex;
  pthread_mutexattr_init(&for_mutex);
  pthread_mutexattr_setpshared(&for_mutex, PTHREAD_PROCESS_SHARED);
  pthread_mutex_init(&state.mutex, &for_mutex);
  pthread_condattr_t for_condition;
  pthread_condattr_init(&for_condition);
  pthread_condattr_setpshared(&for_condition, PTHREAD_PROCESS_SHARED);
  pthread_cond_init(&state.register_became_zero, &for_condition);
}

/// The sanitizer's last word, such as "AddressSanitizer: stack-buffer-overflow".
std::string summary_of(const std::string& report) {
  std::istringstream words(report.substr(std::min(report.rfind("SUMMARY: "), report.size())));
  std::string label;
  std::string tool;
  std::string finding;
  return words >> label >> tool >> finding ? tool + " " + finding : "";
}

class Run {
 public:
  Run(const fs::path& executable, const NativeMemory& memory, const NativeOptions& options);

  /// Returns when the workers have all ended, or must be ended.
  NativeResult watch();

 private:
  struct Worker {
    unsigned thread = 0;
    FileDescriptor printed;
    FileDescriptor report;
    Process process;
    std::string line = {};  ///< not yet complete
  };

  native::SharedState& state() const { return *state_.as<native::SharedState>(); }
  void start_worker(unsigned thread, const NativeMemory& memory);
  void serve_workers(NativeResult& result);
  bool pass_on_text(Worker& worker);
  void reap(Worker& worker, NativeResult& result);
  std::optional<NativeFault> find_deadlock() const;
  NativeFault fault_of(unsigned thread, std::string cause) const;

  const fs::path& executable_;
  const NativeOptions& options_;
  SharedMemory state_{sizeof(native::SharedState)};
  FileDescriptor counters_ = FileDescriptor::memory_file();
  std::list<Worker> running_;
};

Run::Run(const fs::path& executable, const NativeMemory& memory, const NativeOptions& options)
    : executable_(executable), options_(options) {
  initialize(
      state(),
      options.jobs != 0 ? options.jobs : std::min<unsigned>(available_cores(), native::kMaxThreads),
      options.global_registers);
  check(fcntl(counters_.number(), F_SETFL, O_APPEND) == 0, "fcntl");
  for (unsigned thread = 0; thread < state().thread_count; ++thread) start_worker(thread, memory);
}

void Run::start_worker(unsigned thread, const NativeMemory& memory) {
  auto [reading, writing] = FileDescriptor::pipe();
  FileDescriptor report = FileDescriptor::memory_file();
  const FileDescriptor no_input = FileDescriptor::memory_file();
  std::vector<int> descriptors(native::kCounters + 1, no_input.number());
  descriptors[native::kPrintedText] = writing.number();
  descriptors[native::kSanitizerReport] = report.number();
  descriptors[native::kSharedState] = state_.descriptor();
  descriptors[native::kGlobalMemory] = memory.descriptor();
  descriptors[native::kCounters] = counters_.number();
  Process process({{fs::absolute(executable_), std::to_string(thread)}}, descriptors);
  running_.push_back({thread, std::move(reading), std::move(report), std::move(process)});
}

NativeResult Run::watch() {
  NativeResult result;
  result.threads = state().thread_count;
  while (!running_.empty() && !result.fault && !result.interrupted) {
    serve_workers(result);
    if (options_.interrupt != nullptr && *options_.interrupt) result.interrupted = true;
  }
  // What the others printed before the end may explain it.
  for (Worker& worker : running_) {
    kill(worker.process.id(), SIGKILL);
    while (pass_on_text(worker)) {
    }
  }
  std::istringstream records(counters_.contents());
  std::uint64_t amount = 0;
  for (std::string name; std::getline((records >> amount).ignore(), name, '\0');) {
    result.counters[name] += amount;
  }
  return result;
}

void Run::serve_workers(NativeResult& result) {
  std::vector<pollfd> pipes;
  for (const Worker& worker : running_) pipes.push_back({worker.printed.number(), POLLIN, 0});
  if (poll(pipes.data(), pipes.size(), kPollMilliseconds) == 0) result.fault = find_deadlock();
  auto worker = running_.begin();
  for (const pollfd& pipe : pipes) {
    // The pipe closes when the worker ends, however it does.
    const bool has_ended = pipe.revents != 0 && !pass_on_text(*worker);
    if (has_ended) reap(*worker, result);
    worker = has_ended ? running_.erase(worker) : std::next(worker);
  }
}

/// Returns false at the end of the text.
bool Run::pass_on_text(Worker& worker) {
  const auto end_line = [&] {
    if (options_.on_line) options_.on_line(worker.thread, worker.line);
    worker.line.clear();
  };
  std::array<char, 1 << 16> block;
  const ssize_t size =
      TEMP_FAILURE_RETRY(read(worker.printed.number(), block.data(), block.size()));
  check(size >= 0, "read");
  for (const char letter : std::span(block).first(size)) {
    if (letter != '\n') worker.line += letter;
    if (letter == '\n' || worker.line.size() == kLongestLine) end_line();
  }
  if (size == 0 && !worker.line.empty()) end_line();
  return size != 0;
}

void Run::reap(Worker& worker, NativeResult& result) {
  const ExitStatus status = worker.process.wait();
  // Ctrl-C reaches the workers too, perhaps before it reaches us.
  if (status.signal == SIGINT) result.interrupted = true;
  if (status.ok() || result.interrupted || result.fault) return;
  const std::string report = worker.report.contents();
  const auto& own_words = state().workers[worker.thread].fault;
  std::string cause(own_words, strnlen(own_words, sizeof own_words));
  if (cause.empty()) cause = summary_of(report);
  if (cause.empty()) cause = "the thread ended with " + status.describe();
  result.fault = fault_of(worker.thread, std::move(cause));
  result.fault->report = report;
}

std::optional<NativeFault> Run::find_deadlock() const {
  using Wait = native::Worker::Wait;
  // Whoever holds the mutex is not waiting, or has died and will be reaped.
  if (pthread_mutex_trylock(&state().mutex) != 0) return std::nullopt;
  const bool all_wait = std::ranges::all_of(running_, [&](const Worker& worker) {
    return state().workers[worker.thread].waiting != Wait::kNone;
  });
  pthread_mutex_unlock(&state().mutex);
  if (!all_wait) return std::nullopt;
  const unsigned thread = running_.front().thread;
  const native::Worker& first = state().workers[thread];
  return fault_of(thread, fmt::format("deadlock: every thread that is left ({} of {}) is waiting, "
                                      "this one at the {} in global register {}",
                                      running_.size(), state().thread_count,
                                      first.waiting == Wait::kBarrier ? "barrier" : "semaphore",
                                      first.waiting_register));
}

NativeFault Run::fault_of(unsigned thread, std::string cause) const {
  NativeFault fault = {std::move(cause), thread, {}, {}};
  const isa::DebugInfo debug_info(executable_);
  for (const std::uintptr_t address : state().workers[thread].calls) {
    if (address == 0) break;
    if (address > UINT32_MAX) continue;  // in a shared library
    for (isa::SourceFrame& frame : debug_info.frames_at(address)) {
      // The sanitizers' and the runtime's frames only say how the fault was reported.
      if (frame.file.empty() || frame.file.ends_with("/native_runtime.cc")) continue;
      fault.backtrace.push_back(std::move(frame));
    }
  }
  return fault;
}

}  // namespace

struct NativeMemory::Shared {
  explicit Shared(std::size_t count) : memory(4 * count), word_count(count) {}

  SharedMemory memory;
  std::size_t word_count;
};

NativeMemory::NativeMemory(const isa::MemoryImage& image)
    : shared_(std::make_unique<Shared>(image.words.size() + image.free_words)) {
  std::ranges::copy(image.words, words().begin());
}

NativeMemory::~NativeMemory() = default;

std::span<std::uint32_t> NativeMemory::words() const {
  return {shared_->memory.as<std::uint32_t>(), shared_->word_count};
}

int NativeMemory::descriptor() const { return shared_->memory.descriptor(); }

NativeResult run_native(const fs::path& executable, NativeMemory& memory,
                        const NativeOptions& options) {
  if (options.jobs > native::kMaxThreads || options.global_registers > native::kMaxRegisters) {
    throw InputError(fmt::format("--native takes at most {} jobs and {} global registers",
                                 native::kMaxThreads, native::kMaxRegisters));
  }
  return Run(executable, memory, options).watch();
}

NativeResult run_native(const fs::path& executable, isa::MemoryImage& image,
                        const NativeOptions& options) {
  NativeMemory memory(image);
  NativeResult result = run_native(executable, memory, options);
  std::copy_n(memory.words().begin(), image.words.size(), image.words.begin());
  return result;
}

}  // namespace traxlab::toolchain
