#include "compiler/material/mdl_text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "compiler/material/dag.hpp"
#include "compiler/mdl/loader.hpp"
#include "compiler/mdl/syntax/lexer.hpp"
#include "support/error.hpp"

namespace traxlab::material {
namespace {

namespace fs = std::filesystem;

/// A longer call is broken over lines.
constexpr std::size_t kSavedLineLength = 72;

std::vector<std::string> parts_of_name(std::string_view module) {
  std::vector<std::string> parts;
  while (module.starts_with("::")) {
    module.remove_prefix(2);
    parts.emplace_back(module.substr(0, module.find("::")));
    module.remove_prefix(parts.back().size());
  }
  return parts;
}

bool is_within(const fs::path& file, const fs::path& folder) {
  const fs::path relative = file.lexically_relative(folder);
  return !relative.empty() && *relative.begin() != "..";
}

}  // namespace

bool is_identifier(std::string_view name) {
  const auto is_letter = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; };
  return !name.empty() && std::isalpha(static_cast<unsigned char>(name[0])) != 0 &&
         std::ranges::all_of(name, is_letter) && mdl::syntax::keyword_since(name) == 0 &&
         !mdl::syntax::is_reserved_for_future(name);
}

void check_material_name(const std::string& name) {
  if (is_identifier(name)) return;
  throw InputError(
      fmt::format("'{}' is no name for a material: it takes a letter and then "
                  "letters, digits and _, and is not a word of MDL",
                  name));
}

std::string call_text(const std::string& head, const std::vector<std::string>& arguments) {
  std::string line = fmt::format("{}({})", head, fmt::join(arguments, ", "));
  if (line.size() <= kSavedLineLength) return line;
  std::string lines;
  for (const char c : fmt::format("\n{}", fmt::join(arguments, ",\n"))) {
    lines += c == '\n' ? "\n    " : std::string(1, c);
  }
  return fmt::format("{}({})", head, lines);
}

bool scales_matrix(ir::Op op, const ir::Type* type) {
  return type->is(ir::TypeKind::kMatrix) && (op == ir::Op::kMultiply || op == ir::Op::kDivide);
}

MdlText::MdlText(const fs::path& file, const std::vector<fs::path>& search_paths)
    : folder_(fs::weakly_canonical(fs::absolute(file)).parent_path()) {
  for (const fs::path& path : search_paths) add_root(fs::weakly_canonical(fs::absolute(path)));
}

void MdlText::add_root(const fs::path& folder) {
  if (std::ranges::count(roots_, folder) == 0) roots_.push_back(folder);
}

void MdlText::know_modules(const mdl::ModulePtr& module) {
  if (!module || !seen_modules_.insert(module.get()).second) return;
  modules_.emplace(module->name, module.get());
  for (const mdl::ModulePtr& imported : module->imports) know_modules(imported);
}

const ir::Module* MdlText::module(const std::string& name) const {
  const auto found = modules_.find(name);
  return found == modules_.end() ? nullptr : found->second;
}

std::string MdlText::prefix(const std::string& module) {
  std::string path;
  for (const std::string& part : parts_of_name(module)) {
    path += is_identifier(part) ? "::" + part : fmt::format("::'{}'", part);
  }
  if (path.empty()) return path;
  const auto found = modules_.find(module);
  if (imports_.insert(path).second && found != modules_.end() && !found->second->in_library) {
    fs::path root = fs::weakly_canonical(fs::absolute(found->second->source.path));
    for (std::size_t i = parts_of_name(module).size(); i > 0; --i) root = root.parent_path();
    if (root != folder_) add_root(root);
  }
  return path + "::";
}

std::string MdlText::spelling(const ir::Type* type, const std::string& name) {
  return prefix(type->module) + name;
}

std::string MdlText::name_of(const ir::Type* type) {
  if (!type->is(ir::TypeKind::kArray)) return spelling(type, type->name);
  return fmt::format("{}[{}]", name_of(type->element), type->size);
}

