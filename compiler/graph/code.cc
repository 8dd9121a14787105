#include "compiler/graph/code.hpp"

#include <algorithm>
#include <set>

#include "support/text.hpp"

namespace traxlab::graph {
namespace {

bool is_word_character(char c) { return std::isalnum(c & 0xff) != 0 || c == '_'; }

/// The code with its comments and strings blanked out.
std::string without_comments(std::string code) {
  int open_comments = 0;
  char closer = '\0';  // of a string or a line's comment
  for (std::size_t i = 0; i < code.size(); ++i) {
    const std::string_view pair = std::string_view(code).substr(i, 2);
    std::size_t blanked = 1;
    if (closer != '\0') {
      if (closer == '"' && pair[0] == '\\') blanked = pair.size();
      if (pair[0] == closer) closer = '\0';
    } else if (pair == "/*" || (pair == "*/" && open_comments > 0)) {
      open_comments += pair == "/*" ? 1 : -1;
      blanked = 2;
    } else if (open_comments == 0) {
      if (pair != "//" && pair[0] != '"') continue;
      closer = pair[0] == '"' ? '"' : '\n';
    }
    code.replace(i, blanked, blanked, ' ');
    i += blanked - 1;
  }
  return code;
}

bool has_return(const std::string& code) {
  constexpr std::string_view kWord = "return";
  const std::string text = ' ' + without_comments(code) + ' ';
  for (std::size_t at = text.find(kWord); at != std::string::npos; at = text.find(kWord, at + 1)) {
    if (!is_word_character(text[at - 1]) && !is_word_character(text[at + kWord.size()]))
      return true;
  }
  return false;
}

[[noreturn]] void refuse_at(const Yaml& code, ir::Location location, const std::string& cause) {
  Place place = code.place;
  place.location = location;
  refuse(place, cause);
}

/// Or the parser would complain of the ';' or '}' that is put after the code.
void refuse_open_bracket(const Yaml& code, const std::vector<ir::Location>& locations) {
  const std::string text = without_comments(code.text);
  std::vector<std::size_t> open;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const std::size_t kind = std::string_view("([{)]}").find(text[i]);
    if (kind < 3) {
      open.push_back(i);
    } else if (kind != std::string_view::npos) {
      if (open.empty() || text[open.back()] != "([{"[kind - 3]) return;  // the parser finds that
      open.pop_back();
    }
  }
  if (open.empty()) return;
  refuse_at(code, locations[open.back()],
            fmt::format("this '{}' is never closed", text[open.back()]));
}

/// Likewise for "a +".
void refuse_last_operator(const Yaml& code, const std::vector<ir::Location>& locations) {
  const std::string text = without_comments(code.text);
  const std::size_t last = text.find_last_not_of(" \t\r\n");
  if (last == std::string::npos) refuse(code.place, "this code is only a comment");
  if (std::string_view("+-*/%<>=!~&|^?:,").find(text[last]) == std::string_view::npos) return;
  if (trim(text).ends_with("++") || trim(text).ends_with("--")) return;
  refuse_at(code, locations[last],
            fmt::format("expected an expression after '{}', but the code ends", text[last]));
}

std::string as_identifier(std::string text) {
  std::ranges::replace_if(
      text, [](char c) { return !is_word_character(c); }, '_');
  return text;
}

/// A reference's variable is as long as the reference, and reads like it in a message.
std::map<std::string, std::string> variable_names(const std::vector<Attribute>& attributes) {
  std::map<std::string, std::string> names;
  std::set<std::string> taken;
  for (const Attribute& attribute : attributes) {
    std::string name = as_identifier(attribute.name);
    while (!taken.insert(name).second) name += '_';
    names[attribute.name] = name;
  }
  return names;
}

void append_code(mdl::Embedded& source, std::string_view text, ir::Location location) {
  source.text += text;
  source.places.insert(source.places.end(), text.size(), location);
}

void append_body(mdl::Embedded& source, const Yaml& code,
                 const std::map<std::string, std::string>& names) {
  const std::vector<ir::Location> locations = locations_in(code);
  refuse_open_bracket(code, locations);
  refuse_last_operator(code, locations);
  const bool is_block = has_return(code.text);
  append_code(source, is_block ? "{" : "= ", locations.front());
  std::size_t copied = 0;
  const auto copy_to = [&](std::size_t end) {
    for (; copied < end; ++copied) append_code(source, {&code.text[copied], 1}, locations[copied]);
  };
  for (const CodeReference& reference : references_in(code)) {
    copy_to(reference.begin);
    append_code(source, ' ' + names.at("$|" + reference.path + '$') + ' ', locations[copied]);
    copied = reference.end;
  }
  copy_to(code.text.size());
  const bool is_closed = trim(without_comments(code.text)).ends_with(';');
  append_code(source, is_block ? "\n}" : is_closed ? "\n" : "\n;", locations.back());
  source.places.push_back(locations.back());
}

/// ::math and the helpers of frames hide the library's nodes, and what the graph imports hides
/// both.
std::vector<mdl::ModulePtr> visible_modules(const Document& document, mdl::Loader& loader) {
  std::vector<mdl::ModulePtr> modules = document.library.modules();
  const auto first_own = std::ranges::find(modules, false, &ir::Module::in_library);
  modules.insert(first_own,
                 {loader.load_module("::traxlab::lighting"),
                  loader.load_module("::traxlab::pixels"), loader.load_module("::math")});
  return modules;
}

}  // namespace

