// Modules and named instances, edited in transactions while other threads read.
//
//   Database database({"materials"});
//   Transaction edit = database.begin();
//   edit.load_module("::example");
//   edit.store("mine", Instance(edit.definition("::example::glossy"), {{"rv", 0.8}}));
//   edit.commit();
//   CompiledMaterial compiled = database.snapshot().compile("mine", {.mode = Mode::kClass});
#pragma once

#include <filesystem>
#include <memory>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/material/compile.hpp"
#include "compiler/material/persistent_map.hpp"
#include "compiler/mdl/loader.hpp"
#include "support/error.hpp"

namespace traxlab::material {

/// The database at one moment. It never changes, never waits for a writer, and may outlive the
/// database. A name that it lacks throws an InputError with the choices.
class Snapshot {
 public:
  /// In order, with all that they import.
  std::vector<std::string> module_names() const;
  std::vector<std::string> instance_names() const;

  mdl::ModulePtr module(std::string_view name) const;
  /// "::example::glossy", or "::math::min(float,float)".
  Definition definition(std::string_view qualified_name) const;

  bool contains(std::string_view instance) const { return instances_.find(instance) != nullptr; }
  Instance instance(std::string_view name) const;
  /// An argument that calls whatever is stored under that name.
  Argument link(const std::string& name) const;
  /// The instance with each link replaced by the call that it names.
  Instance resolve(std::string_view name) const;
  CompiledMaterial compile(std::string_view name, const CompileOptions& options = {}) const;

 private:
  friend class Transaction;

  PersistentMap<ir::Module> modules_;
  PersistentMap<Instance> instances_;
};

/// Another transaction has changed an instance since this one began, and this one changed it too.
class Conflict : public InputError {
 public:
  using InputError::InputError;
};

struct DatabaseState;

/// Sees the snapshot that it began with, and its own changes, which others see once it commits.
/// One that is destroyed first aborts. Whatever throws has changed nothing. For one thread at a
/// time; any number may be open.
class Transaction : public Snapshot {
 public:
  Transaction(Transaction&&) = default;
  Transaction& operator=(Transaction&&) = default;

  /// As mdl::Loader's. A database reads each file once.
  mdl::ModulePtr load_module(const std::string& name);
  mdl::ModulePtr load_file(const std::filesystem::path& file);

  /// Adds or replaces.
  void store(const std::string& name, Instance instance);
  void remove(const std::string& name);
  /// `Instance::set` on a stored instance.
  void set(const std::string& name, std::string_view path, const Argument& argument);
  /// Likewise, to an MDL expression such as "color(1, 0, 0)".
  void set_expression(const std::string& name, std::string_view path, const std::string& text);

  /// All or nothing. Throws Conflict; or InputError if a link would dangle, loop or have the wrong
  /// type. The transaction then stays open.
  void commit();
  void abort();

 private:
  friend class Database;
  explicit Transaction(std::shared_ptr<DatabaseState> database);

  /// Throws std::logic_error once it has ended.
  DatabaseState& open_database() const;
  mdl::ModulePtr add(const mdl::ModulePtr& module);
  void write(const std::string& name, const std::shared_ptr<const Instance>& instance);
  /// What the database would be, were this committed on `latest`.
  Snapshot merged_into(Snapshot latest) const;

  std::shared_ptr<DatabaseState> database_;
  Snapshot start_;
  std::vector<mdl::ModulePtr> loaded_;
  std::set<std::string> written_;
};

/// Threads may share it.
class Database {
 public:
  explicit Database(const std::vector<std::filesystem::path>& search_paths = {});

  Transaction begin();
  /// What has been committed so far.
  Snapshot snapshot() const;
  /// Those of the modules loaded since the last call.
  std::vector<mdl::Diagnostic> take_warnings();

 private:
  std::shared_ptr<DatabaseState> state_;
};

/// Sets the argument at `path` to an MDL expression, which sees the exports of the instance's
/// module, and any other module by its qualified name. Diagnostics call the text `origin`.
void set_expression(Instance& instance, std::string_view path, const std::string& text,
                    mdl::Loader& loader, const std::string& origin,
                    const std::filesystem::path& folder = ".");

}  // namespace traxlab::material
