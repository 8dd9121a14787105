#include "compiler/graph/document.hpp"

#include <algorithm>
#include <functional>
#include <set>

#include "compiler/graph/values.hpp"
#include "support/files.hpp"
#include "support/named_file.hpp"
#include "support/yaml_document.hpp"

namespace traxlab::graph {
namespace {

namespace fs = std::filesystem;

constexpr const char* kGraphFormat = "1";
constexpr std::size_t kMaxImportNesting = 64;
constexpr std::size_t kMaxNameBytes = 200;

void check_format(const Yaml& root) {
  const Yaml* format = root.find("format");
  if (format == nullptr)
    refuse(root.place, fmt::format("a graph begins with 'format: {}'", kGraphFormat));
  if (format->scalar("a number") == kGraphFormat) return;
  refuse(format->place, fmt::format("this traxlab reads graphs of format {}, not {}", kGraphFormat,
                                    format->description()));
}

void check_name(const Yaml& key) {
  if (is_name(key.text) && key.text.size() <= kMaxNameBytes) return;
  refuse(key.place,
         fmt::format("{} cannot be a name: use up to {} letters, digits and underscores, "
                     "and no digit first",
                     key.description(), kMaxNameBytes));
}

/// The value of a key that may be left out or empty.
const Yaml* optional_map(const Yaml& owner, std::string_view key) {
  const Yaml* map = owner.find(key);
  if (map == nullptr || map->kind == Yaml::Kind::kNull) return nullptr;
  map->expect_map(key);
  for (const Yaml& name : map->keys) check_name(name);
  return map;
}

void count_uses(const Yaml& yaml, const Document& document) {
  if (const Yaml* type = yaml.find("type")) {
    const auto found = document.subgraphs.find(type->text);
    if (found != document.subgraphs.end()) ++found->second->uses;
  }
  for (const Yaml& item : yaml.items) count_uses(item, document);
}

class DocumentReader {
 public:
  DocumentReader(mdl::Loader& loader, Documents& out) : loader_(loader), out_(out) {
    out.standard = NodeLibrary::standard(loader);
    out.module.imports = out.standard.modules();
    out.module.imports.push_back(loader.built_ins());
  }

  const Document& read(const fs::path& file, const LoadOptions& options) {
    Document& document = out_.documents.emplace_back();
    document.source = &out_.sources.emplace_back(ir::SourceFile{
        file, options.text ? with_line_feeds(*options.text) : read_text_file(file, kYamlFile)});
    out_.files.push_back(file);
    // So that `files_of` finds it among a material's modules.
    const auto stand_in = std::make_shared<ir::Module>();
    stand_in->source.path = file;
    out_.module.imports.push_back(stand_in);
    document.root = read_yaml(*document.source);
    document.root.expect_map("a graph");
    check_format(document.root);
    tolerate([&] {
      document.root.expect_keys(
          "a graph", {"format", "description", "import", "inputs", "nodes", "subgraphs", "output"});
    });
    for (const std::string& setting : options.settings) {
      apply_setting(setting, document.root, out_.sources.emplace_back());
    }
    document.library = out_.standard;
    importing_.push_back(fs::weakly_canonical(file));
    read_imports(document);
    read_[importing_.back()] = &document;
    importing_.pop_back();
    read_definitions(document);
    count_uses(document.root, document);
    return document;
  }

 private:
  void read_imports(Document& document) {
    const Yaml* imports = document.root.find("import");
    if (imports == nullptr || imports->kind == Yaml::Kind::kNull) return;
    for (const Yaml& name :
         imports->is_list() ? std::span(imports->items) : std::span(imports, 1)) {
      tolerate(
          [&] { at_place(name.place, [&] { import(name.scalar("a file's name"), document); }); });
    }
  }

  /// A sketch is read on past the error.
  void tolerate(const std::function<void()>& attempt) {
    const std::size_t depth = importing_.size();
    try {
      attempt();
    } catch (const mdl::CompileError& error) {
      if (!out_.is_sketch) throw;
      std::ranges::copy(error.diagnostics(), std::back_inserter(out_.errors));
      importing_.resize(depth);
    }
  }

  void import(const std::string& name, Document& document) {
    const fs::path file = named_file(document.source->path.parent_path(), name).lexically_normal();
    if (is_graph_file(file)) {
      const Document& other = imported_graph(file);
      if (other.body->nodes != nullptr) document.subgraphs[file.stem()] = other.body;
      for (Definition* subgraph : other.own_subgraphs) {
        document.subgraphs[written_names_.at(subgraph)] = subgraph;
      }
      return;
    }
    const mdl::ModulePtr module =
        name.starts_with("::") ? loader_.load_module(name) : loader_.load_file(file);
    out_.module.imports.push_back(module);
    document.library.add(module);
  }

  const Document& imported_graph(const fs::path& file) {
    const fs::path identity = fs::weakly_canonical(file);
    if (const auto known = read_.find(identity); known != read_.end()) return *known->second;
    if (auto step = std::ranges::find(importing_, identity); step != importing_.end()) {
      std::string cycle;
      for (; step != importing_.end(); ++step) cycle += step->filename().string() + " -> ";
      throw InputError("graphs cannot import each other, but here " + cycle +
                       file.filename().string());
    }
    if (importing_.size() >= kMaxImportNesting) {
      throw InputError(
          fmt::format("imports are nested more than {} levels deep", kMaxImportNesting));
    }
    return read(file, {});
  }

