#include "compiler/distill/distill.hpp"

#include <algorithm>

#include "compiler/distill/shape.hpp"
#include "compiler/material/path.hpp"
#include "support/choices.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace traxlab::distill {
namespace {

using material::CompiledMaterial;

constexpr const char* kScatteringPath = "surface.scattering";

/// Of a path through constructors alone.
const Node* field_at(const Node* node, std::string_view path) {
  for (; !path.empty(); path = material::split_path(path).second) {
    node = node->operand(material::split_path(path).first);
  }
  return node;
}

/// One material on its way through one model. Its Dag fills with terms that the result never uses.
class Distiller {
 public:
  Distiller(const CompiledMaterial& original, const Model& model)
      : original_(original),
        model_(model),
        terms_(model.rules(), dag_),
        rewriter_(model.rules(), terms_) {
    if (!original.root()->type->is_material()) {
      throw InputError(fmt::format("{} gives a {}, and only a material can be distilled",
                                   original.name(), original.root()->type->name));
    }
  }

  Distilled distill() {
    const Node* source = rewriter_.replace(original_.root());
    const std::size_t replacements = rewriter_.steps().size();
    const Node* parameters = rewriter_.reduce(model_.fit(), source);
    const auto readings = read(source, source);
    if (!readings) return finish(source, parameters, shaped(parameters, source), rewriter_.steps());

    parameters = overridden(parameters, *readings);
    const Node* kept = shaped(parameters, source);
    for (const char* path : {kScatteringPath, "geometry.normal"}) {
      kept = with_field(kept, path, field_at(source, path));
    }
    std::vector<Step> steps = rewriter_.steps();
    steps.resize(replacements);
    Distilled result = finish(source, parameters, kept, std::move(steps));
    result.kept = true;
    return result;
  }

  Distilled rebuild(const CompiledMaterial& parameters) {
    also_keep_ = parameters.modules();
    const Node* source = dag_.rewrite(original_.root());
    const Node* given = dag_.rewrite(parameters.root());
    return finish(source, given, shaped(given, source), {});
  }

 private:
  const ir::Type* parameter_type() const { return model_.fit().result; }

  const Node* shaped(const Node* parameters, const Node* source) {
    terms_.set_location(field_at(source, kScatteringPath)->location);
    return terms_.apply(model_.shape(), {parameters, source});
  }

  const Node* blank(const Node* source) {
    return shaped(unknown_parameters(parameter_type(), dag_), source);
  }

  std::optional<std::vector<Reading>> read(const Node* material, const Node* source) {
    return read_shape(field_at(blank(source), kScatteringPath), field_at(material, kScatteringPath),
                      kScatteringPath, parameter_type()->part_count(), terms_);
  }

  /// A layer's normal is relative to the geometry's, so normals stay as the rules found them.
  const Node* overridden(const Node* parameters, const std::vector<Reading>& readings) {
    Nodes fields;
    for (const Reading& reading : readings) {
      const int index = static_cast<int>(fields.size());
      const bool is_normal = parameter_type()->fields[index].name.ends_with("normal");
      const bool is_read = reading.value != nullptr && !is_normal;
      fields.push_back(is_read ? reading.value : dag_.member(parameters, index));
    }
    return dag_.operation(ir::Op::kConstruct, parameter_type(), std::move(fields));
  }

  const Node* with_field(const Node* whole, std::string_view path, const Node* value) {
    if (path.empty()) return value;
    const auto [step, rest] = material::split_path(path);
    Nodes fields;
    for (std::size_t i = 0; i < whole->operands.size(); ++i) {
      const Node* field = whole->operand(i);
      fields.push_back(whole->operand_name(i) == step ? with_field(field, rest, value) : field);
    }
    return dag_.remake(*whole, std::move(fields));
  }

  /// Of the unknowns that are fields of the material themselves.
  static void find_fields(const Node& node, const std::string& path,
                          std::vector<ModelParameter>& paths) {
    if (const int number = unknown_number(node); number >= 0) paths[number].path = path;
    if (!node.is(ir::Op::kConstruct) || !node.type->is(ir::TypeKind::kStruct)) return;
    for (std::size_t i = 0; i < node.operands.size(); ++i) {
      find_fields(*node.operand(i), material::join_path(path, node.operand_name(i)), paths);
    }
  }

