#include "app/profile/profile_text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <utility>

#include "app/console/text_table.hpp"
#include "app/record/record.hpp"
#include "isa/disassembler.hpp"

namespace traxlab::app {
namespace {

using sim::Activity;

constexpr std::size_t kSourceWidth = 52;
constexpr std::size_t kNameWidth = 60;

/// The indices of the `most` items with the largest costs above 0, largest first.
template <class Item, class Cost>
std::vector<std::size_t> dearest(const std::vector<Item>& items, std::size_t most,
                                 const Cost& cost) {
  std::vector<std::size_t> order(items.size());
  std::iota(order.begin(), order.end(), 0);
  std::erase_if(order, [&](std::size_t i) { return cost(items[i]) == 0; });
  std::ranges::stable_sort(order, std::greater(), [&](std::size_t i) { return cost(items[i]); });
  order.resize(std::min(most, order.size()));
  return order;
}

class ProfileTables {
 public:
  ProfileTables(const SourceProfile& profile, const ProfileView& view)
      : profile_(profile), view_(view) {}

  std::string lines() const {
    TextTable table("lrrrlrl",
                    {"Lines", "thread-cycles", "self", "issuing", "main stall", "", "source"});
    const auto cost = [&](const auto& line) { return cycles(line.record.self); };
    std::uint64_t rest = profile_.thread_cycles();
    for (const std::size_t i : dearest(profile_.lines, limit(15), cost)) {
      const ProfileLine& line = profile_.lines[i].record;
      sim::ThreadCycles stalls = line.self.by_activity(view_.waits);
      const std::uint64_t issued = std::exchange(stalls[Activity::kIssued], 0);
      table.add({place_of(line), with_commas(cycles(line.self)), of_all(line.self), of_all(issued),
                 main_stall(line, view_.waits), of_all(std::ranges::max(stalls)),
                 shortened(line.source, kSourceWidth)});
      rest -= cycles(line.self);
    }
    if (rest > 0) table.add({"other lines", with_commas(rest), of_all(rest)});
    return text(table);
  }

  std::string awaited() const {
    TextTable table("lrrll", {"Results waited for", "thread-cycles", "", "from", "source"});
    const auto cost = [](const auto& line) { return line.record.self.waited_for; };
    for (const std::size_t i : dearest(profile_.lines, limit(5), cost)) {
      const ProfileLine& line = profile_.lines[i].record;
      table.add({place_of(line), with_commas(line.self.waited_for), of_all(line.self.waited_for),
                 line.result_unit, shortened(line.source, kSourceWidth)});
    }
    return text(table);
  }

  std::string functions() const {
    TextTable table("lrrrl", {"Functions", "thread-cycles", "self", "total", "file"});
    const auto cost = [&](const auto& function) { return cycles(function.record.self); };
    for (const std::size_t i : dearest(profile_.functions, limit(10), cost)) {
      const ProfileFunction& function = profile_.functions[i].record;
      table.add({shortened(function.name, kNameWidth), with_commas(cycles(function.self)),
                 of_all(function.self), of_all(function.total), function.file});
    }
    return text(table);
  }

  std::string call_tree() const {
    const std::uint64_t least = view_.verbose ? 0 : profile_.thread_cycles() / 50;
    const auto cost = [&](const auto& call) {
      return cycles(call.total) >= least ? cycles(call.total) : 0;
    };
    std::vector<std::vector<std::size_t>> callees(profile_.calls.size());
    for (const std::size_t i : dearest(profile_.calls, profile_.calls.size(), cost)) {
      if (i != 0) callees[profile_.calls[i].parent].push_back(i);
    }
    TextTable table("lrrrl", {"Call chains", "total", "self", "calls", "called at"});
    for (const std::size_t i : callees[0]) add_calls(table, callees, i, "");
    return text(table);
  }

  std::string source() const {
    std::vector<std::map<std::uint32_t, const ProfileLine*>> files(profile_.files.size());
    for (const auto& [file, line] : profile_.lines) {
      if (profile_.files[file].in_user_code) files[file][line.line] = &line;
    }
    const auto cost = [&](const auto& lines) {
      std::uint64_t sum = lines.size();  // so that a file which only calls others is shown
      for (const auto& [number, line] : lines) sum += cycles(line->self);
      return sum;
    };
    std::string all;
    for (const std::size_t i : dearest(files, files.size(), cost)) {
      all += source(profile_.files[i], files[i]);
    }
    return all;
  }

  std::string disassembly() const {
    std::string all;
    for (auto first = profile_.instructions.begin(); first != profile_.instructions.end();) {
      const std::uint32_t function = first->second.function;
      const auto end = std::find_if(first, profile_.instructions.end(), [&](const auto& entry) {
        return entry.second.function != function;
      });
      all += "\n" + view_.style.bold(profile_.functions[function].record.signature) +
             disassembly(first, end);
      first = end;
    }
    return all;
  }

 private:
  using Instructions = decltype(SourceProfile::instructions)::const_iterator;

  std::size_t limit(std::size_t usual) const { return view_.verbose ? SIZE_MAX : usual; }
  std::uint64_t cycles(const Charge& charge) const { return charge.cycles(view_.waits); }
  std::string of_all(const Charge& charge) const { return of_all(cycles(charge)); }
  std::string of_all(std::uint64_t count) const {
    return count == 0 ? "" : percent(share(count, profile_.thread_cycles()));
  }
  std::string text(const TextTable& table) const {
    return table.empty() ? "" : "\n" + table.text(view_.style);
  }
  std::string heated(std::string_view text, const Charge& charge) const {
    const double part = share(cycles(charge), profile_.thread_cycles());
    return part >= 0.05   ? view_.style.red(text)
           : part >= 0.01 ? view_.style.yellow(text)
                          : std::string(text);
  }