  void read_definitions(Document& document) {
    if (const Yaml* subgraphs = optional_map(document.root, "subgraphs")) {
      for (std::size_t i = 0; i < subgraphs->keys.size(); ++i) {
        const Yaml& name = subgraphs->keys[i];
        subgraphs->items[i].expect_keys("a subgraph", {"description", "inputs", "nodes", "output"});
        Definition& definition = define(name.text, name.place, subgraphs->items[i], document);
        document.own_subgraphs.push_back(&definition);
        document.subgraphs[name.text] = &definition;
      }
    }
    document.body =
        &define(document.source->path.stem(), document.root.place, document.root, document);
  }

  Definition& define(const std::string& name, const Place& place, const Yaml& yaml,
                     const Document& document) {
    Definition& definition = out_.definitions.emplace_back();
    written_names_[&definition] = definition.name = name;
    // The graph's own subgraphs keep their names, since settings go by those.
    const Yaml* reserved = out_.documents.front().root.find("subgraphs");
    const bool yields = &document != &out_.documents.front() && reserved != nullptr;
    for (int copy = 2; (yields && reserved->find(definition.name) != nullptr) ||
                       !names_.insert(definition.name).second;
         ++copy) {
      definition.name = fmt::format("{}_{}", name, copy);
    }
    definition.document = &document;
    definition.place = place;
    definition.nodes = optional_map(yaml, "nodes");
    definition.output = yaml.find("output");
    if (const Yaml* inputs = optional_map(yaml, "inputs")) {
      for (std::size_t i = 0; i < inputs->keys.size(); ++i) {
        add_member(definition, inputs->keys[i]);
        Definition::Input& input = definition.inputs.emplace_back();
        tolerate([&] { read_input(inputs->keys[i], inputs->items[i], document, input); });
        if (input.declaration.type == nullptr) input.declaration.type = ir::float_type();
      }
    }
    if (definition.nodes != nullptr) {
      for (const Yaml& key : definition.nodes->keys) add_member(definition, key);
    }
    return definition;
  }

  static void add_member(Definition& definition, const Yaml& key) {
    if (key.text == "time")
      refuse(key.place, "'time' is the graph's clock, so choose another name");
    if (definition.members.emplace(key.text, definition.members.size()).second) return;
    refuse(key.place, fmt::format("there is already an input named '{}'", key.text));
  }

  /// `gain: 0.5`, `count: int`, or `tint: {color: [1, 0, 0], range: [0, 1], description: ...}`.
  void read_input(const Yaml& key, const Yaml& yaml, const Document& document,
                  Definition::Input& input) {
    input = {{}, &yaml, key.place};
    ir::Variable& declaration = input.declaration;
    declaration.name = key.text;
    declaration.location = key.place.location;
    if (const ir::Type* named = document.library.find_value_type(yaml.text)) {
      declaration.type = named;
      input.fallback = nullptr;
    } else if (yaml.is_map() && yaml.find("keys") == nullptr) {
      read_input_keys(yaml, document, input);
    } else {
      declaration.type = suggested_type(yaml);
    }
    if (declaration.type == nullptr) {
      refuse(yaml.place,
             "an input needs a type, as in 'float3', '{int: 4}' or '{texture_2d: a.png}'");
    }
    if (input.fallback != nullptr && form_of(*input.fallback, declaration.type) == Form::kValue) {
      declaration.default_value =
          out_.module.arena.constant(value(*input.fallback, declaration.type), {});
    }
    if (const Yaml* range = yaml.find("range")) add_range(*range, declaration);
  }

  void read_input_keys(const Yaml& yaml, const Document& document, Definition::Input& input) {
    for (std::size_t i = 0; i < yaml.keys.size(); ++i) {
      const ir::Type* type = document.library.find_value_type(yaml.keys[i].text);
      if (type != nullptr && input.declaration.type == nullptr) {
        input.declaration.type = type;
        input.fallback = yaml.items[i].kind == Yaml::Kind::kNull ? nullptr : &yaml.items[i];
        continue;
      }
      std::vector<std::string> choices = {"description", "range"};
      if (input.declaration.type == nullptr) {
        for (const ir::Type* known : ir::built_in_types()) choices.push_back(known->name);
      }
      if (yaml.keys[i].choice("type or key", choices) != 0) continue;
      annotate(input.declaration, "::anno::description", {value(yaml.items[i], ir::string_type())});
    }
  }

  void add_range(const Yaml& range, ir::Variable& declaration) {
    const ir::Value ends = value(range, ir::array_type(declaration.type, 2));
    annotate(declaration, "::anno::soft_range", {ends[0], ends[1]});
  }

  void annotate(ir::Variable& declaration, const char* name, std::vector<ir::Value> arguments) {
    declaration.annotations.push_back(
        out_.module.arena.add(ir::Annotation{name, nullptr, std::move(arguments), {}}));
  }

  /// Its warnings come when the value is read again, as an attribute's.
  ir::Value value(const Yaml& yaml, const ir::Type* type) const {
    std::vector<mdl::Diagnostic> warnings;
    return ValueReader(loader_, warnings).read(yaml, type);
  }

  mdl::Loader& loader_;
  Documents& out_;

  std::vector<fs::path> importing_;
  std::map<fs::path, const Document*> read_;
  std::set<std::string> names_;
  std::map<const Definition*, std::string> written_names_;
};

}  // namespace

const std::string& Definition::member_name(std::size_t index) const {
  return index < inputs.size() ? inputs[index].declaration.name
                               : nodes->keys[index - inputs.size()].text;
}

void read_documents(const fs::path& file, const LoadOptions& options, mdl::Loader& loader,
                    Documents& documents) {
  DocumentReader(loader, documents).read(file, options);
}

bool is_name(std::string_view text) {
  const auto is_part = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; };
  return !text.empty() && std::isdigit(text.front() & 0xff) == 0 &&
         std::ranges::all_of(text, is_part);
}

}  // namespace traxlab::graph
