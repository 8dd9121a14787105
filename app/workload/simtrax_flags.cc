#include "app/workload/simtrax_flags.hpp"

#include <fmt/format.h>

#include <map>
#include <memory>
#include <sstream>

#include "support/error.hpp"
#include "support/text.hpp"

namespace traxlab::app {
namespace {

enum class Kind : std::uint8_t {
  kOption,   ///< `meaning` is our option, then its value if the flag has none
  kKeys,     ///< `meaning` is assignments to machine keys, N standing for the flag's value
  kThreads,  ///< these three kinds act together with the other flags of their kind
  kImage,
  kDump,
  kRefused,  ///< `meaning` says what to do instead
};
using enum Kind;

struct Flag {
  std::string_view name;
  std::string_view values;
  Kind kind;
  std::string_view meaning;
  std::string_view harmless = {};  ///< the one value of a refused flag that is how we work anyway
};

constexpr std::string_view kDropIt = "SimTRaX ignores it too; leave it out";
constexpr std::string_view kUseGdb = "use `--gdb`, and debug the program in GDB";
constexpr std::string_view kUseDisassemble = "use `traxlab disassemble PROGRAM`";

// clang-format off
constexpr Flag kFlags[] = {
    {"--config-file", "FILE", kOption, "--config"},
    {"--num-thread-procs", "N", kThreads, "tm.threads = N x threads per processor"},
    {"--threads-per-proc", "N", kThreads, "tm.threads_per_processor = N, with as many processors"},
    {"--num-TMs", "N", kKeys, "tms_per_l2=N"},
    {"--num-cores", "N", kKeys, "tms_per_l2=N"},
    {"--num-l2s", "N", kKeys, "l2s=N"},
    {"--num-icaches", "N", kKeys, "tm.icache.count=N"},
    {"--num-icache-banks", "N", kKeys, "tm.icache.banks=N"},
    {"--num-globals", "N", kKeys, "global_registers.count=N"},
    {"--l1-off", "", kKeys, "tm.l1.enabled=false"},
    {"--l2-off", "", kKeys, "l2.enabled=false"},
    {"--l1-read-copy", "", kKeys, "tm.l1.broadcast=true"},
    {"--disable-usimm", "", kKeys, "dram.model=fixed"},
    {"--ignore-dcache-area", "", kKeys, "cost.l1.area_mm2=0 cost.l2.area_mm2=0"},
    {"--simulation-threads", "N", kOption, "--jobs"},
    {"--serial-execution", "", kOption, "--jobs 1"},
    {"--stop-cycle", "N", kOption, "--max-cycles"},
    {"--output-prefix", "NAME", kImage, "--image NAME.ppm"},
    {"--use-png-ext", "", kImage, "makes that NAME.png"},
    {"--no-png", "", kOption, "--no-image"},
    {"--no-cpi", "", kOption, "--quiet"},
    {"--write-mem-file", "", kDump, "--write-memory memory.mem"},
    {"--load-mem-file", "", kDump, "--load-memory memory.mem"},
    {"--mem-file", "FILE", kDump, "another name for memory.mem"},

    {"--load-assembly", "FILE", kRefused, "give the program's .cc files; traxlab compiles them"},
    {"--num-regs", "N", kRefused, "a thread has RISC-V's 32 integer and 32 float registers; leave it out", "128"},
    {"--simd-width", "N", kRefused, "every thread has its own program counter; leave it out", "1"},
    {"--scheduling", "NAME", kRefused, "a processor's threads take turns whenever they are ready; leave it out", "simple"},
    {"--cache-snoop", "", kRefused, "L1s never serve each other; try a larger `tm.l1.size`"},
    {"--wait-usimm", "", kRefused, "a run ends with its last thread; leave it out"},
    {"--usimm-config", "FILE", kRefused, "set the `dram.*` keys, whose defaults are gddr5_8ch.cfg's"},
    {"--vi-file", "FILE", kRefused, "set the `dram.power.*` keys"},
    {"--dcacheparams", "FILE", kRefused, "every cache shape has a price; to change it, set `cost.l1.*` and `cost.l2.*`"},
    {"--icacheparams", "FILE", kRefused, "every cache shape has a price; to change it, set `cost.icache.*`"},
    {"--print-instructions", "", kRefused, kUseDisassemble},
    {"--print-symbols", "", kRefused, kUseDisassemble},
    {"--debug", "", kRefused, kUseGdb},
    {"--issue-verbosity", "N", kRefused, "the summary and `--json` count every stall by its cause", "0"},
    {"--atominc-report", "N", kRefused, "a terminal shows a progress bar; leave it out", "0"},
    {"--proc-register-trace", "N", kRefused, kUseGdb},
    {"--with-per-cycle", "", kRefused, "use `--warm-up` and `--max-cycles` to measure any span of cycles"},
    {"--write-dot", "DEPTH", kRefused, "read the BVH's nodes from the file of `--write-memory`", "0"},
    {"--incremental-output", "N", kRefused, "Ctrl-C or `--max-cycles` leaves the picture so far"},
    {"--custom-mem-loader", "N", kRefused, "pass arrays with `--data`, or all of memory with `--load-memory`", "0"},
    {"--usegrid", "N", kRefused, "scenes come with a BVH; pass a grid of your own with `--data`"},
    {"--pack-stream-boundaries", "", kRefused, "there are no stream instructions; `--subtree-size` gives treelets"},
    {"--num-frames", "N", kRefused, "use `--warm-up-frames` to run the program more than once", "1"},
    {"--first-keyframe", "FILE", kRefused, kDropIt},
    {"--rebuild-every", "N", kRefused, kDropIt},
    {"--tile-width", "N", kRefused, kDropIt},
    {"--tile-height", "N", kRefused, kDropIt},
};
// clang-format on

std::vector<std::string> words_of(std::string_view text) {
  std::istringstream stream{std::string(text)};
  return {std::istream_iterator<std::string>(stream), {}};
}

/// Our option that the flag acts through.
std::string target_of(const Flag& flag) {
  if (flag.kind == kOption) return words_of(flag.meaning).front();
  if (flag.kind == kImage) return "--image";
  return flag.kind == kDump ? "--write-memory" : "--set";
}

/// Turns the flags of one command line into our options, whatever their order.
class Translator : public std::enable_shared_from_this<Translator> {
 public:
  Translator(const CommandLine& line, MachineOptions& machine) : line_(line), machine_(machine) {}

