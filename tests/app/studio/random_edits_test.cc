// Seeded edits to every example graph, in the styles that people and programs write YAML in.
#include <fmt/format.h>
#include <yaml-cpp/yaml.h>

#include <sstream>

#include "app/studio/document/document.hpp"
#include "support/data_directory.hpp"
#include "support/files.hpp"
#include "tests/support/dice.hpp"
#include "tests/support/test_files.hpp"

namespace traxlab::studio {
namespace {

namespace fs = std::filesystem;

std::set<fs::path> example_graphs() {
  std::set<fs::path> files;
  for (const char* folder : {"graphs", "frames", "fields"}) {
    for (const auto& entry :
         fs::directory_iterator(data_directory() / "workloads/examples" / folder)) {
      if (entry.path().extension() == ".yaml") files.insert(entry.path());
    }
  }
  return files;
}

std::vector<std::string> split_lines(const std::string& text) {
  std::vector<std::string> lines;
  std::istringstream stream(with_line_feeds(text));
  for (std::string line; std::getline(stream, line);)
    lines.push_back(line.substr(0, line.find('\r')));
  return lines;
}

/// With a line for each value and a comment on each line: in block style, or between brackets.
std::string spread_out(const Yaml& value, const std::string& indent, bool has_brackets,
                       int& count) {
  const auto comment = [&] { return fmt::format("  # c{}, ]}}\n", ++count); };
  if (value.items.empty()) return ' ' + flow_text(value);
  std::string text = !has_brackets ? "" : value.is_map() ? " {" : " [";
  for (std::size_t i = 0; i < value.items.size(); ++i) {
    text += (has_brackets && i > 0 ? "," : "") + comment() + indent;
    text += value.is_map() ? flow_text(value.keys[i]) + ':' : has_brackets ? "" : "-";
    text += spread_out(value.items[i], indent + "    ", has_brackets, count);
  }
  return !has_brackets ? text : text + comment() + indent + (value.is_map() ? '}' : ']');
}

std::vector<std::string> styles_of(const fs::path& file) {
  const std::string text = read_text_file(file);
  const YamlText parsed(file, text);
  int count = 0;
  std::string crlf, cr;
  for (const std::string& line : split_lines(text)) crlf += line + "\r\n", cr += line + '\r';
  return {text,
          crlf,
          cr,
          "---\n" + spread_out(parsed.root(), "", false, count) + '\n',
          spread_out(parsed.root(), " ", true, count),
          flow_text(parsed.root())};
}

void add_paths(const Yaml& value, const Path& path, std::vector<Path>& paths) {
  for (std::size_t i = 0; i < value.items.size(); ++i) {
    paths.push_back(path / (value.is_map() ? value.keys[i].text : std::to_string(i)));
    add_paths(value.items[i], Path(paths.back()), paths);
  }
}

Yaml random_value(test::Dice& dice, int depth = 0) {
  if (depth > 1 || dice.below(3) > 0) {
    return yaml_scalar(dice.pick(
        {"1.5", "-2", "$a.b", "#f80", "a, b: [c]", "x = 1;\n  y # z\n", "it's", "é", "-", "~"}));
  }
  Yaml whole = dice.one_in(2) ? yaml_map() : yaml_list({});
  for (auto count = dice.below(4); count > 0; --count) {
    if (whole.is_map()) whole.keys.push_back(yaml_scalar(fmt::format("k{}", count)));
    whole.items.push_back(random_value(dice, depth + 1));
  }
  return whole;
}

/// As yaml-cpp alone reads it.
bool holds_tree(const YAML::Node& node, const Yaml& tree) {
  if (tree.is_scalar()) return node.IsScalar() && is_same_value(yaml_scalar(node.Scalar()), tree);
  if (node.IsMap() != tree.is_map() || node.IsSequence() != tree.is_list() ||
      node.size() != tree.items.size())
    return false;
  std::size_t i = 0;
  for (const auto& entry : node) {
    if (tree.is_map() && entry.first.Scalar() != tree.keys[i].text) return false;
    if (!holds_tree(tree.is_map() ? entry.second : static_cast<const YAML::Node&>(entry),
                    tree.items[i++]))
      return false;
  }
  return true;
}

/// How many of the lines outside `first` to `last`, which count from 1, are gone or changed.
int lines_lost(const std::string& before, const std::string& after, std::size_t first,
               std::size_t last) {
  const std::vector<std::string> old = split_lines(before);
  std::multiset<std::string> kept;
  for (const std::string& line : split_lines(after)) kept.insert(line);
  int lost = 0;
  for (std::size_t line = 1; line <= old.size(); ++line) {
    if ((line < first || line > last) && kept.extract(old[line - 1]).empty()) ++lost;
  }
  return lost;
}

/// Does one thing to the text, and the same to a plain copy of its tree.
void check_random_splice(YamlEditor& editor, test::Dice& dice) {
  const std::shared_ptr<const YamlText> before = editor.parsed();
  Yaml tree = before->root();
  std::vector<Path> paths;
  add_paths(tree, {}, paths);
  const Path path = paths[dice.between(1, paths.size() - 1)];
  Yaml& holder = *const_cast<Yaml*>(value_at(tree, parent_of(path)));
  const std::ptrdiff_t index = value_at(tree, path) - holder.items.data();
  const Span& span = *before->reach(path).span;
  const auto line_at = [&](std::size_t offset) {
    return split_lines(before->text().substr(0, offset) + '.').size();
  };
  std::size_t first = line_at(span.start), last = line_at(span.end);
  int may_lose = 1;  // to a comma, or to the brackets of what is left empty
  const Yaml value = random_value(dice);
  const std::uint32_t kind = path.size() == 1 ? 1 : dice.below(3);
  if (kind == 0) {
    editor.set(path, value);
    holder.items[index] = value;
    may_lose = 0;
  } else if (kind == 1) {
    const std::ptrdiff_t at = index + dice.below(2);
    const std::string key = fmt::format("new{}", dice.bits());
    editor.insert(parent_of(path), at, {{key, value}});
    if (holder.is_map()) holder.keys.insert(holder.keys.begin() + at, yaml_scalar(key));
    holder.items.insert(holder.items.begin() + at, value);
    last = 0;
  } else {
    editor.erase({path});
    if (holder.is_map()) holder.keys.erase(holder.keys.begin() + index);
    holder.items.erase(holder.items.begin() + index);
    if (holder.items.empty()) may_lose = 3;
  }
  const std::string trace =
      fmt::format("{} at line {} of\n{}\ngave\n{}", kind, first, before->text(), editor.text());
  ASSERT_NO_THROW(editor.parsed()) << trace;
  ASSERT_TRUE(holds_tree(YAML::Load(with_line_feeds(editor.text())), tree)) << trace;
  ASSERT_LE(lines_lost(before->text(), editor.text(), first, last), may_lose) << trace;
  if (before->line_ending() == "\r\n") {
    ASSERT_EQ(std::ranges::count(editor.text(), '\r'), std::ranges::count(editor.text(), '\n'))
        << trace;
  }
}

TEST(RandomEdits, SplicesGiveTheIntendedTreeAndLeaveOtherLines) {
  test::Dice dice(13);
  ASSERT_GE(example_graphs().size(), 15);
  for (const fs::path& file : example_graphs()) {
    for (const std::string& text : styles_of(file)) {
      YamlEditor editor(std::make_shared<YamlText>(file, text));
      for (int i = 0; i < 12; ++i) ASSERT_NO_FATAL_FAILURE(check_random_splice(editor, dice));
    }
  }
}

/// What feeds a port, all the way up, whatever the nodes are named and however they are grouped.
class Meanings {
 public:
  std::string of(const graph::Port& port) {
    const graph::Node& node = *port.node;
    const bool is_input = node.kind == graph::Node::Kind::kInput && !node.attributes.empty();
    const std::string whole =
        port.attribute >= 0 || is_input ? of(node.attributes[std::max(port.attribute, 0)].source)
        : node.kind == graph::Node::Kind::kSubgraph ? of(node.result)
        : port.previous || (node.kind == graph::Node::Kind::kHost && !port.members.empty())
            ? node.type_name
            : of(node);
    return fmt::format("{}{}{}", whole, fmt::join(port.members, "."), fmt::join(port.swizzle, ""));
  }