const Yaml& code_of(const Yaml& node) {
  const Yaml& code = node.is_map() ? *node.find("code") : node;
  if (trim(code.scalar("code")).empty()) refuse(code.place, "this code is empty");
  return code;
}

std::vector<CodeReference> references_in(const Yaml& code) {
  const std::string text = without_comments(code.text);
  std::vector<CodeReference> references;
  std::size_t begin = text.find('$');
  const std::vector<ir::Location> locations =
      begin == std::string::npos ? std::vector<ir::Location>() : locations_in(code);
  for (; begin != std::string::npos; begin = text.find('$', references.back().end)) {
    Place place = code.place;
    place.location = locations[begin];
    const std::size_t end = text.find_first_of("$(;\n", begin + 1);
    if (text[begin + 1] != '|' || end == std::string::npos || text[end] != '$') {
      refuse(place, "in code, the graph is read as $|node$ or $|node.attribute$");
    }
    references.push_back(
        {std::string(trim(text.substr(begin + 2, end - begin - 2))), place, begin, end + 1});
  }
  return references;
}

const ir::Function& compile_code(const Yaml& node, const std::string& name,
                                 const std::vector<Attribute>& attributes, const Document& document,
                                 mdl::Loader& loader, Documents& documents) {
  const Yaml& code = code_of(node);
  const std::map<std::string, std::string> names = variable_names(attributes);
  mdl::Embedded source;
  append_code(source, "mdl 1.10; export ", code.place.location);
  const Yaml* returns = node.find("returns");
  append_code(source, returns != nullptr ? returns->scalar("a type") : "auto",
              (returns != nullptr ? returns : &code)->place.location);
  append_code(source, fmt::format(" code_of_{}(", as_identifier(name.substr(0, 100))),
              code.place.location);
  for (const Attribute& attribute : attributes) {
    ir::Location location = attribute.source.place.location;
    if (location.file != code.place.location.file) location = code.place.location;
    append_code(source,
                fmt::format("{}{}{} {}", &attribute == attributes.data() ? "" : ", ",
                            attribute.type->is_resource() ? "uniform " : "",
                            attribute.type->qualified_name(), names.at(attribute.name)),
                location);
  }
  append_code(source, ") ", code.place.location);
  append_body(source, code, names);

  const mdl::ModulePtr module = loader.load_embedded(source, visible_modules(document, loader));
  documents.module.imports.push_back(module);
  return *module->functions.front();
}

}  // namespace traxlab::graph
