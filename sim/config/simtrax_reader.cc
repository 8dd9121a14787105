// SimTRaX's .config files, one part to a line, turned into our keys.

#include <algorithm>
#include <cstdint>
#include <map>
#include <sstream>

#include "sim/config/machine.hpp"
#include "sim/config/machine_readers.hpp"
#include "support/choices.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace traxlab::sim {
namespace {

constexpr std::uint64_t kWordBytes = 4;

class SimtraxReader {
 public:
  explicit SimtraxReader(std::filesystem::path file) : file_(std::move(file)) {}

  MachineFile read(const std::string& text) && {
    std::istringstream lines(text);
    const char line_end = text.find('\n') == std::string::npos ? '\r' : '\n';
    for (std::string line; std::getline(lines, line, line_end);) {
      ++line_;
      std::istringstream words(line.substr(0, line.find('#')));
      words_.clear();
      for (std::string word; words >> word;) words_.push_back(word);
      if (!words_.empty()) read_part();
    }
    for (const char* part : {"L1", "L2", "MEMORY"}) {
      if (!first_lines_.contains(lower_case(part))) {
        throw InputError(file_, fmt::format("there is no {} line", part));
      }
    }
    return std::move(machine_);
  }

 private:
  void read_part() {
    std::string part = lower_case(words_[0]);
    if (part == "fpinvsqrt") part = "fpinv";
    if (const auto [first, is_new] = first_lines_.emplace(part, line_); !is_new) {
      fail(fmt::format("{} is given twice; first on line {}", words_[0], first->second));
    }
    if (std::count(kUnitKindNames.begin(), kUnitKindNames.begin() + kFixedKindCount, part) > 0) {
      read_unit(part);
    } else if (part == "l1") {
      read_cache("tm.l1", "cost.l1");
    } else if (part == "l2") {
      read_cache("l2", "cost.l2");
    } else if (part == "memory") {
      read_memory();
    } else if (part != "debug") {  // printing and reading the clock take no unit here
      fail(unknown_choice_message("part", words_[0],
                                  {"FPADD", "FPMIN", "FPCMP", "INTADD", "FPMUL", "INTMUL", "FPINV",
                                   "CONV", "BLT", "BITWISE", "DEBUG", "L1", "L2", "MEMORY"}));
    }
  }

  void read_unit(const std::string& unit) {
    expect_columns(1, 4, "LATENCY [COUNT [AREA_MM2 ENERGY_NJ]]");
    add(fmt::format("tm.units.{}.latency", unit), words_[1]);
    add(fmt::format("tm.units.{}.count", unit), words_.size() > 2 ? words_[2] : "1");
    read_price("cost.units." + unit, 3);
  }

  void read_cache(const std::string& cache, const std::string& price) {
    expect_columns(4, 6, "LATENCY WORDS BANKS LOG2_LINE_WORDS [AREA_MM2 ENERGY_NJ]");
    add(cache + ".latency", words_[1]);
    add(cache + ".size", std::to_string(kWordBytes * whole(2, "the size in words", 1, 1 << 28)));
    add(cache + ".banks", words_[3]);
    const std::uint64_t line_bytes = kWordBytes << whole(4, "log2 of the words in a line", 2, 6);
    if (line_bytes_ == 0) {
      line_bytes_ = line_bytes;
      add("line_size", std::to_string(line_bytes));
    } else if (line_bytes != line_bytes_) {
      fail(fmt::format("the lines of L1 and L2 must be of one size, not {} and {} bytes",
                       line_bytes_, line_bytes));
    }
    read_price(price, 5);
  }

  void read_memory() {
    expect_columns(2, 3, "LATENCY WORDS [BYTES_PER_CYCLE]");
    add("dram.latency", words_[1]);
    const std::uint64_t bytes = kWordBytes * whole(2, "the size in words", 1, 1ULL << 40);
    add("memory", std::to_string(std::min(bytes, Machine().memory_bytes)));
    if (words_.size() > 3) add("dram.bytes_per_cycle", words_[3]);
  }

  void read_price(const std::string& group, std::size_t column) {
    if (words_.size() > column) add(group + ".area_mm2", words_[column]);
    if (words_.size() > column + 1) add(group + ".energy_nj", words_[column + 1]);
  }

  void expect_columns(std::size_t least, std::size_t most, std::string_view form) const {
    const std::size_t columns = words_.size() - 1;
    if (columns < least || columns > most) fail(fmt::format("expected '{} {}'", words_[0], form));
  }

  std::uint64_t whole(std::size_t column, std::string_view what, std::uint64_t min,
                      std::uint64_t max) const {
    const auto number = parse_number<std::uint64_t>(words_[column]);
    if (!number || *number < min || *number > max) {
      fail(fmt::format("{} must be a whole number from {} to {}, not '{}'", what, min, max,
                       words_[column]));
    }
    return *number;
  }

  void add(std::string key, std::string value) {
    machine_.entries.push_back({std::move(key), std::move(value), line_});
  }

  [[noreturn]] void fail(const std::string& cause) const { throw InputError(file_, line_, cause); }

  std::filesystem::path file_;
  std::size_t line_ = 0;
  std::vector<std::string> words_;
  std::map<std::string, std::size_t> first_lines_;
  std::uint64_t line_bytes_ = 0;
  MachineFile machine_;
};

}  // namespace

bool is_simtrax_config(const std::filesystem::path& file, const std::string& text) {
  const std::string extension = lower_case(file.extension().string());
  if (extension == ".config") return true;
  if (extension == ".yaml" || extension == ".yml" || extension == ".json") return false;
  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line);) {
    std::string part;
    std::uint64_t latency = 0;
    if (std::istringstream(line) >> part >> latency && part == "MEMORY") return true;
  }
  return false;
}

MachineFile read_simtrax_config(const std::filesystem::path& file, const std::string& text) {
  return SimtraxReader(file).read(text);
}

}  // namespace traxlab::sim
