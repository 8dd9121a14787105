#include "compiler/mdl/loader.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "compiler/mdl/check/checker.hpp"
#include "compiler/mdl/limits.hpp"
#include "compiler/mdl/module_names.hpp"
#include "compiler/mdl/search_paths.hpp"
#include "compiler/mdl/syntax/parser.hpp"
#include "support/files.hpp"

namespace traxlab::mdl {

namespace fs = std::filesystem;

namespace {

constexpr SizeLimit kMdlFile = {"an MDL file", kMaxSourceBytes};

}  // namespace

class Loader::Impl {
 public:
  explicit Impl(const std::vector<fs::path>& search_paths) : paths_(search_paths) {}

  ModulePtr load_file(const fs::path& file) {
    begin(false);
    return finish(load(paths_.place_of(file), file), file.string());
  }

  ModulePtr load_module(const std::string& name) {
    begin(true);
    const syntax::ModulePath path{true, split_module_name(name), {}};
    for (const std::string& part : path.parts) {
      if (is_valid_module_part(part)) continue;
      throw InputError(fmt::format("{} is not the name of a module", ir::quote(name)));
    }
    const Place place = find(path, {{}, {}, -1, last_home_}, kNewestVersion);
    return finish(load(place, shown_path(place.file)), name);
  }

  ModulePtr load_source(const fs::path& file, std::string text) {
    begin(true);
    const Place place = paths_.place_of(file);
    if (text.starts_with("\xef\xbb\xbf")) text.erase(0, 3);
    // Those that import the old module must not be imported by the new one, and later get it.
    std::map<fs::path, Loaded> stale = take_with_importers(place.file);
    ModulePtr module = compile(place, file, text);
    if (module == nullptr) modules_.merge(stale);
    finish(module, file.string());
    paths_.imagine(place.file);
    sources_[place.file] = std::move(text);
    return module;
  }

  ModulePtr built_ins() {
    const Place place{paths_.library() / "builtins.mdl", {}, 0, {}};
    return throw_unless(load(place, place.file), place.file.string());
  }

  Expression check_expression(const std::string& text, const ir::Type* type,
                              const ModulePtr& context, const std::string& origin,
                              const fs::path& folder) {
    begin(true);
    kMdlFile.check(origin, text.size());
    const fs::path home = fs::canonical(folder);
    Place place{home / "expression", {"expression"}, -1, home};
    Place modules_from = place;
    for (const auto& entry : modules_) {
      if (entry.second.module == context && !entry.second.place.home.empty())
        modules_from = entry.second.place;
    }
    const auto module = std::make_shared<ir::Module>();
    module->version = kNewestVersion;
    module->source = {origin, text};
    Reporter reporter(diagnostics_);
    Surroundings surroundings(*this, *module, modules_from, place, reporter);
    const ir::Expr* expression = nullptr;
    try {
      const syntax::Tree tree = syntax::Parser::parse_expression(module->source, reporter);
      expression = Checker(*module, tree, surroundings, reporter).check_expression(type, context);
    } catch (const Abandoned&) {
      reporter.fail();
    }
    return {finish(reporter.failed() ? nullptr : module, origin), expression};
  }

  ModulePtr load_embedded(const Embedded& source, const std::vector<ModulePtr>& contexts) {
    begin(true);
    const ir::SourceFile& file = *source.places.front().file;
    const Place place = paths_.place_of(file.path);
    const auto module = std::make_shared<ir::Module>();
    module->source.path = file.path;
    Reporter reporter(diagnostics_);
    Surroundings surroundings(*this, *module, place, place, reporter);
    try {
      const syntax::Tree tree = syntax::Parser::parse_module(file, false, reporter, &source);
      module->version = tree.version;
      Checker(*module, tree, surroundings, reporter).check_open_module(contexts);
    } catch (const Abandoned&) {
      reporter.fail();
    }
    return finish(reporter.failed() ? nullptr : module, file.path.string());
  }

