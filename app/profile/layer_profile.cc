#include "app/profile/layer_profile.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <unordered_map>

#include "isa/elf/debug_info.hpp"

namespace traxlab::app {
namespace {

/// The materials that share one code.
struct LayerTree {
  const tracer::MaterialLabel* first = nullptr;
  std::size_t others = 0;
  std::vector<std::uint64_t> selves;  ///< one for each layer
  std::uint64_t shared = 0;           ///< in its functions, but in no layer

  std::string name() const {
    return others == 0 ? first->name : fmt::format("{} and {} more", first->name, others);
  }

  /// Appends a layer and all that it holds, and returns their thread-cycles.
  std::uint64_t list(int parent, std::uint32_t depth, std::vector<ProfileLayer>& out) const {
    std::uint64_t sum = 0;
    for (int i = parent + 1; i < std::ssize(selves); ++i) {
      const tracer::MaterialLabel::Layer& layer = first->layers[i];
      if (layer.parent != parent) continue;
      const std::size_t place = out.size();
      out.push_back({name(), layer.path, layer.function, layer.file, layer.line, depth, selves[i]});
      const std::uint64_t total = selves[i] + list(i, depth + 1, out);
      out[place].total = total;
      if (total == 0) out.pop_back();
      sum += total;
    }
    return sum;
  }
};

/// Finds the count of the layer whose code an instruction is.
class LayerFinder {
 public:
  LayerFinder(std::map<int, LayerTree>& trees, const std::filesystem::path& executable)
      : debug_info_(executable) {
    for (auto& [code, tree] : trees) {
      for (std::size_t i = 0; i < tree.selves.size(); ++i) {
        by_label_.try_emplace(tree.first->layers[i].label, &tree.selves[i]);
      }
      for (const tracer::MaterialLabel::Function& function : tree.first->functions) {
        by_symbol_.try_emplace(function.symbol, &tree.shared);
      }
    }
  }

  /// `otherwise`, if it is no layer's.
  std::uint64_t* at(std::uint32_t address, std::uint64_t* otherwise) {
    const auto [entry, is_new] = by_address_.try_emplace(address);
    if (is_new) {
      for (const isa::SourceFrame& frame : debug_info_.frames_at(address)) {
        if (entry->second == nullptr) entry->second = named(frame.function);
      }
    }
    return entry->second != nullptr ? entry->second : otherwise;
  }

 private:
  /// An exported function, or else the longest label that the name starts with.
  std::uint64_t* named(std::string function) const {
    if (const auto found = by_symbol_.find(function); found != by_symbol_.end())
      return found->second;
    for (; !function.empty(); function.pop_back()) {
      if (const auto found = by_label_.find(function); found != by_label_.end())
        return found->second;
    }
    return nullptr;
  }

  isa::DebugInfo debug_info_;
  std::unordered_map<std::string, std::uint64_t*> by_label_, by_symbol_;
  std::unordered_map<std::uint32_t, std::uint64_t*> by_address_;
};

void charge_layers(const sim::Profile& profile, LayerFinder finder) {
  std::vector<std::uint64_t*> callers(profile.contexts.size());
  for (std::size_t i = 1; i < callers.size(); ++i) {
    callers[i] = finder.at(profile.contexts[i].call_address, callers[profile.contexts[i].parent]);
  }
  for (const sim::Profile::Entry& entry : profile.entries) {
    if (std::uint64_t* const self = finder.at(entry.address, callers[entry.context])) {
      *self += entry.thread_cycles.total();
    }
  }
}

}  // namespace

std::vector<ProfileLayer> attribute_to_layers(const sim::Profile& profile,
                                              const std::vector<tracer::MaterialLabel>& labels,
                                              const std::filesystem::path& executable) {
  std::map<int, LayerTree> trees;
  for (const tracer::MaterialLabel& label : labels) {
    if (label.layers.empty()) continue;
    const auto [entry, is_new] = trees.try_emplace(
        label.code, LayerTree{&label, 0, std::vector<std::uint64_t>(label.layers.size())});
    if (!is_new) ++entry->second.others;
  }
  if (trees.empty()) return {};
  charge_layers(profile, LayerFinder(trees, executable));

  std::multimap<std::uint64_t, std::vector<ProfileLayer>, std::greater<>> by_cost;
  for (const auto& [code, tree] : trees) {
    std::vector<ProfileLayer> listed;
    const std::uint64_t total = tree.list(-1, 0, listed);
    if (tree.shared > 0)
      listed.push_back({tree.name(), "", "(shared)", "", 0, 0, tree.shared, tree.shared});
    by_cost.emplace(total + tree.shared, std::move(listed));
  }
  std::vector<ProfileLayer> layers;
  for (const auto& [total, listed] : by_cost) {
    layers.insert(layers.end(), listed.begin(), listed.end());
  }
  return layers;
}

}  // namespace traxlab::app
