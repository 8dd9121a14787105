#include "compiler/toolchain/program_inputs.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cassert>
#include <cstring>
#include <set>

#include "isa/elf/elf_file.hpp"
#include "isa/memory_image.hpp"
#include "isa/target/trax_header_words.h"
#include "isa/target/trax_input_format.hpp"
#include "support/choices.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/hash.hpp"
#include "support/text.hpp"

namespace traxlab::toolchain {
namespace {

namespace fs = std::filesystem;
namespace inputs = isa::inputs;

/// The longest cache line, so that an array's layout in the caches is the program's to choose.
constexpr std::size_t kDataAlignmentWords = 64;
constexpr std::uint64_t kMaxImageBytes = std::uint64_t{4} * isa::MemoryImage::kMaxWords;

/// One look-up in the program. trax_input_format.hpp has the format.
struct Request {
  std::uint32_t key = 0;
  std::string type;
  std::string name;
  std::vector<std::string> words;

  std::string_view option() const { return type == "data" ? "--data" : "--param"; }
};

std::vector<std::string> split(std::string_view text, char end) {
  std::vector<std::string> parts;
  for (std::size_t size = 0; (size = text.find(end)) != std::string_view::npos;) {
    parts.emplace_back(text.substr(0, size));
    text.remove_prefix(size + 1);
  }
  return parts;
}

std::vector<Request> read_requests(const fs::path& executable) {
  const isa::ElfFile file(executable);
  const std::vector<std::string> all = split(file.section("trax_inputs"), '\0');
  std::vector<Request> requests;
  std::map<std::uint32_t, std::string> names_by_key;
  for (const std::string& text : std::set(all.begin(), all.end())) {
    if (text.empty()) continue;  // padding
    const std::vector<std::string> fields = split(text, inputs::kFieldEnd);
    if (fields.size() < 2) file.refuse("malformed ELF file: its section trax_inputs is damaged");
    const std::uint32_t key = inputs::key_of(text.c_str());
    if (const auto [other, is_new] = names_by_key.emplace(key, fields[1]); !is_new) {
      throw InputError(fmt::format("the program's inputs '{}' and '{}' hash alike; rename one",
                                   other->second, fields[1]));
    }
    requests.push_back({key, fields[0], fields[1], {fields.begin() + 2, fields.end()}});
  }
  return requests;
}

/// One --param or --data.
struct Assignment {
  Assignment(std::string_view option_name, std::string_view whole)
      : option(option_name), text(whole) {
    const std::size_t equals = text.find('=');
    if (equals == std::string_view::npos || equals + 1 == text.size()) {
      refuse(option == "--data" ? "expected NAME=FILE" : "expected NAME=VALUE");
    }
    name = trim(text.substr(0, equals));
    value = text.substr(equals + 1);
  }

  [[noreturn]] void refuse(std::string_view cause) const {
    throw InputError(fmt::format("{} {}: {}", option, text, cause));
  }

