#include "compiler/material/source.hpp"

#include <algorithm>
#include <set>

#include "compiler/material/database.hpp"
#include "support/error.hpp"
#include "support/named_file.hpp"
#include "support/text.hpp"

namespace traxlab::material {
namespace {

/// Whether no number in `low` is above its counterpart in `high`.
bool is_at_most(const ir::Value& low, const ir::Value& high) {
  if (low.type()->is_compound()) return std::ranges::equal(low.parts(), high.parts(), is_at_most);
  const ir::Value pair[] = {low, high};
  return ir::fold(ir::Op::kLessEqual, ir::bool_type(), pair).as_bool();
}

/// The module that all of `source` names, if what precedes its last `colons` is only a package.
mdl::ModulePtr package_member(const std::string& source, std::size_t colons, mdl::Loader& loader) {
  const auto load = [&](const std::string& name) -> mdl::ModulePtr {
    try {
      return loader.load_module(name);
    } catch (const mdl::CompileError&) {
      throw;
    } catch (const InputError&) {
      return nullptr;
    }
  };
  return load(source.substr(0, colons)) ? nullptr : load(source);
}

}  // namespace

std::pair<std::filesystem::path, std::string> split_source(const std::string& source) {
  constexpr std::string_view kSeparator = ".mdl::";
  const std::size_t place = lower_case(source).rfind(kSeparator);
  if (place == std::string::npos) return {source, ""};
  return {source.substr(0, place + kSeparator.size() - 2),
          source.substr(place + kSeparator.size())};
}

Definition definition_at(const std::string& source, mdl::Loader& loader,
                         const std::filesystem::path& folder) {
  if (source.starts_with("::")) {
    const std::size_t colons = source.substr(0, source.find('(')).rfind("::");
    if (colons == 0) return find_definition(loader.load_module(source), "");
    if (const mdl::ModulePtr whole = package_member(source, colons, loader))
      return find_definition(whole, "");
    return find_definition(loader.load_module(source.substr(0, colons)), source.substr(colons + 2));
  }
  const auto [file, name] = split_source(source);
  return find_definition(loader.load_file(named_file(folder, std::string(file))), name);
}

void assign(Instance& instance, const std::string& assignment, mdl::Loader& loader,
            const std::string& origin, const std::filesystem::path& folder) {
  const std::size_t equals = assignment.find('=');
  if (equals == std::string::npos) {
    throw InputError(fmt::format("{} {}: expected NAME=VALUE", origin, assignment));
  }
  const std::string path(trim(std::string_view(assignment).substr(0, equals)));
  try {
    set_expression(instance, path, assignment.substr(equals + 1), loader, origin + ' ' + path,
                   folder / ".");
  } catch (const mdl::CompileError&) {
    throw;
  } catch (const InputError& error) {
    throw InputError(fmt::format("{} {}: {}", origin, path, error.what()));
  }
}

std::vector<std::filesystem::path> files_of(const CompiledMaterial& compiled) {
  std::vector<std::filesystem::path> files;
  std::vector<ir::Value> values = compiled.arguments();
  for (const Node* node : post_order(compiled.root())) {
    if (node->is_constant()) values.push_back(node->value);
  }
  for (const ir::Value& value : values) {
    if (value.type()->is_resource() && !value.as_resource().file.empty())
      files.push_back(value.as_resource().file);
  }
  std::vector<mdl::ModulePtr> pending = compiled.modules();
  for (std::set<mdl::ModulePtr> seen; !pending.empty();) {
    const mdl::ModulePtr module = pending.back();
    pending.pop_back();
    if (!seen.insert(module).second) continue;
    if (!module->source.path.empty()) files.push_back(module->source.path);
    pending.insert(pending.end(), module->imports.begin(), module->imports.end());
  }
  return files;
}

std::string range_problem(const ir::Variable& parameter, const ir::Value& value) {
  const ir::Annotation* range = ir::find_annotation(parameter.annotations, "::anno::hard_range");
  if (range == nullptr || value.type() != range->arguments[0].type()) return "";
  const std::vector<ir::Value>& ends = range->arguments;
  if (is_at_most(ends[0], value) && is_at_most(value, ends[1])) return "";
  return fmt::format("{} is outside its hard range, {} to {}", to_string(value), to_string(ends[0]),
                     to_string(ends[1]));
}

}  // namespace traxlab::material
