// Spells types, values and operations in MDL, for a module that is being written.
#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "compiler/ir/module.hpp"

namespace traxlab::material {

/// Whether a module may declare it.
bool is_identifier(std::string_view name);
/// Throws InputError unless it is one.
void check_material_name(const std::string& name);

/// `head(a, b)`, with an argument a line if it is long.
std::string call_text(const std::string& head, const std::vector<std::string>& arguments);

/// MDL multiplies and divides a matrix element by element only by a scalar, so the operands of such
/// an operation are to be spelled without their kSplat.
bool scales_matrix(ir::Op op, const ir::Type* type);

class MdlText {
 public:
  static constexpr ir::Version kVersion = 110;
  /// An expression that lies deeper is given a name.
  static constexpr int kMostNesting = 12;

  struct Operand {
    const ir::Type* type = nullptr;
    std::string text;
    const ir::Value* value = nullptr;  ///< if it is a constant
  };

  MdlText(const std::filesystem::path& file,
          const std::vector<std::filesystem::path>& search_paths);
  MdlText(const MdlText&) = delete;
  MdlText& operator=(const MdlText&) = delete;
  virtual ~MdlText() = default;

  /// With all that it imports, so that `search_paths` can find those that are named.
  void know_modules(const std::shared_ptr<const ir::Module>& module);
  /// Null if it is not known.
  const ir::Module* module(const std::string& name) const;
  /// Imports the module, and gives what goes before a name of its.
  std::string prefix(const std::string& module);

  std::string name_of(const ir::Type* type);
  std::string text_of(const ir::Value& value);
  std::string operation_text(ir::Op op, const ir::Type* type, const std::vector<Operand>& operands);

  /// The version, and the imports so far.
  std::string header() const;
  /// Those given, and then any others that the text so far needs.
  const std::vector<std::filesystem::path>& search_paths() const { return roots_; }

 protected:
  /// Of a type that is no array, or of one of an enum's values.
  virtual std::string spelling(const ir::Type* type, const std::string& name);

 private:
  void add_root(const std::filesystem::path& folder);
  std::string path_of(const ir::Resource& resource);
  std::string scalar_text(const Operand& matrix);

  std::filesystem::path folder_;
  std::vector<std::filesystem::path> roots_;
  std::set<const ir::Module*> seen_modules_;
  std::map<std::string, const ir::Module*> modules_;
  std::set<std::string> imports_;
};

}  // namespace traxlab::material
