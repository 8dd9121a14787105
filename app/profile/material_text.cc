#include "app/profile/material_text.hpp"

#include <fmt/format.h>

#include <cmath>

#include "app/console/text_table.hpp"
#include "app/profile/source_files.hpp"
#include "workloads/programs/material/table_format.hpp"

namespace traxlab::app {
namespace {

constexpr std::size_t kMaterialsListed = 15;
constexpr std::size_t kMaterialsWithLayers = 3;
constexpr std::size_t kMaterialNameWidth = 40;

std::string for_each_of(std::uint64_t amount, std::uint64_t count) {
  return count == 0 ? "-" : with_commas(std::llround(share(amount, count)));
}

std::string shown_name(const std::string& name) {
  return shortened(printable(name), kMaterialNameWidth);
}

TextTable shares_table(const Record& record, bool verbose) {
  TextTable table("lrrrrl",
                  {"Materials", "thread-cycles", "frame", "points", "each", "definition"});
  const std::uint64_t all = record.reported().statistics.thread_cycles.total();
  std::uint64_t unlisted = 0, rest = all;
  for (std::size_t i = 0; const MaterialShare& material : record.materials) {
    rest -= std::min(rest, material.thread_cycles);
    if (++i > kMaterialsListed && !verbose) {
      unlisted += material.thread_cycles;
      continue;
    }
    table.add({shown_name(material.name), with_commas(material.thread_cycles),
               percent(material.share), with_commas(material.points),
               for_each_of(material.thread_cycles, material.points),
               printable(material.definition)});
  }
  const auto add_sum = [&](const std::string& name, std::uint64_t cycles) {
    if (cycles > 0) table.add({name, with_commas(cycles), percent(share(cycles, all))});
  };
  add_sum(counted(record.materials.size() - kMaterialsListed, "other material"), unlisted);
  add_sum("rays, lights and the rest", rest);
  return table;
}

std::string cost_text(const MaterialCost& cost, const Style& style) {
  TextTable table("lrrrrrr", {"Cost of " + shown_name(cost.name), "calls", "cycles each", "issued",
                              "icache miss", "code bytes", "stack bytes"});
  const auto add = [&](const FunctionCost& function) {
    const sim::ThreadCycles& cycles = function.thread_cycles;
    table.add({function.name, with_commas(function.calls),
               for_each_of(cycles.total(), function.calls),
               for_each_of(cycles[sim::Activity::kIssued], function.calls),
               for_each_of(cycles[sim::Activity::kIcacheMiss], function.calls),
               with_commas(function.code_bytes), with_commas(function.stack_bytes)});
  };
  for (const FunctionCost& function : cost.functions) add(function);
  add({"all, for each point", cost.points, cost.thread_cycles(), cost.code_bytes,
       cost.stack_bytes});
  return fmt::format(
      "\n{}  Bytes of data: {} of arguments, {} of text_results, {} of resources. "
      "Icache misses in the frame: {}.\n",
      table.text(style), with_commas(cost.argument_bytes), with_commas(cost.cache_bytes),
      with_commas(cost.resource_bytes), with_commas(cost.icache_misses));
}

}  // namespace

std::string materials_text(const Record& record, const Style& style, bool verbose) {
  std::string text;
  if (!record.materials.empty()) text += "\n" + shares_table(record, verbose).text(style);
  if (record.material_cost) text += cost_text(*record.material_cost, style);
  return text;
}

std::string layers_text(const std::vector<ProfileLayer>& layers, std::uint64_t thread_cycles,
                        const Style& style, bool verbose) {
  TextTable table("lrrrl", {"Layers", "thread-cycles", "self", "total", "at"});
  std::size_t materials = 0;
  for (std::size_t i = 0; i < layers.size(); ++i) {
    const ProfileLayer& layer = layers[i];
    if (i == 0 || layer.material != layers[i - 1].material) {
      if (++materials > kMaterialsWithLayers && !verbose) break;
      table.add({shown_name(layer.material)});
    }
    // Below the top, the indent tells the rest of the path.
    const std::size_t above = layer.depth == 0 ? 0 : layer.path.rfind('.') + 1;
    table.add(
        {fmt::format("{:{}}{}{}{}", "", std::min(layer.depth + 1, 24U), layer.path.substr(above),
                     layer.path.empty() ? "" : ": ", layer.function),
         with_commas(layer.self), percent(share(layer.self, thread_cycles)),
         percent(share(layer.total, thread_cycles)),
         layer.line == 0 ? "" : fmt::format("{}:{}", printable(layer.file), layer.line)});
  }
  return table.empty() ? "" : "\n" + table.text(style);
}

void warn_of_broken_pixels(const Record& record) {
  const auto& counters = record.whole.statistics.counters;
  if (const auto found = counters.find(kBrokenPixelsCounter); found != counters.end()) {
    print_warning(
        fmt::format("a material gave a NaN or an infinity in {}; an .exr picture keeps them",
                    counted(found->second, "pixel")));
  }
}

}  // namespace traxlab::app
