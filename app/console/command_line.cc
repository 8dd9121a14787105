#include "app/console/command_line.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/program_options/options_description.hpp>
#include <boost/program_options/parsers.hpp>
#include <cassert>

#include "app/console/completion.hpp"
#include "app/console/help.hpp"
#include "support/choices.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace traxlab::app {
namespace {

namespace po = boost::program_options;

bool is_optional(const std::string& values) { return values.starts_with('['); }

/// Boost only splits the line; the options' own actions read the values.
class Tokens : public po::untyped_value {
 public:
  explicit Tokens(const std::string& values)
      : count_(values.empty() ? 0 : 1 + std::ranges::count(values, ' ')),
        is_optional_(is_optional(values)) {}

  unsigned min_tokens() const override { return is_optional_ ? 0 : count_; }
  unsigned max_tokens() const override { return count_; }

 private:
  unsigned count_;
  bool is_optional_;
};

/// Boost describes "--width" as "width" and "-D" as ",D".
std::string boost_name(const std::string& name) {
  return name.starts_with("--") ? name.substr(2) : "," + name.substr(1);
}

/// It reports them as "width" and "-D".
std::string our_name(const std::string& key) { return key.starts_with('-') ? key : "--" + key; }

std::vector<po::option> split(const Arguments& arguments, const po::options_description& options) {
  namespace style = po::command_line_style;
  try {
    return po::command_line_parser(arguments)
        .options(options)
        .style(style::default_style & ~style::allow_guessing)
        .allow_unregistered()
        .run()
        .options;
  } catch (const po::error& error) {
    throw InputError(error.what());
  }
}

void act(const Option& option, const std::vector<std::string>& values) {
  try {
    for (const std::string& value : values) {
      if (value.empty()) throw InputError("its value is empty");
      if (value.starts_with("--")) {
        throw InputError(fmt::format("expected {}, not the option '{}'", option.values, value));
      }
    }
    option.action(fmt::to_string(fmt::join(values, " ")));
  } catch (const InputError& error) {
    throw InputError(option.name, error.what());
  }
}

void offer_values_of(const Option& option, const std::string& typed, const std::string& lead = "") {
  // To the options of materials a PATH lies in a material, but -o always names a file or a folder.
  const bool is_output = option.name == "-o" && option.values != "DIR";
  offer_values(typed, lead, is_output ? "FILE" : option.values,
               option.suggestions ? option.suggestions() : std::vector<std::string>());
}

}  // namespace

CommandLine::CommandLine(std::string introduction, std::string examples)
    : introduction_(std::move(introduction)), examples_(std::move(examples)) {}

void CommandLine::add(const std::string& heading, std::vector<Option> options) {
  auto section = std::ranges::find(sections_, heading, &Section::heading);
  if (section == sections_.end()) section = sections_.insert(section, {heading, {}});
  for (Option& option : options) {
    assert(find(option.name) == nullptr);
    section->options.push_back(std::move(option));
  }
}

void CommandLine::suggest(std::string values, Suggestions suggestions) {
  operand_.values = std::move(values);
  operand_.suggestions = std::move(suggestions);
}

const Option* CommandLine::find(std::string_view name) const {
  for (const Section& section : sections_) {
    const auto option = std::ranges::find(section.options, name, &Option::name);
    if (option != section.options.end()) return &*option;
  }
  return nullptr;
}

std::optional<Arguments> CommandLine::parse(const Arguments& arguments) const {
  if (!arguments.empty() && arguments.front() == kCompletionRequest) {
    complete(arguments);
    return std::nullopt;
  }
  if (!arguments.empty() && arguments.front() == kManualRequest) {
    write_manual_page(help(), arguments);
    return std::nullopt;
  }
  if (std::ranges::count(arguments, "--help") + std::ranges::count(arguments, "-h") > 0) {
    print_help(stdout, help());
    return std::nullopt;
  }
  po::options_description description;
  for (const Section& section : sections_) {
    for (const Option& option : section.options) {
      description.add_options()(boost_name(option.name).c_str(), new Tokens(option.values));
    }
  }
  Arguments others;
  for (const po::option& given : split(arguments, description)) {
    if (given.position_key != -1) {
      others.push_back(given.value.front());
    } else if (const Option* option = find(our_name(given.string_key))) {
      const bool value_is_another_argument = is_optional(option->values) &&
                                             given.original_tokens.size() == 2 &&
                                             !parse_number<double>(given.value.front());
      if (value_is_another_argument) others.push_back(given.value.front());
      act(*option, value_is_another_argument ? Arguments() : given.value);
    } else {
      refuse_unknown(given.original_tokens.empty() ? given.string_key : given.original_tokens[0]);
    }
  }
  return others;
}