  ir::Resource find_resource(const std::string& path, const fs::path& file) const {
    return paths_.find_resource(path, paths_.place_of(file), kNewestVersion, true);
  }

  std::vector<Diagnostic> take_warnings() { return std::exchange(warnings_, {}); }

 private:
  struct Loaded {
    ModulePtr module;
    Place place;
  };

  class Surroundings : public Environment {
   public:
    Surroundings(Impl& loader, const ir::Module& module, const Place& place, const Place& resources,
                 Reporter& reporter)
        : loader_(loader),
          module_(module),
          place_(place),
          resources_(resources),
          reporter_(reporter) {}

    ModulePtr import(const syntax::ModulePath& path) override {
      // A missing module is an error even in an annotation.
      const bool was_lenient = reporter_.set_lenient(false);
      ModulePtr imported;
      try {
        imported =
            loader_.import(loader_.find(path, place_, module_.version), path.location, reporter_);
      } catch (const InputError& error) {
        reporter_.error(path.location, "{}", error.what());
      }
      reporter_.set_lenient(was_lenient);
      return imported;
    }

    ModulePtr built_ins() override { return loader_.built_ins(); }

    ir::Resource find_resource(const std::string& path) override {
      const auto [known, is_new] = found_.try_emplace(path);
      if (is_new) {
        known->second =
            loader_.paths_.find_resource(path, resources_, module_.version, missing_ < kMaxErrors);
        missing_ += known->second.file.empty() ? 1 : 0;
      }
      return known->second;
    }

   private:
    Impl& loader_;
    const ir::Module& module_;
    const Place& place_;
    const Place& resources_;
    Reporter& reporter_;
    std::map<std::string, ir::Resource> found_;
    int missing_ = 0;
  };

  void begin(bool sees_loaded) {
    diagnostics_.clear();
    broken_.clear();
    importing_.clear();
    sees_loaded_ = sees_loaded;
  }

  ModulePtr finish(const ModulePtr& module, const std::string& what) {
    throw_unless(module, what);
    warnings_.insert(warnings_.end(), diagnostics_.begin(), diagnostics_.end());
    diagnostics_.clear();
    return module;
  }

  ModulePtr throw_unless(const ModulePtr& module, const std::string& what) {
    if (module != nullptr) return module;
    const auto errors = std::ranges::count(diagnostics_, Severity::kError, &Diagnostic::severity);
    throw CompileError(fmt::format("{}: {} error{}", what, errors, errors == 1 ? "" : "s"),
                       diagnostics_);
  }

  /// What the API names may also be a module that was loaded from a file under no search path.
  Place find(const syntax::ModulePath& path, const Place& from, ir::Version version) const {
    if (sees_loaded_ && path.absolute) {
      const auto named = outside_.find(join_module_name(path.parts));
      if (named != outside_.end() && named->second.file != from.file) return named->second;
    }
    return paths_.find_module(path, from, version);
  }

  ModulePtr import(const Place& place, ir::Location at, Reporter& importer) {
    const auto start = std::ranges::find(importing_, place.file, &Place::file);
    if (start != importing_.end()) {
      std::string cycle;
      for (auto step = start; step != importing_.end(); ++step)
        cycle += join_module_name(step->name) + " -> ";
      throw InputError(fmt::format("modules cannot import each other, but here {}{}", cycle,
                                   join_module_name(start->name)));
    }
    if (importing_.size() >= kMaxImportDepth) {
      throw InputError(
          fmt::format("imports are nested more than {} levels deep here", kMaxImportDepth));
    }
    const bool reported = broken_.contains(place.file);
    ModulePtr module = reported ? nullptr : load(place, shown_path(place.file));
    if (module != nullptr) return module;
    importer.fail();
    if (!reported) {
      diagnostics_.emplace_back(
          Severity::kNote, at,
          fmt::format("in module '{}', which is imported here", join_module_name(place.name)));
    }
    return nullptr;
  }

