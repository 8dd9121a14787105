#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <set>

#include "app/report/report_data.hpp"
#include "isa/disassembler.hpp"

namespace traxlab::app {
namespace {

using Json = nlohmann::ordered_json;

// These make about 2 MB at most.
constexpr std::size_t kMaxShownLines = 2500;
constexpr std::size_t kMaxShownFunctions = 300;
constexpr std::size_t kMaxShownBoxes = 2000;
constexpr std::size_t kMaxShownParts = 1500;
constexpr std::size_t kMaxShownInstructions = 5000;
constexpr std::size_t kSourceBudgetBytes = 500'000;
constexpr std::size_t kMaxShownWidth = 160;

Json charge_data(const Charge& charge) {
  Json numbers = static_cast<const sim::ThreadCycles::Array&>(charge.activities);
  numbers.push_back(charge.waited_for);
  return numbers;
}

/// Of a numbered line, in which some characters are escaped.
std::size_t bytes_in_page(std::string_view text) {
  return sizeof(R"([1234,""],)") + text.size() + 5 * std::ranges::count(text, '<') +
         std::ranges::count(text, '"') + std::ranges::count(text, '\\');
}

std::uint64_t weight_of(const Charge& charge) { return charge.cycles() + charge.waited_for; }

/// The `most` heaviest of the numbers below `count`. Of two as heavy, the lower goes first.
template <class Weight>
std::set<std::size_t> heaviest(std::size_t count, std::size_t most, const Weight& weight) {
  std::vector<std::pair<std::uint64_t, std::size_t>> ranked;
  ranked.reserve(count);
  for (std::size_t i = 0; i < count; ++i) ranked.emplace_back(~weight(i), i);
  std::ranges::sort(ranked);
  std::set<std::size_t> chosen;
  for (std::size_t i = 0; i < std::min(count, most); ++i) chosen.insert(ranked[i].second);
  return chosen;
}

class ProfileData {
 public:
  explicit ProfileData(const SourceProfile& profile) : profile_(profile) {
    const auto weight = [&](std::size_t i) { return weight_of(profile.lines[i].record.total); };
    lines_ = heaviest(profile.lines.size(), kMaxShownLines, weight);
    std::erase_if(lines_, [&](std::size_t i) { return !profile.is_listed(profile.lines[i]); });
  }

  Json lines() const {
    const std::map<std::size_t, Json> code = instructions_by_line();
    Json lines = Json::array();
    for (const std::size_t i : lines_) {
      const auto& [file, line] = profile_.lines[i];
      lines.push_back({{"file", file},
                       {"line", line.line},
                       {"self", charge_data(line.self)},
                       {"total", charge_data(line.total)},
                       {"stalls", Json::array({main_stall(line, WaitsGoTo::kWaiting),
                                               main_stall(line, WaitsGoTo::kAwaited)})},
                       {"code", code.contains(i) ? code.at(i) : Json::array()}});
    }
    return lines;
  }

  /// A file's text is [number, text] pairs.
  Json files() const {
    const std::vector<std::set<std::uint32_t>> shown = shown_text();
    Json files = Json::array();
    for (std::size_t i = 0; i < shown.size(); ++i) {
      const SourceFile& file = profile_.files[i];
      Json text = Json::array();
      for (const std::uint32_t number : shown[i]) {
        text.push_back(Json::array({number, shortened(file.text(number), kMaxShownWidth)}));
      }
      files.push_back({{"name", file.name}, {"text", std::move(text)}});
    }
    return files;
  }

  Json functions() const {
    Json functions = Json::array();
    const auto weight = [&](std::size_t i) {
      return weight_of(profile_.functions[i].record.total);
    };
    for (const std::size_t i : heaviest(profile_.functions.size(), kMaxShownFunctions, weight)) {
      const ProfileFunction& function = profile_.functions[i].record;
      functions.push_back({{"name", shortened(function.name, kMaxShownWidth)},
                           {"self", charge_data(function.self)},
                           {"total", charge_data(function.total)}});
    }
    return functions;
  }