/// MDL has no way to name a file outside the module's folder and the search paths.
std::string MdlText::path_of(const ir::Resource& resource) {
  if (resource.file.empty()) return resource.path;
  if (resource.contents) {
    throw InputError(resource.file,
                     "MDL cannot name an image that lies inside a model: use `material bake`");
  }
  if (is_within(resource.file, folder_)) {
    return "./" + resource.file.lexically_relative(folder_).generic_string();
  }
  const auto holds_it = [&](const fs::path& root) { return is_within(resource.file, root); };
  if (std::ranges::none_of(roots_, holds_it)) add_root(resource.file.parent_path());
  const fs::path& root = *std::ranges::find_if(roots_, holds_it);
  return "/" + resource.file.lexically_relative(root).generic_string();
}

std::string MdlText::text_of(const ir::Value& value) {
  const ir::Type* type = value.type();
  if (type->is_resource()) {
    ir::Resource resource = value.as_resource();
    resource.path = path_of(resource);
    if (resource.gamma != ir::Gamma::kDefault || !resource.selector.empty()) prefix("::tex");
    return ir::to_string(ir::Value::of_resource(type, resource));
  }
  for (const ir::Enumerator& enumerator : type->enumerators) {
    if (enumerator.value == value.as_int()) return spelling(type, enumerator.name);
  }
  if (type->is_distribution()) return type->name + "()";
  if (!type->is_compound()) return ir::to_string(value);
  std::vector<std::string> parts;
  for (const ir::Value& part : value.parts()) parts.push_back(text_of(part));
  return call_text(name_of(type), parts);
}

std::string MdlText::scalar_text(const Operand& matrix) {
  if (matrix.value == nullptr || !matrix.type->is(ir::TypeKind::kMatrix)) return matrix.text;
  const ir::Value& first = (*matrix.value)[0][0];
  const auto is_filled = [&](const ir::Value& column) {
    return std::ranges::count(column.parts(), first) == std::ssize(column.parts());
  };
  return std::ranges::all_of(matrix.value->parts(), is_filled) ? text_of(first) : matrix.text;
}

std::string MdlText::operation_text(ir::Op op, const ir::Type* type,
                                    const std::vector<Operand>& parts) {
  std::vector<std::string> operands;
  operands.reserve(parts.size());
  for (const Operand& part : parts) {
    operands.push_back(scales_matrix(op, type) ? scalar_text(part) : part.text);
  }
  if (op == ir::Op::kSplat && (type->is(ir::TypeKind::kArray) || type->is(ir::TypeKind::kMatrix))) {
    operands.resize(type->size, operands[0]);
  }
  if (op == ir::Op::kConvert && type->is(ir::TypeKind::kEnum)) {
    return fmt::format("cast<{}>({})", name_of(type), operands[0]);
  }
  if (op == ir::Op::kConstruct || op == ir::Op::kSplat || op == ir::Op::kConvert) {
    return call_text(name_of(type), operands);
  }
  if (op == ir::Op::kMember && parts[0].type->is(ir::TypeKind::kStruct)) {
    return operands[0] + '.' + part_name(parts[0].type, parts[1].value->as_int());
  }
  if (op == ir::Op::kMember || op == ir::Op::kIndex) {
    const bool is_color = parts[0].type == ir::color_type();
    return fmt::format("{}({})[{}]", is_color ? "float3" : "", operands[0], operands[1]);
  }
  if (op == ir::Op::kSelect) {
    return fmt::format("({} ? {} : {})", operands[0], operands[1], operands[2]);
  }
  if (operands.size() == 1) return fmt::format("({}{})", ir::spelling(op), operands[0]);
  const std::string_view sign = op == ir::Op::kMatrixProduct ? "*" : ir::spelling(op);
  return fmt::format("({} {} {})", operands[0], sign, operands[1]);
}

std::string MdlText::header() const {
  std::string text = fmt::format("mdl {}.{};\n\n", kVersion / 100, kVersion % 100);
  for (const std::string& module : imports_) text += fmt::format("import {}::*;\n", module);
  return text;
}

}  // namespace traxlab::material