  /// Null if it has errors.
  ModulePtr load(const Place& place, const fs::path& shown) {
    if (const auto known = modules_.find(place.file); known != modules_.end())
      return known->second.module;
    const auto given = sources_.find(place.file);
    return compile(place, shown,
                   given != sources_.end() ? given->second : read_text_file(shown, kMdlFile));
  }

  ModulePtr compile(const Place& place, const fs::path& shown, std::string text) {
    kMdlFile.check(shown, text.size());
    const auto module = std::make_shared<ir::Module>();
    module->in_library = place.in_library();
    module->name =
        place.file == paths_.library() / "builtins.mdl" ? "" : join_module_name(place.name);
    if (place.in_library() && place.name.size() > 1 && place.name[0] == "base") {
      module->name = "::base";
    }
    module->source = {shown, std::move(text)};
    Reporter reporter(diagnostics_);
    Surroundings surroundings(*this, *module, place, place, reporter);
    importing_.push_back(place);
    try {
      const syntax::Tree tree =
          syntax::Parser::parse_module(module->source, module->in_library, reporter);
      module->version = tree.version;
      Checker(*module, tree, surroundings, reporter).check_module();
    } catch (const Abandoned&) {
      reporter.fail();
    }
    importing_.pop_back();
    reporter.sort(shown);
    if (reporter.failed()) {
      broken_.insert(place.file);
      return nullptr;
    }
    if (place.root < 0) outside_[module->name] = place;
    if (!place.home.empty()) last_home_ = place.home;
    modules_[place.file] = {module, place};
    return module;
  }

  std::map<fs::path, Loaded> take_with_importers(const fs::path& file) {
    std::map<fs::path, Loaded> taken;
    std::vector<fs::path> pending = {file};
    while (!pending.empty()) {
      auto node = modules_.extract(pending.back());
      pending.pop_back();
      if (node.empty()) continue;
      for (const auto& [other, loaded] : modules_) {
        if (std::ranges::count(loaded.module->imports, node.mapped().module) > 0)
          pending.push_back(other);
      }
      taken.insert(std::move(node));
    }
    return taken;
  }

  SearchPaths paths_;
  std::map<fs::path, Loaded> modules_;
  std::map<fs::path, std::string> sources_;  // from load_source
  std::map<std::string, Place> outside_;     // by name, those under no search path
  fs::path last_home_;
  std::vector<Diagnostic> warnings_;

  // Of the current call.
  std::vector<Diagnostic> diagnostics_;
  std::set<fs::path> broken_;
  std::vector<Place> importing_;
  bool sees_loaded_ = false;
};

Loader::Loader(const std::vector<fs::path>& search_paths)
    : impl_(std::make_unique<Impl>(search_paths)) {}

Loader::~Loader() = default;

ModulePtr Loader::load_file(const fs::path& file) { return impl_->load_file(file); }

ModulePtr Loader::load_module(const std::string& name) { return impl_->load_module(name); }

ModulePtr Loader::load_source(const fs::path& file, std::string text) {
  return impl_->load_source(file, std::move(text));
}

ModulePtr Loader::built_ins() { return impl_->built_ins(); }

Expression Loader::check_expression(const std::string& text, const ir::Type* type,
                                    const ModulePtr& context, const std::string& origin,
                                    const fs::path& folder) {
  return impl_->check_expression(text, type, context, origin, folder);
}

ModulePtr Loader::load_embedded(const Embedded& source, const std::vector<ModulePtr>& contexts) {
  return impl_->load_embedded(source, contexts);
}

ir::Resource Loader::find_resource(const std::string& path, const fs::path& file) const {
  return impl_->find_resource(path, file);
}

std::vector<Diagnostic> Loader::take_warnings() { return impl_->take_warnings(); }

}  // namespace traxlab::mdl