  void add_calls(TextTable& table, const std::vector<std::vector<std::size_t>>& callees,
                 std::size_t index, const std::string& indent) const {
    const SourceProfile::Call& call = profile_.calls[index];
    const bool is_first = call.parent == 0;
    table.add({indent + shortened(profile_.functions[call.function].record.name, kNameWidth),
               of_all(call.total), of_all(call.self),
               call.count > 0 ? with_commas(call.count)
               : is_first     ? ""
                              : "inlined",
               is_first ? "" : place_of(profile_.lines[call.line].record)});
    for (const std::size_t callee : callees[index]) add_calls(table, callees, callee, indent + " ");
  }

  /// The lines that cost anything, and those around them.
  std::string source(const SourceFile& file,
                     const std::map<std::uint32_t, const ProfileLine*>& costs) const {
    const std::uint32_t around = view_.verbose ? file.lines.size() : 3;
    TextTable table("rrrll", {"total", "self", "waited for", "main stall", file.name});
    std::uint32_t next = 1;
    const auto numbered = [&](std::uint32_t number) {
      return fmt::format("{:>4}  {}", number, file.text(number));
    };
    const auto add_plain_lines = [&](std::size_t end) {
      for (; next < std::min(end, file.lines.size() + 1); ++next) {
        table.add({"", "", "", "", numbered(next)});
      }
    };
    for (auto entry = costs.begin(); entry != costs.end(); ++entry) {
      const auto& [number, line] = *entry;
      if (number > next + around) {
        table.add({"", "", "", "", " ..."});
        next = number - around;
      }
      add_plain_lines(number);
      table.add({of_all(line->total), of_all(line->self), of_all(line->self.waited_for),
                 main_stall(*line, view_.waits), heated(numbered(number), line->self)});
      next = number + 1;
      const auto later = std::next(entry);
      add_plain_lines(std::min(next + around, later == costs.end() ? ~0U : later->first));
    }
    return text(table);
  }

  std::string disassembly(Instructions first, Instructions end) const {
    TextTable table("lrrrrrrrrl", {"", "self", "issued", "icache", "conflict", "waiting",
                                   "waited for", "branch", "idle", ""});
    const auto count = [](std::uint64_t number) { return number == 0 ? "" : with_commas(number); };
    for (std::uint32_t line = ~0U; first != end; ++first) {
      const auto& [address, instruction] = *first;
      if (std::exchange(line, instruction.line) != instruction.line) {
        const ProfileLine& place = profile_.lines[line].record;
        std::vector<std::string> cells(9);
        cells.push_back(
            view_.style.green(place_of(place) + "  " + shortened(place.source, kSourceWidth)));
        table.add(std::move(cells));
      }
      const Charge& charge = instruction.charge;
      const sim::ThreadCycles& by = charge.activities;
      table.add({fmt::format("{:08x}", address), of_all(charge), count(by[Activity::kIssued]),
                 count(by[Activity::kIcacheConflict] + by[Activity::kIcacheMiss]),
                 count(by[Activity::kResourceConflict]), count(by[Activity::kDataDependence]),
                 count(charge.waited_for), count(by[Activity::kBranch]),
                 count(by[Activity::kSync] + by[Activity::kHalted]),
                 heated("  " + isa::disassemble(instruction.word, address), charge)});
    }
    return text(table);
  }

  const SourceProfile& profile_;
  const ProfileView& view_;
};

}  // namespace

std::string parts_text(const std::vector<ProfilePart>& parts, const ProfileView& view) {
  constexpr std::size_t kUsualRows = 20;
  const auto self = [&](const ProfilePart& part) { return part.self.cycles(view.waits); };
  const auto total = [&](const ProfilePart& part) { return part.total.cycles(view.waits); };
  std::uint64_t all = 0;
  for (const ProfilePart& part : parts) all += self(part);
  const auto of_all = [&](std::uint64_t count) {
    return count == 0 ? "" : percent(share(count, all));
  };
  const bool has_nodes = !parts.empty() && !parts.front().kind.empty();
  TextTable table("lrrrrll", {has_nodes ? "Nodes" : "Parts", "thread-cycles", "self", "total",
                              "issuing", "", ""});
  std::uint64_t rest = all;
  for (const std::size_t i : dearest(parts, view.verbose ? SIZE_MAX : kUsualRows, total)) {
    const ProfilePart& part = parts[i];
    table.add({shortened(part.name, kNameWidth), with_commas(self(part)), of_all(self(part)),
               of_all(total(part)), of_all(part.self.activities[Activity::kIssued]), part.kind,
               part.place});
    rest -= self(part);
  }
  if (rest > 0) table.add({"other parts", with_commas(rest), of_all(rest)});
  return table.empty() ? "" : "\n" + table.text(view.style);
}

std::string profile_text(const SourceProfile& profile, const ProfileView& view) {
  const ProfileTables tables(profile, view);
  return fmt::format(
      "\nProfile of the whole run's {} thread-cycles. Data dependence goes to the line "
      "{}.\n{}{}{}{}{}",
      with_commas(profile.thread_cycles()),
      view.waits == WaitsGoTo::kWaiting ? "that waits" : "waited for",
      parts_text(profile.parts, view), tables.lines(), tables.awaited(), tables.functions(),
      tables.call_tree());
}

std::string annotated_source(const SourceProfile& profile, const ProfileView& view) {
  return ProfileTables(profile, view).source();
}

std::string annotated_disassembly(const SourceProfile& profile, const ProfileView& view) {
  return ProfileTables(profile, view).disassembly();
}

}  // namespace traxlab::app
