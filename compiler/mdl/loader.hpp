// The MDL front end: source files in, checked modules out.
//
// compiler/library is searched before the users' folders (library/a/b.mdl is ::a::b). Its files
// declare `mdl 1.11;`, and have these additions to the language:
//
//   export float sqrt(float a) [[ intrinsic("sqrt") ]];   the body is that ir::Op
//   export float3 normal() varying [[ external() ]];      no body: ir::Function::external
//   for (T : float2, float3, color; S : float, float, float) {   once for each column of types
//     export T lerp(T a, T b, S l) { return a + (b - a) * l; }
//     export T pow(T a, S b) [[ elementwise() ]];          the scalar overload on each element
//   }
//   [[ since(1, 6) ]], [[ removed(1, 4) ]]   on a function, type, constant or enumerator: which
//       versions of MDL see it. On a parameter too: other versions get its default.
//
// What the files in library/base declare is named as if ::base had declared it.
// There, any function may take and return distribution functions, and reserved words are names.
// Their bodies see every version's declarations. `material` and its parts are in builtins.mdl.
#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "compiler/ir/module.hpp"
#include "compiler/mdl/diagnostics.hpp"
#include "compiler/mdl/embedded.hpp"

namespace traxlab::mdl {

using ModulePtr = std::shared_ptr<const ir::Module>;

/// An expression, and the module that keeps it alive.
struct Expression {
  ModulePtr owner;
  const ir::Expr* expr = nullptr;
};

/// Loads each module once. Every function throws CompileError for a module with errors, and
/// InputError for one that is not there. For one thread at a time.
class Loader {
 public:
  /// The folders of --mdl-path, in order. Those of MDL_USER_PATH and MDL_SYSTEM_PATH follow them.
  explicit Loader(const std::vector<std::filesystem::path>& search_paths = {});
  ~Loader();

  /// A file under no search path brings its own: the folders above it, nearest first.
  ModulePtr load_file(const std::filesystem::path& file);
  /// By a name such as "::nvidia::core_definitions" or "::math".
  ModulePtr load_module(const std::string& name);
  /// As if `file` held `text`; it need not exist. It replaces an earlier module from that file.
  ModulePtr load_source(const std::filesystem::path& file, std::string text);

  /// The module that exports `material`, its parts and `intensity_mode`.
  ModulePtr built_ins();

  /// Checks text such as `color(1, 0, 0)` or `::base::file_texture(texture_2d("a.png")).tint`, and
  /// converts it to `type` unless that is null. It sees the exports of `context`, which may be
  /// null, the enumerators of `type`, and any module by its qualified name. Resources are relative
  /// to `folder`. Diagnostics call the text `origin`.
  Expression check_expression(const std::string& text, const ir::Type* type,
                              const ModulePtr& context, const std::string& origin,
                              const std::filesystem::path& folder = ".");

  /// A module that nothing can import, whose locations are in the file that it is embedded in. That
  /// file must outlive it. It sees the exports of `contexts`, of which the later hide the earlier,
  /// and any module by its qualified name.
  ModulePtr load_embedded(const Embedded& source, const std::vector<ModulePtr>& contexts);

  /// The resource that `path` names in a module that lies beside `file`.
  ir::Resource find_resource(const std::string& path, const std::filesystem::path& file) const;

  /// Those of the modules loaded since the last call, such as for a texture that is not there.
  std::vector<Diagnostic> take_warnings();

 private:
  class Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace traxlab::mdl