 private:
  std::string of(const graph::Source& source) {
    if (source.kind == graph::Source::Kind::kConnection) return of(source.from);
    std::string text;
    for (const graph::Key& key : source.keys.keys) text += ir::to_string(key.value);
    for (const graph::Source& part : source.parts) text += of(part) + ',';
    return text;
  }

  std::string of(const graph::Node& node) {
    if (const auto [known, is_new] = known_.emplace(&node, node.type_name); !is_new)
      return known->second;
    std::string text = node.type_name;
    for (const graph::Attribute& attribute : node.attributes) text += ' ' + of(attribute.source);
    return known_[&node] = std::to_string(std::hash<std::string>()(text));
  }

  std::map<const graph::Node*, std::string> known_;
};

class RandomGraphEdits : public testing::Test {
 protected:
  graph::Graph load() {
    return graph::Graph::load(document_->file(), loader_, {.text = document_->text()});
  }
  std::string meaning() {
    const graph::Graph graph = load();
    return Meanings().of(graph.output());
  }
  void edit(const std::string& edits) { document_->edit(parse_value('[' + edits + ']').items); }

  const NodeView& random_node() {
    const std::vector<NodeView>& nodes = document_->analysis().nodes();
    const NodeView& node = nodes[dice_.below(nodes.size())];
    return node.yaml == nullptr ? random_node() : node;
  }

