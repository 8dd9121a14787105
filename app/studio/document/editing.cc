#include "app/studio/document/editing.hpp"

#include <algorithm>

#include "app/studio/document/edits.hpp"

namespace traxlab::studio {
namespace {

struct Operation {
  std::string_view name;
  std::string_view label;
  void (*one)(Editing&, const Yaml&);
  /// In its place, for a run of them at once.
  void (*many)(Editing&, std::span<const Yaml>) = nullptr;
};

constexpr Operation kOperations[] = {
    {"add", "add", add_edit},
    {"addInput", "add an input", add_input_edit},
    {"remove", "remove", nullptr, remove_edits},
    {"rename", "rename", rename_edit},
    {"duplicate", "duplicate", duplicate_edit},
    {"move", "move", nullptr, move_edits},
    {"set", "set", set_edit},
    {"reset", "reset", reset_edit},
    {"connect", "connect", connect_edit},
    {"disconnect", "disconnect", disconnect_edit},
    {"state", "switch", state_edit},
    {"code", "edit the code of", code_edit},
    {"keys", "animate", keys_edit},
    {"preset", "choose a preset of", preset_edit},
    {"savePreset", "save a preset of", save_preset_edit},
    {"removePreset", "remove a preset of", remove_preset_edit},
    {"output", "set the output", output_edit},
    {"import", "import", import_edit},
    {"group", "make a subgraph", group_edit},
    {"removeSubgraph", "remove a subgraph", remove_subgraph_edit},
};

const Operation& operation_of(const Yaml& edit) {
  const std::string& name = text_field(edit, "op");
  const auto* found = std::ranges::find(kOperations, name, &Operation::name);
  if (found == std::end(kOperations)) throw InputError(fmt::format("unknown edit '{:.40}'", name));
  return *found;
}

bool is_cycle(const Problem& problem) {
  return problem.diagnostic.message.starts_with("these form a cycle");
}

}  // namespace

const std::shared_ptr<const Analysis>& Editing::analysis() {
  const std::shared_ptr<const YamlText> parsed = yaml.parsed();
  if (analysis_->parsed() != parsed) {
    analysis_ = std::make_shared<const Analysis>(parsed->file(), parsed->text(), loader_, parsed);
  }
  if (analysis_->document() == nullptr) {
    throw InputError(analysis_->problems().front().diagnostic.message);
  }
  return analysis_;
}

void apply_edits(Editing& work, std::span<const Yaml> edits) {
  while (!edits.empty()) {
    const Operation& operation = operation_of(edits.front());
    std::size_t count = 1;
    if (operation.one != nullptr) {
      operation.one(work, edits.front());
    } else {
      while (count < edits.size() && &operation_of(edits[count]) == &operation) ++count;
      operation.many(work, edits.first(count));
    }
    edits = edits.subspan(count);
  }
}

void check_edits(Editing& work, const Analysis& before) {
  const std::vector<Problem>& problems = work.analysis()->problems();
  const bool has_new_cycle =
      !work.watched.empty() && std::ranges::count_if(problems, is_cycle) >
                                   std::ranges::count_if(before.problems(), is_cycle);
  for (const Problem& problem : problems) {
    const auto is_alike = [&](const Problem& old) {
      return old.node == problem.node && old.diagnostic.message == problem.diagnostic.message;
    };
    const auto is_there = [&](const SlotName& slot) {
      return slot.node == problem.node && attribute_of(slot.key) == problem.key;
    };
    const bool counts =
        is_cycle(problem) ? has_new_cycle : std::ranges::any_of(work.watched, is_there);
    if (counts && problem.is_error() && std::ranges::none_of(before.problems(), is_alike)) {
      throw InputError(problem.diagnostic.message);
    }
  }
}

std::string label_of(std::span<const Yaml> edits) {
  const Yaml& first = edits.front();
  const Operation& operation = operation_of(first);
  if (edits.size() > 1 && operation.many != nullptr) {
    return fmt::format("{} {} nodes", operation.label, edits.size());
  }
  std::string subject = optional_field(first, operation.name == "add" ? "type" : "node");
  if (first.find("key") != nullptr) subject += '.' + optional_field(first, "key");
  if (operation.name == "output") subject.clear();
  return fmt::format("{}{}{}", operation.label, subject.empty() ? "" : " ", subject);
}

const Yaml& field(const Yaml& message, std::string_view key) {
  const Yaml* value = message.find(key);
  if (value == nullptr) throw InputError(fmt::format("the message lacks '{}'", key));
  return *value;
}

const std::string& text_field(const Yaml& message, std::string_view key) {
  const Yaml& value = field(message, key);
  if (!value.is_scalar()) throw InputError(fmt::format("the message's '{}' must be text", key));
  return value.text;
}

std::string optional_field(const Yaml& message, std::string_view key) {
  const Yaml* value = message.find(key);
  return value != nullptr ? value->text : "";
}

}  // namespace traxlab::studio
