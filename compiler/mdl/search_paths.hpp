// From the paths that modules write to files: the specification's section 2.2.
#pragma once

#include <filesystem>
#include <set>
#include <string>
#include <vector>

#include "compiler/ir/value.hpp"
#include "compiler/mdl/syntax/tree.hpp"

namespace traxlab::mdl {

/// Where a module's file is.
struct Place {
  std::filesystem::path file;     ///< absolute
  std::vector<std::string> name;  ///< its packages, and then its own name
  int root = -1;                  ///< which search path it is under, or -1; the library is 0
  /// This folder and those above it are searched after the search paths. May be empty.
  std::filesystem::path home;

  bool in_library() const { return root == 0; }
};

class SearchPaths {
 public:
  /// Throws InputError for one that is no folder.
  explicit SearchPaths(const std::vector<std::filesystem::path>& folders);

  const std::filesystem::path& library() const { return roots_.front(); }
  /// All but the library: those that were given, and those of the environment.
  std::vector<std::filesystem::path> users() const { return {roots_.begin() + 1, roots_.end()}; }

  /// Of a file that is named directly.
  Place place_of(const std::filesystem::path& file) const;
  /// Has modules found in `file` though it is not on disk.
  void imagine(const std::filesystem::path& file) { imagined_.insert(file); }

  /// Throws an InputError that says what was searched.
  Place find_module(const syntax::ModulePath& path, const Place& from, ir::Version version) const;
  /// Looking for a similar name, to `suggest`, reads whole folders.
  ir::Resource find_resource(const std::string& path, const Place& from, ir::Version version,
                             bool suggest) const;

 private:
  std::vector<std::filesystem::path> folders_for(const Place& from) const;
  bool has_module(const std::filesystem::path& file) const;
  Place find_absolute(const std::vector<std::string>& name, const Place& from) const;
  Place relative_place(const syntax::ModulePath& path, const Place& from) const;
  Place placed(Place place) const;

  std::vector<std::filesystem::path> roots_;
  std::set<std::filesystem::path> imagined_;
};

/// Relative to the current folder, if it is under that.
std::filesystem::path shown_path(const std::filesystem::path& path);

}  // namespace traxlab::mdl
