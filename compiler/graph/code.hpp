// Inline code: MDL in a graph's file, in which `$|path$` reads anything that the graph has.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "compiler/graph/document.hpp"

namespace traxlab::graph {

struct CodeReference {
  std::string path;
  Place place;
  std::size_t begin = 0;  ///< in the code
  std::size_t end = 0;
};

/// The scalar that holds a code node's code.
const Yaml& code_of(const Yaml& node);

/// Those outside comments and strings, in order.
std::vector<CodeReference> references_in(const Yaml& code);

/// The function whose parameters are `attributes`. One named `$|path$` stands for that text.
/// `documents` keeps it alive.
const ir::Function& compile_code(const Yaml& node, const std::string& name,
                                 const std::vector<Attribute>& attributes, const Document& document,
                                 mdl::Loader& loader, Documents& documents);

}  // namespace traxlab::graph