  std::string_view option;
  std::string_view text;
  std::string_view name;
  std::string_view value;
};

/// There is more than one if the program asks for a name in several ways.
std::vector<Request> answered_by(const Assignment& given, const std::vector<Request>& requests) {
  std::vector<Request> answered;
  std::set<std::string> other_names;
  const Request* other_option = nullptr;
  for (const Request& request : requests) {
    if (request.option() != given.option) {
      if (request.name == given.name) other_option = &request;
    } else if (request.name == given.name) {
      answered.push_back(request);
    } else {
      other_names.insert(request.name);
    }
  }
  if (!answered.empty()) return answered;
  if (other_option != nullptr) {
    given.refuse(fmt::format("the program takes '{}' from {}", given.name, other_option->option()));
  }
  if (other_names.empty()) given.refuse(fmt::format("the program takes no {}", given.option));
  given.refuse(
      unknown_choice_message("name", given.name, {other_names.begin(), other_names.end()}));
}

/// Ignores letter case, and takes - and _ alike, unless the list has the word exactly.
std::uint32_t place_of_word(const Assignment& given, const std::vector<std::string>& words) {
  const auto loosely = [](std::string_view word) {
    std::string loose = lower_case(word);
    std::ranges::replace(loose, '_', '-');
    return loose;
  };
  const std::string_view word = trim(given.value);
  auto found = std::ranges::find(words, word);
  if (found == words.end()) found = std::ranges::find(words, loosely(word), loosely);
  if (found == words.end()) given.refuse(unknown_choice_message(given.name, word, words));
  return found - words.begin();
}

std::uint32_t encode(const Assignment& given, const Request& request) {
  if (request.type == "choice") return place_of_word(given, request.words);
  if (request.type == "float") {
    const std::optional<float> number = parse_number<float>(trim(given.value));
    if (!number) given.refuse("the program takes a number that fits a float, such as 0.5 or 1e-3");
    return std::bit_cast<std::uint32_t>(*number);
  }
  const std::optional<std::int32_t> number = parse_number<std::int32_t>(trim(given.value));
  if (!number) given.refuse("the program takes a whole number from -2147483648 to 2147483647");
  return *number;
}

/// Returns the address of the data.
std::uint32_t append_array(std::string_view bytes, std::vector<std::uint32_t>& words) {
  const std::size_t start = (words.size() / kDataAlignmentWords + 1) * kDataAlignmentWords;
  if (4 * start + bytes.size() >= kMaxImageBytes) {
    throw InputError("the scene and the --data files do not fit in 2 GiB of global memory");
  }
  words.resize(start + (bytes.size() + 3) / 4);
  words[start - 1] = bytes.size();
  std::memcpy(words.data() + start, bytes.data(), bytes.size());
  return start;
}

}  // namespace

ProgramInputs::ProgramInputs(const fs::path& executable, const std::vector<std::string>& params,
                             const std::vector<std::string>& data) {
  if (params.empty() && data.empty()) return;
  const std::vector<Request> requests = read_requests(executable);
  for (const std::string& text : params) {
    const Assignment given("--param", text);
    for (const Request& request : answered_by(given, requests)) {
      values_[request.key] = encode(given, request);
    }
  }
  for (const std::string& text : data) {
    const Assignment given("--data", text);
    const std::uint32_t key = answered_by(given, requests).front().key;
    files_.push_back(
        std::make_shared<std::string>(read_file(given.value, {"a --data file", kMaxImageBytes})));
    arrays_[key] = *files_.back();
    if (word_count() > isa::MemoryImage::kMaxWords) {
      given.refuse("with this one, the --data files do not fit in 2 GiB of global memory");
    }
    file_hashes_[std::string(given.value)] = content_hash(arrays_[key]);
  }
  if (values_.size() + arrays_.size() > inputs::kMaxAnswers) {
    throw InputError(
        fmt::format("a run takes at most {} of --param and --data; put long lists of "
                    "numbers in one --data file",
                    inputs::kMaxAnswers));
  }
}

void ProgramInputs::add_array(const std::string& name, std::string_view bytes) {
  const std::string request = fmt::format("data{0}{1}{0}", inputs::kFieldEnd, name);
  arrays_[inputs::key_of(request.c_str())] = bytes;
}

std::size_t ProgramInputs::word_count() const {
  std::size_t count = 2 * inputs::kSlotCount;
  for (const auto& [key, bytes] : arrays_) count += kDataAlignmentWords + (bytes.size() + 3) / 4;
  return count;
}

void ProgramInputs::append_to(std::vector<std::uint32_t>& words) const {
  assert(words.size() > TRAX_START_INPUTS);
  words[TRAX_START_INPUTS] = 0;
  if (values_.empty() && arrays_.empty()) return;

  const std::size_t table = words.size();
  words[TRAX_START_INPUTS] = table;
  words.resize(table + 2 * inputs::kSlotCount);
  std::map<std::uint32_t, std::uint32_t> answers = values_;
  for (const auto& [key, bytes] : arrays_) answers[key] = append_array(bytes, words);
  for (const auto& [key, value] : answers) {
    std::size_t slot = table + 2 * inputs::first_slot(key);
    while (words[slot] != 0) slot += 2;
    words[slot] = key;
    words[slot + 1] = value;
  }
}

}  // namespace traxlab::toolchain
