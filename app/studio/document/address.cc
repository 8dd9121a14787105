#include "app/studio/document/address.hpp"

#include <algorithm>
#include <sstream>
#include <unordered_map>

#include "compiler/graph/code.hpp"
#include "compiler/graph/drafts.hpp"
#include "support/text.hpp"

namespace traxlab::studio {
namespace {

Path with_steps(Path path, const std::string& steps) {
  std::istringstream stream(steps);
  for (std::string step; std::getline(stream, step, '/');) path.push_back(step);
  return path;
}

class ReferenceFinder {
 public:
  explicit ReferenceFinder(const Yaml& root) : root_(root) {}

  void search(const std::string& scope, const Yaml& value, const Path& path) {
    if (value.is_scalar()) return add_scalar(scope, value, path);
    for (std::size_t i = 0; i < value.items.size(); ++i) {
      search(scope, value.items[i], path / graph::item_name(value, i));
    }
  }

  std::vector<Reference> found;

 private:
  void add_scalar(const std::string& scope, const Yaml& scalar, const Path& path) {
    const graph::Form form = graph::form_of(scalar, nullptr);
    const bool is_output = path == scope_path(scope) / "output";
    if (form == graph::Form::kReference || (is_output && form == graph::Form::kValue)) {
      const std::size_t dollar = form == graph::Form::kReference ? 1 : 0;
      add({scope, path, &scalar, false, std::string(trim(scalar.text.substr(dollar))), {}}, dollar);
    }
    if (form != graph::Form::kNode) return;
    try {
      for (const graph::CodeReference& read : graph::references_in(scalar)) {
        add({scope, path, &scalar, true, read.path, {}}, read.begin + 2);
      }
    } catch (const InputError&) {
      // Half-typed code reads nothing, and the checker says why.
    }
  }

  /// Follows "floor|grain" into the file's own subgraphs, and "floor.scale" to their inputs.
  void add(Reference reference, std::size_t offset) {
    const std::string& text = reference.scalar->text;
    std::string scope = reference.scope;
    for (bool is_first = true;; is_first = false) {
      offset = std::min(text.find_first_not_of(" \t\r\n", offset), text.size());
      const std::size_t end = std::min(text.find_first_of(" \t\r\n.|@$", offset), text.size());
      const std::string name = text.substr(offset, end - offset);
      if (is_first && name != "time" && !members(scope).contains(name)) scope.clear();
      const auto member = members(scope).find(name);
      if (member == members(scope).end() && !(is_first && name == "time")) break;
      reference.mentions.push_back({scope, name, offset});
      const Yaml* type = name == "time" ? nullptr : member->second->find("type");
      if (type == nullptr || type->text.empty() || !value_at(root_, scope_path(type->text))) break;
      scope = type->text;
      offset = std::min(text.find_first_not_of(' ', end), text.size());
      if (text[offset] == '.') add_input(reference, scope, offset + 1);
      if (text[offset++] != '|') break;
    }
    found.push_back(std::move(reference));
  }

  void add_input(Reference& reference, const std::string& scope, std::size_t offset) const {
    const std::string& text = reference.scalar->text;
    if (text.compare(offset, 3, "in.") == 0) offset += 3;
    const std::string name = text.substr(offset, text.find_first_of(" .@$", offset) - offset);
    if (value_at(root_, scope_path(scope) / "inputs" / name) == nullptr) return;
    reference.mentions.push_back({scope, name, offset});
  }

  using Members = std::unordered_map<std::string_view, const Yaml*>;

  const Members& members(const std::string& scope) {
    const auto [known, is_new] = members_.try_emplace(scope);
    for (const char* section : {"inputs", "nodes"}) {
      const Yaml* map = is_new ? value_at(root_, scope_path(scope) / section) : nullptr;
      for (std::size_t i = 0; map != nullptr && i < map->keys.size(); ++i) {
        known->second.emplace(map->keys[i].text, &map->items[i]);
      }
    }
    return known->second;
  }

