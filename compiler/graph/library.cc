#include "compiler/graph/library.hpp"

#include <algorithm>
#include <set>
#include <tuple>

#include "compiler/mdl/limits.hpp"
#include "support/data_directory.hpp"

namespace traxlab::graph {

bool NodeType::is_hosted() const {
  return ir::find_annotation(overloads.front()->annotations, "::traxlab::node::hosted") != nullptr;
}

NodeLibrary NodeLibrary::standard(mdl::Loader& loader) {
  namespace fs = std::filesystem;
  std::set<std::string> names;
  for (const auto& entry :
       fs::directory_iterator(data_directory() / "compiler/library/traxlab/nodes")) {
    if (entry.path().extension() == ".mdl") names.insert(entry.path().stem());
  }
  NodeLibrary library;
  library.built_ins_ = loader.built_ins();
  for (const std::string& name : names)
    library.add(loader.load_module("::traxlab::nodes::" + name));
  return library;
}

void NodeLibrary::add(const mdl::ModulePtr& module) {
  modules_.push_back(module);
  for (const auto& [name, entity] : module->exports) {
    NodeType type{name, module->source.path.stem(), entity.functions};
    std::erase_if(type.overloads, [](const ir::Function* function) {
      return function->result == nullptr || !function->versions.contains(mdl::kNewestVersion);
    });
    if (!type.overloads.empty()) types_.insert_or_assign(name, std::move(type));
  }
}

const NodeType* NodeLibrary::find(std::string_view name) const {
  const auto found = types_.find(name);
  return found == types_.end() ? nullptr : &found->second;
}

const ir::Type* NodeLibrary::find_value_type(std::string_view name) const {
  const std::span<const ir::Type* const> own = ir::built_in_types();
  const auto found = std::ranges::find(own, name, &ir::Type::name);
  if (found != own.end()) return *found;
  for (auto module = modules_.rbegin(); module != modules_.rend(); ++module) {
    if (const ir::Type* type = (*module)->find_type(name)) return type;
  }
  return built_ins_->find_type(name);
}

std::vector<const NodeType*> NodeLibrary::types() const {
  std::vector<const NodeType*> all;
  all.reserve(types_.size());
  for (const auto& [name, type] : types_) all.push_back(&type);
  std::ranges::stable_sort(all, {}, [](const NodeType* type) {
    const ir::Function& function = *type->overloads.front();
    return std::tie(type->category, function.module->name, function.location.line);
  });
  return all;
}

bool is_attribute(const ir::Variable& parameter) {
  return parameter.versions.contains(mdl::kNewestVersion);
}

const std::vector<std::string>& node_keys() {
  static const std::vector<std::string> keys = {"type", "code",    "state", "last",
                                                "at",   "presets", "preset"};
  return keys;
}

std::string attribute_key(const std::string& parameter) {
  return std::ranges::count(node_keys(), parameter) > 0 ? parameter + '_' : parameter;
}

std::string annotation_text(std::span<const ir::Annotation* const> annotations,
                            std::string_view name) {
  const ir::Annotation* annotation = ir::find_annotation(annotations, name);
  return annotation == nullptr ? "" : annotation->arguments.front().as_string();
}

}  // namespace traxlab::graph
