#include "compiler/material/database.hpp"

#include <algorithm>
#include <map>
#include <mutex>
#include <stdexcept>

#include "support/choices.hpp"

namespace traxlab::material {

struct DatabaseState {
  explicit DatabaseState(const std::vector<std::filesystem::path>& paths) : loader(paths) {}

  Snapshot read() {
    const std::lock_guard lock(reading);
    return latest;
  }

  std::mutex loading;
  mdl::Loader loader;
  std::mutex committing;
  std::mutex reading;  // held only to copy `latest`
  Snapshot latest;
};

namespace {

template <class Item>
std::vector<std::string> names_in(const PersistentMap<Item>& map) {
  std::vector<std::string> names;
  map.for_each([&](const std::string& name, const auto&) { names.push_back(name); });
  return names;
}

template <class Item>
std::shared_ptr<const Item> entry_in(const PersistentMap<Item>& map, std::string_view kind,
                                     std::string_view name) {
  std::shared_ptr<const Item> item = map.find(name);
  if (!item) throw InputError(unknown_choice_message(kind, name, names_in(map)));
  return item;
}

/// Replaces links by calls. Two links to one instance become one shared call.
class LinkResolver {
 public:
  explicit LinkResolver(const Snapshot& snapshot) : snapshot_(snapshot) {}

  Argument follow(const std::string& name) {
    if (const auto found = calls_.find(name); found != calls_.end()) return found->second;
    if (const auto again = std::ranges::find(chain_, name); again != chain_.end()) {
      std::string loop;
      for (auto step = again; step != chain_.end(); ++step) loop += *step + " -> ";
      throw InputError(fmt::format("these instances call each other: {}{}", loop, name));
    }
    if (!chain_.empty() && !snapshot_.contains(name)) {
      throw InputError(
          fmt::format("'{}' has a link to '{}', which is not there", chain_.back(), name));
    }
    chain_.push_back(name);
    Argument call = resolve(snapshot_.instance(name));
    chain_.pop_back();
    return calls_.emplace(name, std::move(call)).first->second;
  }

 private:
  Instance resolve(Instance instance) {
    for (std::size_t i = 0; i < instance.given().size(); ++i) {
      if (const std::optional<Argument>& given = instance.given()[i]) {
        instance.set(instance.definition().function().parameters[i]->name, resolve(*given));
      }
    }
    return instance;
  }

  Argument resolve(const Argument& argument) {
    if (argument.kind() == Argument::Kind::kValue) return argument;
    if (const auto found = known_.find(argument.identity()); found != known_.end()) {
      return found->second;
    }
    if (++depth_ > Argument::kMaxDepth) {
      throw InputError(
          fmt::format("'{}' nests more than {} calls deep", chain_.front(), Argument::kMaxDepth));
    }
    Argument resolved = resolve_anew(argument);
    --depth_;
    return known_.emplace(argument.identity(), std::move(resolved)).first->second;
  }

  Argument resolve_anew(const Argument& argument) {
    if (argument.kind() == Argument::Kind::kCall) {
      return {resolve(argument.call()), argument.location()};
    }
    if (argument.kind() == Argument::Kind::kOperation) {
      std::vector<Argument> operands;
      for (const Argument& operand : argument.operands()) operands.push_back(resolve(operand));
      return Argument::operation(argument.op(), argument.type(), std::move(operands),
                                 argument.location());
    }
    Argument call = follow(argument.link_name());
    if (call.type() != argument.type()) {
      throw InputError(fmt::format("'{}' needs '{}' to give {}, not {}", chain_.back(),
                                   argument.link_name(), argument.type()->name, call.type()->name));
    }
    return call;
  }

