// A graph's files, read as far as their subgraphs and the types that their nodes may have.
#pragma once

#include <deque>
#include <map>
#include <string>
#include <unordered_map>
#include <vector>

#include "compiler/graph/graph.hpp"
#include "compiler/graph/library.hpp"
#include "compiler/graph/yaml.hpp"

namespace traxlab::graph {

struct Document;

/// A subgraph as it is written, or the body of a file.
struct Definition {
  struct Input {
    ir::Variable declaration;
    const Yaml* fallback = nullptr;  ///< its default
    Place place;
  };

  std::string name;  ///< no other definition has it
  const Document* document = nullptr;
  Place place;
  std::vector<Input> inputs;
  const Yaml* nodes = nullptr;   ///< a map, or null
  const Yaml* output = nullptr;  ///< null if it is left to the last node
  /// The inputs from 0, and then the nodes.
  std::unordered_map<std::string_view, std::size_t> members;
  int uses = 0;  ///< how many nodes name it as their type, in all files

  std::size_t member_count() const { return members.size(); }
  const std::string& member_name(std::size_t index) const;
};

struct Document {
  const ir::SourceFile* source = nullptr;
  Yaml root;
  NodeLibrary library;
  Definition* body = nullptr;
  std::vector<Definition*> own_subgraphs;
  std::map<std::string, Definition*, std::less<>> subgraphs;  ///< with those that it imports
};

/// Owns all that nodes point to.
struct Documents {
  NodeLibrary standard;
  std::deque<ir::SourceFile> sources;
  std::deque<Document> documents;  ///< the first is the graph's own
  std::deque<Definition> definitions;
  std::vector<std::filesystem::path> files;
  std::vector<mdl::Diagnostic> warnings;
  /// For an editor: as much as possible is read and checked, in spite of errors.
  bool is_sketch = false;
  std::vector<mdl::Diagnostic> errors;  ///< that a sketch was read past
  /// Imports every module that is used, so that a DAG which keeps it keeps them.
  ir::Module module;
};

void read_documents(const std::filesystem::path& file, const LoadOptions& options,
                    mdl::Loader& loader, Documents& documents);

/// Makes the file's YAML say what PATH=VALUE does. `origin` is given the text, for messages.
void apply_setting(const std::string& setting, Yaml& root, ir::SourceFile& origin);

/// Letters, digits and underscores, and no digit first.
bool is_name(std::string_view text);

}  // namespace traxlab::graph