std::vector<std::string> CommandLine::names() const {
  std::vector<std::string> names;
  for (const Section& section : sections_) {
    for (const Option& option : section.options) names.push_back(option.name);
  }
  return names;
}

void CommandLine::refuse_unknown(const std::string& token) const {
  const std::string name = token.substr(0, token.find('='));
  std::vector<std::string> listed = names();
  std::erase_if(listed, [&](const std::string& each) { return find(each)->help.empty(); });
  const std::string nearest = nearest_choice(name, listed);
  throw InputError(fmt::format("unknown option '{}'{} --help lists the options.", name,
                               nearest.empty() ? "." : "; did you mean '" + nearest + "'?"));
}

Help CommandLine::help() const {
  Help help = {introduction_, {}, examples_};
  for (const Section& section : sections_) {
    Help::Section& listed = help.sections.emplace_back(Help::Section{section.heading, {}});
    for (const Option& option : section.options) {
      if (option.help.empty()) continue;
      listed.rows.push_back({std::string(trim(option.name + " " + option.values)), option.help});
    }
  }
  return help;
}

void CommandLine::complete(const Arguments& request) const {
  const std::string typed = request.size() > 1 ? request.back() : "";
  for (std::size_t back = 1; back + 1 < request.size(); ++back) {
    const Option* const option = find(request[request.size() - 1 - back]);
    if (option != nullptr && Tokens(option->values).min_tokens() >= back) {
      return offer_values_of(*option, typed);
    }
  }
  if (!typed.starts_with('-')) return offer_values_of(operand_, typed);
  const std::size_t equals = typed.find('=');
  if (const Option* option =
          equals == std::string::npos ? nullptr : find(typed.substr(0, equals))) {
    return offer_values_of(*option, typed, option->name + '=');
  }
  for (const std::string& name : names()) {
    if (const std::string& meaning = find(name)->help; !meaning.empty())
      offer(typed, name, meaning);
  }
  offer(typed, "--help", "list the options");
}

std::uint64_t parse_whole(const std::string& text, std::uint64_t min, std::uint64_t max) {
  // Read as a double, so that 1e9 will do for a count of cycles.
  constexpr std::uint64_t kLargestExact = std::uint64_t{1} << 53;
  max = std::min(max, kLargestExact);
  const std::optional<double> number = parse_number<double>(trim(text));
  if (!number || *number != std::floor(*number) || *number < static_cast<double>(min) ||
      *number > static_cast<double>(max)) {
    throw InputError(
        fmt::format("expected a whole number from {} to {}, not '{}'", min, max, text));
  }
  return static_cast<std::uint64_t>(*number);
}

float parse_float(const std::string& text) {
  const std::optional<float> number = parse_number<float>(trim(text));
  if (!number) throw InputError(fmt::format("expected a number, not '{}'", text));
  return *number;
}

OptionAction set_true(bool& flag) { return SetTrue{&flag}; }

OptionAction store(std::string& text) {
  return [&text](const std::string& value) { text = value; };
}

OptionAction store(std::filesystem::path& path) {
  return [&path](const std::string& value) { path = value; };
}

OptionAction store(float& number) {
  return [&number](const std::string& value) { number = parse_float(value); };
}

OptionAction store_size(std::uint32_t& width, std::uint32_t& height, std::uint32_t most) {
  return [&width, &height, most](const std::string& size) {
    const std::size_t cross = lower_case(size).find('x');
    store(width, 1, most)(size.substr(0, cross));
    store(height, 1, most)(cross == std::string::npos ? size : size.substr(cross + 1));
  };
}

OptionAction append(std::vector<std::string>& texts) {
  return [&texts](const std::string& value) { texts.push_back(value); };
}

}  // namespace traxlab::app