  std::vector<ModelParameter> paths_in(const Node* material, const Node* source) {
    std::vector<ModelParameter> paths;
    const auto readings = read(material, source);
    for (const ir::Field& field : parameter_type()->fields) {
      std::string path = readings ? (*readings)[paths.size()].path : "";
      if (path.empty() && field.name == "normal") path = "geometry.normal";
      paths.push_back({field.name, path});
    }
    find_fields(*blank(source), "", paths);
    return paths;
  }

  CompiledMaterial extracted(const Node* root) const {
    auto dag = std::make_unique<material::Dag>();
    for (const auto& module : original_.modules()) dag->keep(module);
    for (const auto& module : also_keep_) dag->keep(module);
    dag->keep(model_.rules().module());
    const Node* copy = dag->rewrite(root);
    return {original_.name(), std::move(dag), copy, original_.layout(), original_.arguments()};
  }

  Distilled finish(const Node* source, const Node* parameters, const Node* material,
                   std::vector<Step> steps) {
    return {extracted(material), extracted(parameters), paths_in(material, source), false,
            std::move(steps)};
  }

  const CompiledMaterial& original_;
  const Model& model_;
  std::vector<std::shared_ptr<const ir::Module>> also_keep_;
  material::Dag dag_;
  Terms terms_;
  Rewriter rewriter_;
};

std::filesystem::path file_of_model(const std::string& name) {
  if (lower_case(name).ends_with(".rules")) return name;
  if (std::ranges::count(model_names(), name) == 0) {
    throw InputError(unknown_choice_message("model", name, model_names()) + ", or a .rules file");
  }
  return rules_directory() / (name + ".rules");
}

}  // namespace

const std::vector<std::string>& model_names() {
  static const std::vector<std::string> kNames = {"diffuse", "diffuse_glossy", "specular_glossy",
                                                  "ue4", "transmissive_pbr"};
  return kNames;
}

Model::Model(const std::string& name, const std::vector<std::filesystem::path>& more) {
  std::vector<std::filesystem::path> files = {file_of_model(name)};
  files.insert(files.end(), more.begin(), more.end());
  name_ = files.front().stem().string();
  rules_ = std::make_shared<RuleSet>(files);

  const ir::Function* fit = rules_->find("fit");
  if (fit == nullptr || !rules_->is_operator(*fit) || !fit->parameters[0]->type->is_material() ||
      !fit->result->is(ir::TypeKind::kStruct) || fit->result->declarative) {
    throw InputError(files.front(),
                     "a model needs 'operator S fit(material);', where S is the struct of its "
                     "parameters. To add rules to a model, pass them with --rules");
  }
  const ir::Function* shape = rules_->find("shape");
  if (shape == nullptr || !shape->is_material() || shape->parameters.size() != 2 ||
      shape->parameters[0]->type != fit->result || !shape->parameters[1]->type->is_material()) {
    throw InputError(
        files.front(),
        fmt::format("a model needs 'material shape({} p, material original)'", fit->result->name));
  }
}

Distilled distill(const CompiledMaterial& original, const Model& model) {
  const auto& parameters = original.layout().parameters();
  const ir::Type* measurement = ir::basic_type(ir::TypeKind::kBsdfMeasurement);
  if (std::ranges::count(parameters, measurement, &material::Parameter::type) == 0) {
    return Distiller(original, model).distill();
  }
  // The rules read a measurement's data, so it cannot stay an argument.
  const CompiledMaterial known =
      original.rewritten([&](material::Dag& dag, const Node& node, const Nodes&) {
        const bool is_it = node.is_parameter() && node.type == measurement;
        return is_it ? dag.constant(original.arguments()[node.variable->index]) : nullptr;
      });
  return Distiller(known, model).distill();
}

Distilled with_parameters(const CompiledMaterial& original, const Model& model,
                          const CompiledMaterial& parameters) {
  return Distiller(original, model).rebuild(parameters);
}

}  // namespace traxlab::distill
