#include "app/graph/node_reference.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "app/console/text_table.hpp"
#include "app/profile/source_files.hpp"
#include "compiler/graph/node.hpp"
#include "compiler/graph/values.hpp"

namespace traxlab::app {
namespace {

using Cells = std::vector<std::string>;

constexpr const char* kReferenceIntroduction = R"(# Nodes

Every type of node that a [graph](graphs.md) may use without importing it. `traxlab nodes --markdown`
writes this page from [the library](../compiler/library/traxlab/nodes), and `traxlab nodes NAME`
shows one node.

A node with several types takes the one that fits what it is given. An attribute without a default
must be given. Changing a *variation* compiles new code.
)";

std::string described(std::span<const ir::Annotation* const> annotations) {
  return printable(graph::annotation_text(annotations, "::anno::description"));
}

void add_once(Cells& cells, const std::string& cell) {
  if (!cell.empty() && std::ranges::count(cells, cell) == 0) cells.push_back(cell);
}

std::string joined(const Cells& cells, std::string_view separator = ", ") {
  return fmt::to_string(fmt::join(cells, separator));
}

std::string written_type(const ir::Type* type) {
  return type->is_deferred_array() ? type->element->name + "[]" : type->name;
}

std::string result_types(const graph::NodeType& type) {
  Cells names;
  for (const ir::Function* function : type.overloads)
    add_once(names, written_type(function->result));
  return joined(names);
}

std::string attribute_notes(const ir::Variable& parameter) {
  Cells notes;
  add_once(notes, described(parameter.annotations));
  Cells choices;
  for (const ir::Enumerator& enumerator : parameter.type->enumerators)
    choices.push_back('`' + enumerator.name + '`');
  if (!choices.empty()) notes.push_back("One of " + joined(choices));
  for (const auto& [name, word] :
       {std::pair("::anno::hard_range", "From"), {"::anno::soft_range", "Usually"}}) {
    if (const ir::Annotation* range = ir::find_annotation(parameter.annotations, name)) {
      notes.push_back(fmt::format("{} {} to {}", word, graph::to_yaml(range->arguments[0]),
                                  graph::to_yaml(range->arguments[1])));
    }
  }
  if (graph::Attribute{.name = {}, .declaration = &parameter}.is_variation())
    notes.emplace_back("A variation");
  return joined(notes, ". ");
}

/// Name, types, default and notes: of each attribute, and then of each field of the output.
std::vector<Cells> attribute_rows(const graph::NodeType& type) {
  std::vector<Cells> rows;
  std::vector<Cells> types;
  for (const ir::Function* function : type.overloads) {
    for (const ir::Variable* parameter : function->parameters) {
      if (!graph::is_attribute(*parameter)) continue;
      const std::string key = graph::attribute_key(parameter->name);
      const std::size_t index =
          std::ranges::find(rows, key, [](const Cells& row) { return row[0]; }) - rows.begin();
      if (index == rows.size()) {
        rows.push_back(
            {key, "", written_default(parameter->default_value), attribute_notes(*parameter)});
        types.emplace_back();
      }
      add_once(types[index], written_type(parameter->type));
    }
  }
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const bool follows = types[i].size() > 1 && joined(types[i]) == result_types(type);
    rows[i][1] = follows ? "as the output" : joined(types[i]);
  }
  for (const ir::Field& field : type.overloads.front()->result->fields) {
    const std::string notes = described(field.annotations);
    if (!notes.empty()) rows.push_back({"out." + field.name, field.type->name, "", notes});
  }
  return rows;
}

std::string summary_of(const graph::NodeType& type) {
  return described(type.overloads.front()->annotations);
}

std::string markdown_text(const std::string& text) {
  std::string escaped;
  for (const char c : text) escaped += c == '|' ? "\\|" : c == '<' ? "&lt;" : std::string(1, c);
  return escaped;
}

std::string markdown_of(const graph::NodeType& type) {
  const std::string summary = markdown_text(summary_of(type));
  std::string text = fmt::format("\n### {}\n\n{}{}Gives {}.\n", type.name, summary,
                                 summary.empty() ? "" : ". ", result_types(type));
  const std::vector<Cells> rows = attribute_rows(type);
  if (!rows.empty()) text += "\n| Attribute | Type | Default | |\n|---|---|---|---|\n";
  for (const Cells& row : rows) {
    text += fmt::format("| `{}` | {} | {} | {} |\n", row[0], row[1], markdown_text(row[2]),
                        markdown_text(row[3]));
  }
  return text;
}

/// Calls `visit` with each run of types that have one category.
template <class Visit>
void for_each_category(const NodeTypes& types, const Visit& visit) {
  for (auto first = types.begin(); first != types.end();) {
    const auto end = std::find_if(first, types.end(), [&](const graph::NodeType* type) {
      return type->category != (*first)->category;
    });
    visit(printable((*first)->category), std::span(first, end));
    first = end;
  }
}

}  // namespace

std::string written_default(const ir::Expr* value) {
  if (value == nullptr) return "";
  if (value->kind == ir::ExprKind::kVariable) return "as " + value->variable->name;
  if (value->is_constant() && !value->type->declarative) {
    const bool is_nothing =
        !value->type->fields.empty() && value->value == ir::Value::zero(value->type);
    return is_nothing ? "none" : printable(graph::to_yaml(value->value));
  }
  if (value->kind == ir::ExprKind::kCall)
    return value->function->name + (value->operands.empty() ? "()" : "(...)");
  return value->type->declarative ? "none" : "computed";
}

std::string node_list(const NodeTypes& types, const Style& style) {
  std::string text;
  for_each_category(types, [&](const std::string& category, const auto& members) {
    TextTable table("ll", {category, ""});
    for (const graph::NodeType* type : members) table.add({type->name, summary_of(*type)});
    text += (text.empty() ? "" : "\n") + table.text(style);
  });
  return text;
}

std::string node_description(const graph::NodeType& type, const Style& style) {
  TextTable table("llll", {"Attributes", "type", "default", ""});
  for (Cells& row : attribute_rows(type)) table.add(std::move(row));
  return fmt::format("{}: {}\nGives {}.\n{}", style.bold(type.name), summary_of(type),
                     result_types(type), table.empty() ? "" : '\n' + table.text(style));
}

std::string node_reference(const NodeTypes& types) {
  std::string index = "\n| Category | Nodes |\n|---|---|\n";
  std::string sections;
  for_each_category(types, [&](const std::string& category, const auto& members) {
    Cells links;
    sections += fmt::format("\n## Category: {}\n", markdown_text(category));
    for (const graph::NodeType* type : members) {
      links.push_back(fmt::format("[{0}](#{0})", type->name));
      sections += markdown_of(*type);
    }
    index += fmt::format("| {} | {} |\n", markdown_text(category), joined(links));
  });
  return kReferenceIntroduction + index + sections;
}

}  // namespace traxlab::app