  /// None of these changes the picture.
  void rearrange() {
    const NodeView& node = random_node();
    const std::string id = node.address.id();
    const std::uint32_t kind = node.address.is_input ? 0 : dice_.below(4);
    if (kind == 1)
      return edit(fmt::format("{{op: move, node: {}, at: [{}, 7]}}", id, dice_.below(99)));
    if (kind == 2 && node.address.scope.empty() && !node.address.is_in_place()) {
      return edit(fmt::format("{{op: group, nodes: [{}]}}", id));
    }
    if (kind == 3) {
      const std::vector<std::string> copies =
          document_->edit(parse_value("[{op: duplicate, nodes: [" + id + "]}]").items);
      return edit(fmt::format("{{op: remove, node: {}}}", copies.at(0)));
    }
    edit(fmt::format("{{op: rename, node: {}, name: n{}}}", id, dice_.bits()));
  }

  /// Sets a float, connects it to something that the picker offers, and resets it.
  void rewire() {
    const NodeView& node = random_node();
    const auto is_plain_float = [](const AttributeView& one) {
      return one.type == ir::float_type() && one.declaration != nullptr &&
             one.values.keys.size() == 1 && !one.is_from_preset;
    };
    const auto attribute = std::ranges::find_if(node.attributes, is_plain_float);
    if (attribute == node.attributes.end() || !node.address.scope.empty() || node.address.is_input)
      return;
    const SlotName slot{node.address.id(), attribute->key};
    const std::string where = fmt::format("node: {}, key: {}", slot.node, slot.key);
    const std::string before = document_->text();
    const auto source = [&](const graph::Graph& graph) {
      return graph.find(slot.node)->find(slot.key)->source;
    };
    edit("{op: set, value: 0.625, " + where + '}');
    EXPECT_EQ(source(load()).keys.at(0).as_float(), 0.625F);
    EXPECT_LE(lines_lost(before, document_->text(), 1, 0), 1);
    std::vector<Choice> offered = sources(document_->analysis(), slot);
    std::erase_if(offered,
                  [](const Choice& one) { return one.from.find('/') != std::string::npos; });
    const Choice choice = offered.at(dice_.below(offered.size()));
    edit(fmt::format("{{op: connect, from: {}, steps: '{}', {}}}", choice.from, choice.steps,
                     where));
    const graph::Graph connected = load();
    EXPECT_EQ(source(connected).from.node->name, choice.from);
    edit("{op: set, value: 0.5, " + where + '}');
    ++rewired_;
  }

  test::Dice dice_{7};
  mdl::Loader loader_;
  std::optional<Document> document_;
  int rewired_ = 0;
};

TEST_F(RandomGraphEdits, LoadAsIntendedAndAreUndoneToTheByte) {
  for (const fs::path& file : example_graphs()) {
    const std::string start = styles_of(file)[dice_.below(6)];
    document_.emplace(file, start);
    const std::string intended = meaning();
    for (int i = 0; i < 6; ++i) {
      SCOPED_TRACE(document_->text());
      rearrange();
      ASSERT_EQ(meaning(), intended) << document_->undo_label() << '\n' << document_->text();
    }
    for (int i = 0; i < 3; ++i) rewire();
    while (!document_->undo_label().empty()) document_->undo();
    EXPECT_EQ(document_->text(), start);
  }
  EXPECT_GE(rewired_, 10);
}

}  // namespace
}  // namespace traxlab::studio
