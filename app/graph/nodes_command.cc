#include <fmt/core.h>

#include "app/console/command_line.hpp"
#include "app/console/commands.hpp"
#include "app/graph/node_reference.hpp"
#include "compiler/graph/yaml.hpp"
#include "support/text.hpp"

namespace traxlab::app {
namespace {

constexpr const char* kNodesIntroduction = R"(Usage: traxlab nodes [NAME|WORD...] [OPTIONS]

Alone, lists every type of node that a graph may use. Given a node's name, shows its attributes.
Given another word, lists the nodes that have it in their name, category or description.
)";

constexpr const char* kNodesExamples = R"(  traxlab nodes bricks
  traxlab nodes normal_map bump
  traxlab nodes --import my_nodes.mdl my_nodes
)";

NodeTypes matching_types(const graph::NodeLibrary& library, const std::string& word) {
  NodeTypes types = library.types();
  std::vector<std::string> names;
  std::erase_if(types, [&](const graph::NodeType* type) {
    names.push_back(type->name);
    const std::string text = fmt::format(
        "{} {} {}", type->name, type->category,
        graph::annotation_text(type->overloads.front()->annotations, "::anno::description"));
    return lower_case(text).find(lower_case(word)) == std::string::npos;
  });
  if (types.empty()) throw InputError(graph::unknown_name_message("node", word, names));
  return types;
}

std::vector<std::string> standard_node_names() {
  mdl::Loader loader;
  const graph::NodeLibrary library = graph::NodeLibrary::standard(loader);
  std::vector<std::string> names;
  for (const graph::NodeType* type : library.types()) names.push_back(type->name);
  return names;
}

}  // namespace

Exit nodes_command(const Arguments& arguments) {
  std::vector<std::string> imports;
  std::vector<std::string> search_paths;
  bool markdown = false;
  CommandLine line(kNodesIntroduction, kNodesExamples);
  line.suggest("NAME", standard_node_names);
  line.add(
      "Options",
      {{"--import", "FILE.mdl|::MODULE", "with its functions too; repeatable", append(imports)},
       {"--mdl-path", "DIR", "look for modules there; repeatable", append(search_paths)},
       {"--markdown", "", "write the whole reference, as in docs/nodes.md", set_true(markdown)}});
  const std::optional<Arguments> words = line.parse(arguments);
  if (!words) return Exit::kDone;
  if (markdown && !words->empty())
    throw InputError("--markdown describes every node, so name none");

  mdl::Loader loader({search_paths.begin(), search_paths.end()});
  graph::NodeLibrary library = graph::NodeLibrary::standard(loader);
  for (const std::string& name : imports) {
    library.add(name.starts_with("::") ? loader.load_module(name) : loader.load_file(name));
  }
  const Style style = Style::of(stdout);
  if (words->empty())
    print(stdout, markdown ? node_reference(library.types()) : node_list(library.types(), style));
  for (const std::string& word : *words) {
    const graph::NodeType* type = library.find(word);
    const std::string text = type != nullptr ? node_description(*type, style)
                                             : node_list(matching_types(library, word), style);
    print(stdout, (&word == words->data() ? "" : "\n") + text);
  }
  return Exit::kDone;
}

}  // namespace traxlab::app
