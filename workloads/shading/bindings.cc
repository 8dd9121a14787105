#include <yaml-cpp/yaml.h>

#include <set>

#include "support/choices.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/yaml_document.hpp"
#include "workloads/shading/scene_materials.hpp"

namespace traxlab::shading {
namespace {

class BindingsReader {
 public:
  explicit BindingsReader(const std::filesystem::path& file) : file_(file) {}

  std::vector<Binding> read() {
    const YAML::Node root =
        parse_yaml_document(file_, read_text_file(file_, kYamlFile), "bindings");
    for (const auto& [key, value] : entries(root, {"format", "materials"})) {
      if (key.Scalar() == "materials") {
        for (const auto& [name, binding] : entries(value)) read_binding(name, binding);
      } else if (text(key, value) != "1") {
        fail(key, "only format 1 can be read");
      }
    }
    return bindings_;
  }

 private:
  [[noreturn]] void fail(const YAML::Node& node, const std::string& cause) const {
    throw InputError(file_, line_of(node.Mark()), cause);
  }

  std::vector<std::pair<YAML::Node, YAML::Node>> entries(
      const YAML::Node& map, const std::vector<std::string>& keys = {}) const {
    if (!map.IsMap() && !map.IsNull()) fail(map, "expected lines of NAME: VALUE");
    std::vector<std::pair<YAML::Node, YAML::Node>> found;
    std::set<std::string> seen;
    for (const auto& entry : map) {
      const std::string name = text(entry.first, entry.first);
      if (!keys.empty() && std::ranges::count(keys, name) == 0) {
        fail(entry.first, unknown_choice_message("key", name, keys));
      }
      if (!seen.insert(name).second) fail(entry.first, fmt::format("'{}' is given twice", name));
      found.emplace_back(entry.first, entry.second);
    }
    return found;
  }

  std::string text(const YAML::Node& key, const YAML::Node& value) const {
    if (!value.IsScalar() || value.Scalar().empty()) {
      fail(key, "expected one value: a name, or an MDL expression such as color(1, 0, 0)");
    }
    return value.Scalar();
  }

  /// Each argument is a binding of its own, so that a mistake names its line.
  void read_binding(const YAML::Node& name, const YAML::Node& value) {
    const auto add = [&](const YAML::Node& at, std::string source,
                         std::vector<std::string> arguments) {
      bindings_.push_back({name.Scalar(), std::move(source), std::move(arguments),
                           file_.parent_path(),
                           fmt::format("{}:{}", file_.string(), line_of(at.Mark()))});
    };
    if (!value.IsMap()) return add(name, text(name, value), {});
    entries(value, {"material", "arguments"});
    add(name, value["material"] ? text(name, value["material"]) : "", {});
    if (!value["arguments"]) return;
    for (const auto& [parameter, expression] : entries(value["arguments"])) {
      add(parameter, "", {parameter.Scalar() + '=' + text(parameter, expression)});
    }
  }

  const std::filesystem::path& file_;
  std::vector<Binding> bindings_;
};

}  // namespace

std::vector<Binding> read_bindings(const std::filesystem::path& file) {
  return BindingsReader(file).read();
}

}  // namespace traxlab::shading