  /// The flame graph's boxes, each after its parent. Calls from different lines of one caller are
  /// one box.
  Json boxes() const {
    struct Box {
      std::size_t parent = 0;
      std::uint32_t function = 0;
      Charge total = {};
    };
    std::vector<Box> boxes = {{.total = profile_.calls.front().total}};
    std::map<std::pair<std::size_t, std::uint32_t>, std::size_t> indices;
    std::vector<std::size_t> box_of_call(profile_.calls.size());
    for (std::size_t i = 1; i < box_of_call.size(); ++i) {
      const SourceProfile::Call& call = profile_.calls[i];
      const std::size_t parent = box_of_call[call.parent];
      const auto [entry, is_new] = indices.try_emplace({parent, call.function}, boxes.size());
      if (is_new) boxes.push_back({parent, call.function});
      box_of_call[i] = entry->second;
      boxes[entry->second].total += call.total;
    }
    Json rows = Json::array();
    const auto weight = [&](std::size_t i) { return weight_of(boxes[i].total); };
    for (const std::size_t i : heaviest(boxes.size(), kMaxShownBoxes, weight)) {
      const Box& box = boxes[i];
      const std::string name = i == 0 ? "all" : profile_.functions[box.function].record.name;
      rows.push_back({i, box.parent, shortened(name, kMaxShownWidth / 2), charge_data(box.total)});
    }
    return rows;
  }

 private:
  /// The lines that cost come first in the budget, then their neighbours, then the rest.
  std::vector<std::set<std::uint32_t>> shown_text() const {
    std::vector<std::set<std::uint32_t>> shown(profile_.files.size());
    std::size_t bytes = 0;
    const auto show = [&](std::uint32_t file, std::int64_t first, std::int64_t last) {
      const std::vector<std::string>& text = profile_.files[file].lines;
      for (first = std::max<std::int64_t>(first, 1);
           first <= std::min(last, std::ssize(text)) && bytes < kSourceBudgetBytes; ++first) {
        if (shown[file].insert(first).second) {
          bytes += bytes_in_page(shortened(text[first - 1], kMaxShownWidth));
        }
      }
    };
    for (const std::int64_t around : {0, 5}) {
      for (const std::size_t i : lines_) {
        const auto& [file, line] = profile_.lines[i];
        show(file, line.line - around, line.line + around);
      }
    }
    for (std::uint32_t i = 0; i < shown.size(); ++i) {
      if (profile_.files[i].in_user_code) show(i, 1, std::ssize(profile_.files[i].lines));
    }
    return shown;
  }

  std::map<std::size_t, Json> instructions_by_line() const {
    std::map<std::pair<std::uint32_t, std::uint32_t>, Charge> merged;
    for (const SourceProfile::Sample& sample : profile_.samples) {
      merged[{sample.charged_line, sample.address}] += sample.charge;
    }
    const std::vector<decltype(merged)::value_type> all(merged.begin(), merged.end());
    std::map<std::size_t, Json> code;
    const auto weight = [&](std::size_t i) { return weight_of(all[i].second); };
    for (const std::size_t i : heaviest(all.size(), kMaxShownInstructions, weight)) {
      const auto [line, address] = all[i].first;
      const std::string text = isa::disassemble(profile_.instructions.at(address).word, address);
      code[line].push_back(
          Json::array({fmt::format("{:08x}  {}", address, text), charge_data(all[i].second)}));
    }
    return code;
  }

  const SourceProfile& profile_;
  std::set<std::size_t> lines_;  ///< those that are shown
};

}  // namespace

Json parts_data(const std::vector<ProfilePart>& parts) {
  const auto weight = [&](std::size_t i) { return weight_of(parts[i].total); };
  const std::set<std::size_t> shown = heaviest(parts.size(), kMaxShownParts, weight);
  std::set<std::string_view> names;
  for (const std::size_t i : shown) names.insert(parts[i].name);
  Json list = Json::array();
  std::size_t bytes = 0;
  for (const std::size_t i : shown) {
    const ProfilePart& part = parts[i];
    Json inputs = Json::array();
    for (const std::string& input : part.inputs) {
      if (names.contains(input) && (bytes += input.size()) < kSourceBudgetBytes)
        inputs.push_back(input);
    }
    list.push_back({{"name", part.name},
                    {"kind", part.kind},
                    {"place", part.place},
                    {"inputs", std::move(inputs)},
                    {"self", charge_data(part.self)},
                    {"total", charge_data(part.total)}});
  }
  return list;
}

Json profile_data(const SourceProfile& profile) {
  const ProfileData data(profile);
  return {{"thread_cycles", profile.thread_cycles()},
          {"files", data.files()},
          {"lines", data.lines()},
          {"functions", data.functions()},
          {"boxes", data.boxes()},
          {"parts", parts_data(profile.parts)}};
}

}  // namespace traxlab::app