  const Snapshot& snapshot_;
  std::vector<std::string> chain_;
  int depth_ = 0;
  std::map<std::string, Argument> calls_;
  std::unordered_map<const void*, Argument> known_;  // the snapshot keeps the keys alive
};

/// Adds the module and its imports to `modules`, and those that are new there to `added`.
void add_module(const mdl::ModulePtr& module, PersistentMap<ir::Module>& modules,
                std::vector<mdl::ModulePtr>& added) {
  const mdl::ModulePtr known = modules.find(module->name);
  // The parts of a library module go by its name.
  if (known == module || module->name.empty() || (known && module->in_library)) return;
  if (known) {
    throw InputError(module->source.path, fmt::format("the database has another module {}, from {}",
                                                      module->name, known->source.path.string()));
  }
  modules.set(module->name, module);
  added.push_back(module);
  for (const mdl::ModulePtr& imported : module->imports) add_module(imported, modules, added);
}

}  // namespace

std::vector<std::string> Snapshot::module_names() const { return names_in(modules_); }
std::vector<std::string> Snapshot::instance_names() const { return names_in(instances_); }

mdl::ModulePtr Snapshot::module(std::string_view name) const {
  return entry_in(modules_, "module", name);
}

Definition Snapshot::definition(std::string_view qualified_name) const {
  const std::size_t colons = qualified_name.substr(0, qualified_name.find('(')).rfind("::");
  if (colons == std::string_view::npos || colons == 0) {
    throw InputError(fmt::format("'{}' is not a name such as ::module::name", qualified_name));
  }
  return find_definition(module(qualified_name.substr(0, colons)),
                         qualified_name.substr(colons + 2));
}

Instance Snapshot::instance(std::string_view name) const {
  return *entry_in(instances_, "instance", name);
}

Argument Snapshot::link(const std::string& name) const {
  return Argument::link(name, instance(name).type());
}

Instance Snapshot::resolve(std::string_view name) const {
  return LinkResolver(*this).follow(std::string(name)).call();
}

CompiledMaterial Snapshot::compile(std::string_view name, const CompileOptions& options) const {
  return material::compile(resolve(name), options);
}

Transaction::Transaction(std::shared_ptr<DatabaseState> database)
    : Snapshot(database->read()), database_(std::move(database)), start_(*this) {}

DatabaseState& Transaction::open_database() const {
  if (!database_) throw std::logic_error("the transaction has ended");
  return *database_;
}

mdl::ModulePtr Transaction::add(const mdl::ModulePtr& module) {
  PersistentMap<ir::Module> modules = modules_;
  std::vector<mdl::ModulePtr> added;
  add_module(module, modules, added);
  modules_ = std::move(modules);
  loaded_.insert(loaded_.end(), added.begin(), added.end());
  return module;
}

mdl::ModulePtr Transaction::load_module(const std::string& name) {
  const std::lock_guard lock(open_database().loading);
  return add(database_->loader.load_module(name));
}

mdl::ModulePtr Transaction::load_file(const std::filesystem::path& file) {
  const std::lock_guard lock(open_database().loading);
  return add(database_->loader.load_file(file));
}

void Transaction::write(const std::string& name, const std::shared_ptr<const Instance>& instance) {
  open_database();
  instances_.set(name, instance);
  written_.insert(name);
}

void Transaction::store(const std::string& name, Instance instance) {
  write(name, std::make_shared<const Instance>(std::move(instance)));
}

void Transaction::remove(const std::string& name) {
  entry_in(instances_, "instance", name);
  write(name, nullptr);
}

void Transaction::set(const std::string& name, std::string_view path, const Argument& argument) {
  store(name, instance(name).set(path, argument));
}

void Transaction::set_expression(const std::string& name, std::string_view path,
                                 const std::string& text) {
  Instance edited = instance(name);
  const std::lock_guard lock(open_database().loading);
  material::set_expression(edited, path, text, database_->loader, std::string(path));
  store(name, std::move(edited));
}

Snapshot Transaction::merged_into(Snapshot latest) const {
  std::vector<mdl::ModulePtr> added;
  for (const mdl::ModulePtr& module : loaded_) add_module(module, latest.modules_, added);

  bool may_break_links = false;
  for (const std::string& name : written_) {
    const std::shared_ptr<const Instance> before = latest.instances_.find(name);
    const std::shared_ptr<const Instance> after = instances_.find(name);
    if (before != start_.instances_.find(name)) {
      throw Conflict(fmt::format("another transaction has changed '{}'", name));
    }
    may_break_links = may_break_links || (before && (!after || after->type() != before->type()));
    latest.instances_.set(name, after);
  }
  LinkResolver resolver(latest);
  for (const std::string& name : written_) {
    if (latest.contains(name)) resolver.follow(name);
  }
  if (may_break_links) {
    for (const std::string& name : latest.instance_names()) resolver.follow(name);
  }
  return latest;
}

void Transaction::commit() {
  DatabaseState& database = open_database();
  {
    const std::lock_guard committing(database.committing);
    Snapshot merged = merged_into(database.read());
    const std::lock_guard reading(database.reading);
    std::swap(database.latest, merged);
  }
  database_.reset();
}

void Transaction::abort() {
  open_database();
  static_cast<Snapshot&>(*this) = start_;
  database_.reset();
}

Database::Database(const std::vector<std::filesystem::path>& search_paths)
    : state_(std::make_shared<DatabaseState>(search_paths)) {}

Transaction Database::begin() { return Transaction(state_); }

Snapshot Database::snapshot() const { return state_->read(); }

std::vector<mdl::Diagnostic> Database::take_warnings() {
  const std::lock_guard lock(state_->loading);
  return state_->loader.take_warnings();
}

void set_expression(Instance& instance, std::string_view path, const std::string& text,
                    mdl::Loader& loader, const std::string& origin,
                    const std::filesystem::path& folder) {
  const ir::Type* type = instance.type_at(path);
  const mdl::Expression checked =
      loader.check_expression(text, type->is_deferred_array() ? nullptr : type,
                              instance.definition().owner(), origin, folder);
  instance.set(path, Argument::expression(*checked.expr, checked.owner));
}

}  // namespace traxlab::material
