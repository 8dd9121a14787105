#include "compiler/distill/shape.hpp"

#include <algorithm>

#include "compiler/material/path.hpp"

namespace traxlab::distill {
namespace {

/// No parameter of a class-compiled material has this in its path.
constexpr char kUnknownMark = '?';
/// Of a shape's nodes tried against a term's. It bounds the search through a user's.
constexpr int kMaxShapeSteps = 20'000;

/// It recurses over the shape, which is small, and never over the term.
class ShapeReader {
 public:
  ShapeReader(int count, Terms& terms) : readings_(count), terms_(terms) {}

  /// Changes nothing unless it fits.
  bool read(const Node* shape, const Node* term, const std::string& path) {
    return ++steps_ < kMaxShapeSteps && attempt([&] { return fits(shape, term, path); });
  }

  std::vector<Reading> finish() { return std::move(readings_); }

 private:
  template <class Try>
  bool attempt(const Try& succeeds) {
    std::vector<Reading> before = readings_;
    if (succeeds()) return true;
    readings_ = std::move(before);
    return false;
  }

  bool fits(const Node* shape, const Node* term, const std::string& path) {
    if (shape == term) return true;
    if (const int number = unknown_number(*shape); number >= 0) {
      Reading& reading = readings_[number];
      if (reading.value == nullptr) reading = {term, path};
      return reading.value == term;
    }
    if (shape->is(ir::Op::kSelect)) {
      const auto branch = [&](bool holds) {
        return read(shape->operand(0), terms_.dag().constant(ir::Value::of_bool(holds)), "") &&
               read(shape->operand(holds ? 1 : 2), term, path);
      };
      return attempt([&] { return branch(false); }) || attempt([&] { return branch(true); });
    }
    if (shape->is(ir::Op::kMultiply) && shape->operand(0) == shape->operand(1)) {
      return read(shape->operand(0), terms_.square_root(term), path);
    }
    if (shape->is(ir::Op::kSubtract) && shape->operand(0)->is_constant()) {
      const Node* rest = terms_.operation(shape->op, shape->type, {shape->operand(0), term});
      return read(shape->operand(1), rest, path);
    }
    if (shape->is(ir::Op::kSplat)) return fits_splat(shape, term, path);
    if (shape->is_call() && term->calls("::df::specular_bsdf") &&
        shape->operand("roughness_u") != nullptr) {
      return fits_smooth(shape, term, path);
    }
    // Outer layers go first, so a gloss over diffuse is not taken for a coat over no gloss.
    return fits_collapsed(shape, term, path) || fits_operands(shape, term, path);
  }

  /// A specular lobe is a glossy one of no roughness.
  bool fits_smooth(const Node* shape, const Node* term, const std::string& path) {
    const Node* zero = terms_.dag().constant(ir::Value::of_float(0));
    const auto agrees = [&](const char* name) {
      return shape->operand(name) != nullptr &&
             read(shape->operand(name), term->operand(name), material::join_path(path, name));
    };
    return read(shape->operand("roughness_u"), zero, "") &&
           read(shape->operand("roughness_v"), zero, "") && agrees("tint") && agrees("mode");
  }

  bool fits_splat(const Node* shape, const Node* term, const std::string& path) {
    const Node* first = terms_.dag().member(term, 0);
    return terms_.dag().operation(ir::Op::kSplat, shape->type, {first}) == term &&
           read(shape->operand(0), first, path);
  }

  bool fits_operands(const Node* shape, const Node* term, const std::string& path) {
    if (shape->kind != term->kind || shape->operands.empty() ||
        shape->operands.size() != term->operands.size()) {
      return false;
    }
    if (shape->is_call() ? !term->calls(shape->function->qualified_name())
                         : shape->op != term->op) {
      return false;
    }
    const bool hides_base = is_plain_layer(*term) && is_number(term->operand("weight"), 1);
    for (std::size_t i = 0; i < shape->operands.size(); ++i) {
      const std::string name = term->operand_name(i);
      if (hides_base && name == "base") continue;
      const std::string inner = term->type->declarative ? material::join_path(path, name) : path;
      if (!read(shape->operand(i), term->operand(i), inner)) return false;
    }
    return true;
  }

  static bool is_plain_layer(const Node& node) { return node.calls("::df::weighted_layer"); }

  /// The term is only the layer's base, or only its top.
  bool fits_collapsed(const Node* shape, const Node* term, const std::string& path) {
    if (!shape->is_call() || shape->operand("layer") == nullptr) return false;
    const auto alone = [&](float value, std::string_view side) {
      const Node* weight = shape->operand("weight");
      const Node* number = terms_.dag().constant(ir::Value::of_float(value));
      if (weight->type->is_compound()) {
        number = terms_.dag().operation(ir::Op::kSplat, weight->type, {number});
      }
      return read(weight, number, "") && read(shape->operand(side), term, path);
    };
    return attempt([&] { return alone(0, "base"); }) ||
           (is_plain_layer(*shape) && attempt([&] { return alone(1, "layer"); }));
  }

  std::vector<Reading> readings_;
  Terms& terms_;
  int steps_ = 0;
};

}  // namespace

const Node* unknown_parameters(const ir::Type* type, material::Dag& dag) {
  Nodes fields;
  for (const ir::Field& field : type->fields) {
    fields.push_back(
        dag.parameter(kUnknownMark + field.name, field.type, static_cast<int>(fields.size())));
  }
  return dag.operation(ir::Op::kConstruct, type, std::move(fields));
}

int unknown_number(const Node& node) {
  const bool is_unknown = node.is_parameter() && node.variable->name.starts_with(kUnknownMark);
  return is_unknown ? node.variable->index : -1;
}

std::optional<std::vector<Reading>> read_shape(const Node* shape, const Node* term,
                                               const std::string& path, int count, Terms& terms) {
  ShapeReader reader(count, terms);
  return reader.read(shape, term, path) ? std::optional(reader.finish()) : std::nullopt;
}

}  // namespace traxlab::distill
