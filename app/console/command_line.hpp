#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "app/console/commands.hpp"

namespace traxlab::app {

struct Help;

/// Takes an option's value; several are joined by spaces. An InputError that it throws is shown
/// after the option's name.
using OptionAction = std::function<void(const std::string& value)>;

/// Words for a shell to offer. One that ends in '=' is the start of a value.
using Suggestions = std::function<std::vector<std::string>()>;

struct Option {
  std::string name;    ///< "--width" or "-D"
  std::string values;  ///< a word for each that it takes: "", "N", "R G B", or "[N]" if optional
  std::string help;    ///< empty to leave it out of --help
  OptionAction action;
  Suggestions suggestions = {};  ///< besides the files, folders or a|b|c that `values` names
};

/// One command's options. They act in the order they are typed, and are never abbreviated.
class CommandLine {
 public:
  /// --help shows `introduction`, the options under their headings, and `examples`.
  CommandLine(std::string introduction, std::string examples);

  void add(const std::string& heading, std::vector<Option> options);

  /// What a shell offers for an argument that belongs to no option; by default, any "FILE".
  void suggest(std::string values, Suggestions suggestions = {});

  /// Returns the arguments that belong to no option, or nothing if it has answered a request for
  /// help, completion or a manual page. So a command does nothing before it calls this.
  std::optional<Arguments> parse(const Arguments& arguments) const;

  /// Null if there is no such option.
  const Option* find(std::string_view name) const;
  std::vector<std::string> names() const;

 private:
  struct Section {
    std::string heading;
    std::vector<Option> options;
  };

  Help help() const;
  void complete(const Arguments& request) const;
  [[noreturn]] void refuse_unknown(const std::string& token) const;

  std::string introduction_;
  std::string examples_;
  std::vector<Section> sections_;
  Option operand_ = {"", "FILE", "", {}};
};

// Each of these throws InputError for text that is not such a number.
std::uint64_t parse_whole(const std::string& text, std::uint64_t min, std::uint64_t max);
float parse_float(const std::string& text);

/// What `set_true` makes. It has a name so that a study can find the flag, and turn it off.
struct SetTrue {
  bool* flag;
  void operator()(const std::string& /*value*/) const { *flag = true; }
};

// Actions that fill in a variable, which must outlive the parsing.
OptionAction set_true(bool& flag);
OptionAction store(std::string& text);
OptionAction store(std::filesystem::path& path);
OptionAction store(float& number);
/// "N" or "WxH"
OptionAction store_size(std::uint32_t& width, std::uint32_t& height, std::uint32_t most);
OptionAction append(std::vector<std::string>& texts);

/// Suggests a fixed list of names, which must outlive the parsing.
template <class Names>
Suggestions one_of(const Names& names) {
  return [&names] { return std::vector<std::string>(std::begin(names), std::end(names)); };
}

template <class Whole>
OptionAction store(Whole& number, std::uint64_t min,
                   std::uint64_t max = std::numeric_limits<Whole>::max()) {
  return [&number, min, max](const std::string& text) {
    number = static_cast<Whole>(parse_whole(text, min, max));
  };
}

}  // namespace traxlab::app