  void take(const Flag& flag, const std::string& value) {
    given_[flag.name] = value;
    switch (flag.kind) {
      case kOption:
        return use(target_of(flag), value.empty() ? words_of(flag.meaning).back() : value);
      case kKeys:
        return set_keys(flag, value);
      case kThreads:
        return set_threads(flag, value);
      case kImage:
        return name_image();
      case kDump:
        return name_dump();
      case kRefused:
        if (flag.harmless.empty() || value != flag.harmless) {
          throw InputError(
              fmt::format("traxlab does not have this flag of SimTRaX: {}", flag.meaning));
        }
    }
  }

 private:
  void use(std::string_view option, const std::string& value) { line_.find(option)->action(value); }

  std::string value_or(std::string_view flag, const std::string& otherwise) const {
    const auto found = given_.find(flag);
    return found == given_.end() ? otherwise : found->second;
  }

  void set_keys(const Flag& flag, const std::string& value) {
    for (std::string assignment : words_of(flag.meaning)) {
      if (assignment.ends_with("=N")) assignment.replace(assignment.size() - 1, 1, value);
      machine_.changes.emplace_back([assignment, &flag](sim::MachineDraft& draft) {
        draft.assign(assignment, std::string(flag.name));
      });
    }
  }

  void set_threads(const Flag& flag, const std::string& value) {
    parse_whole(value, 1, sim::TmConfig::kMaxThreads);
    machine_.changes.emplace_back([self = shared_from_this(), &flag](sim::MachineDraft& draft) {
      const sim::TmConfig& tm = draft.unchecked().tm;
      const auto count = [&](std::string_view name, std::uint32_t otherwise) {
        return parse_whole(self->value_or(name, std::to_string(otherwise)), 0,
                           sim::TmConfig::kMaxThreads);
      };
      const auto each = count("--threads-per-proc", tm.threads_per_processor);
      const auto processors = count("--num-thread-procs", tm.threads / tm.threads_per_processor);
      draft.set("tm.threads_per_processor", std::to_string(each), std::string(flag.name));
      draft.set("tm.threads", std::to_string(processors * each), std::string(flag.name));
    });
  }

  void name_image() {
    const std::string prefix = value_or("--output-prefix", "out");
    const std::string extension = given_.contains("--use-png-ext") ? ".png" : ".ppm";
    use("--image", prefix.ends_with(extension) ? prefix : prefix + extension);
  }

  void name_dump() {
    const std::string file = value_or("--mem-file", "memory.mem");
    if (given_.contains("--write-mem-file")) use("--write-memory", file);
    if (given_.contains("--load-mem-file")) use("--load-memory", file);
  }

  const CommandLine& line_;
  MachineOptions& machine_;
  std::map<std::string_view, std::string> given_;
};

/// In words for --help and the manual.
std::string equivalent(const Flag& flag) {
  if (flag.kind == kKeys)
    return fmt::format("--set {}", fmt::join(words_of(flag.meaning), " --set "));
  const std::string_view values = flag.kind == kOption ? flag.values : "";
  return std::string(trim(fmt::format("{} {}", flag.meaning, values)));
}

}  // namespace

void add_simtrax_flags(CommandLine& line, MachineOptions& machine) {
  const auto translator = std::make_shared<Translator>(line, machine);
  std::vector<Option> options;
  for (const Flag& flag : kFlags) {
    if (line.find(flag.name) != nullptr || line.find(target_of(flag)) == nullptr) continue;
    options.push_back(
        {std::string(flag.name), std::string(flag.values),
         flag.kind == kRefused ? "" : equivalent(flag),
         [translator, &flag](const std::string& value) { translator->take(flag, value); }});
  }
  line.add("SimTRaX's spellings", std::move(options));
}

std::string simtrax_flags_markdown() {
  std::string spellings = "| SimTRaX | Means |\n|---|---|\n";
  std::string refusals = "| Refused | Instead |\n|---|---|\n";
  for (const Flag& flag : kFlags) {
    const std::string name(trim(fmt::format("{} {}", flag.name, flag.values)));
    if (flag.kind == kRefused) {
      const std::string unless =
          flag.harmless.empty() ? "" : fmt::format(", unless {}", flag.harmless);
      refusals += fmt::format("| `{}`{} | {} |\n", name, unless, flag.meaning);
    } else {
      const std::string meaning = equivalent(flag);
      spellings += fmt::format("| `{0}` | {2}{1}{2} |\n", name, meaning,
                               meaning.starts_with("--") ? "`" : "");
    }
  }
  return spellings + "\n" + refusals;
}

}  // namespace traxlab::app