  const Yaml& root_;
  std::map<std::string, Members> members_;
};

}  // namespace

Path scope_path(const std::string& scope) {
  return scope.empty() ? Path() : Path{"subgraphs", scope};
}

std::vector<std::string> scopes_of(const Yaml& root) {
  std::vector<std::string> scopes = {""};
  if (const Yaml* subgraphs = root.find("subgraphs")) {
    for (const Yaml& key : subgraphs->keys) scopes.push_back(key.text);
  }
  return scopes;
}

bool has_member(const Yaml& root, const std::string& scope, const std::string& name) {
  return value_at(root, scope_path(scope) / "nodes" / name) != nullptr ||
         value_at(root, scope_path(scope) / "inputs" / name) != nullptr;
}

FreeNames::FreeNames(const Yaml& root) : taken_{"time"} {
  for (const std::string& scope : scopes_of(root)) {
    taken_.insert(scope);
    for (const char* section : {"inputs", "nodes"}) {
      const Yaml* map = value_at(root, scope_path(scope) / section);
      for (std::size_t i = 0; map != nullptr && i < map->keys.size(); ++i) {
        taken_.insert(map->keys[i].text);
      }
    }
  }
}

std::string FreeNames::take(const std::string& wanted) {
  const std::string stem = wanted.substr(0, wanted.find_last_not_of("0123456789") + 1);
  int& number = last_numbers_.try_emplace(stem, 1).first->second;
  std::string name = wanted;
  while (!taken_.insert(name).second) name = stem + std::to_string(++number);
  return name;
}

Address address_of(const Yaml& root, const std::string& id) {
  const std::size_t bar = id.find('|');
  const std::size_t slash = id.find('/');
  Address address{bar == std::string::npos ? "" : id.substr(0, bar), id.substr(bar + 1)};
  if (address.name == "time") return address;
  if (address.is_in_place()) {
    const Address holder = address_of(root, id.substr(0, slash));
    address.path = slot_path(root, holder, id.substr(slash + 1));
  } else {
    const Path scope = scope_path(address.scope);
    address.is_input = value_at(root, scope / "inputs" / address.name) != nullptr;
    address.path = scope / (address.is_input ? "inputs" : "nodes") / address.name;
  }
  const Yaml* value = value_at(root, address.path);
  if (value == nullptr || (address.is_in_place() && !is_node(*value))) {
    throw InputError(fmt::format("there is no node '{}'", id));
  }
  return address;
}

Path slot_path(const Yaml& root, const Address& node, const std::string& key) {
  if (node.path.empty()) throw InputError("the clock has no attributes");
  if (attribute_of(key).empty()) throw InputError("name an attribute");
  if (!node.is_input || attribute_of(key) != "value") return with_steps(node.path, key);
  Path path = node.path;
  const Yaml& input = *value_at(root, path);
  const auto typed = std::ranges::find_if(
      input.keys, [](const Yaml& one) { return one.text != "description" && one.text != "range"; });
  if (typed != input.keys.end() && input.find("keys") == nullptr) path.push_back(typed->text);
  const std::string steps = key.substr(attribute_of(key).size());
  if (steps.starts_with('.')) throw InputError("an input is set as a whole");
  return steps.empty() ? path : with_steps(path, steps.substr(1));
}

std::string attribute_of(const std::string& key) { return key.substr(0, key.find_first_of("./")); }

bool is_node(const Yaml& value) {
  return value.find("type") != nullptr || value.find("code") != nullptr;
}

std::vector<Reference> all_references(const Yaml& root) {
  ReferenceFinder finder(root);
  for (const std::string& scope : scopes_of(root)) {
    for (const char* section : {"inputs", "nodes", "output"}) {
      const Path path = scope_path(scope) / section;
      if (const Yaml* value = value_at(root, path)) finder.search(scope, *value, path);
    }
  }
  std::erase_if(finder.found, [](const Reference& reference) {
    const Path inputs = scope_path(reference.scope) / "inputs";
    return lies_in(reference.path, inputs) && reference.path.size() == inputs.size() + 2 &&
           reference.path.back() == "description";
  });
  return std::move(finder.found);
}

void visit_nodes_in(const Yaml& value, const Path& path,
                    const std::function<void(const Yaml&, const Path&)>& visit) {
  if (is_node(value)) return visit(value, path);
  for (std::size_t i = 0; i < value.items.size(); ++i) {
    if (!value.items[i].is_scalar()) {
      visit_nodes_in(value.items[i], path / graph::item_name(value, i), visit);
    }
  }
}

}  // namespace traxlab::studio
