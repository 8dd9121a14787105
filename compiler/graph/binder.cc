#include "compiler/graph/binder.hpp"

#include <algorithm>

#include "compiler/graph/code.hpp"
#include "compiler/graph/types.hpp"
#include "compiler/ir/evaluate.hpp"
#include "compiler/material/path.hpp"
#include "compiler/material/source.hpp"
#include "support/text.hpp"

namespace traxlab::graph {
namespace {

using Kind = Source::Kind;

// What counts against an overload. A value is read as any type at little cost.
constexpr int kConversionMisfit = 10;
constexpr int kImpossibleMisfit = 1'000'000;

bool is_array(const ir::Type* type) { return type->is(ir::TypeKind::kArray); }
bool is_connection(Form form) { return form == Form::kReference || form == Form::kNode; }

/// It has no path, so it is always compiled in.
Source fixed_source(const ir::Value& value, const Place& place) {
  return {Kind::kValue, value.type(), place, {{{0, value}}}};
}

Source parts_source(const ir::Type* type, const Place& place, std::vector<Source> parts) {
  return {.kind = Kind::kParts, .type = type, .place = place, .parts = std::move(parts)};
}

/// Of code such as `color(1, 0, 0)`, which is then a value like any other.
std::optional<ir::Value> constant_code(const Yaml& yaml, const Port& port, const ir::Type* type) {
  const Node& node = *port.node;
  if (!yaml.is_scalar() || form_of(yaml, type) != Form::kNode || !node.attributes.empty())
    return {};
  if (material::is_declarative(node.type)) return std::nullopt;
  const std::optional<ir::Value> value = ir::evaluate(*node.function, {});
  if (!value) return std::nullopt;
  material::Dag dag;
  return convert(dag, dag.constant(*value), type)->value;
}

bool is_whole_numbers(const Yaml& yaml) {
  if (const Yaml* keys = yaml.find("keys")) return is_whole_numbers(*keys);
  if (yaml.is_scalar()) return parse_number<int>(yaml.text).has_value();
  return std::ranges::all_of(yaml.items, is_whole_numbers);
}

/// The components or the field that a key such as "color.gr" sets; empty if the type has none such.
std::vector<int> overridden_parts(const Yaml& key, const ir::Type* type) {
  const std::string_view step = material::split_path(key.text).second;
  if (const int index = material::part_index(type, step); index >= 0) return {index};
  std::vector<int> components = read_swizzle(step).value_or(std::vector<int>());
  const auto exists = [&](int component) { return component >= 0 && component < type->size; };
  if (!has_components(type) || !std::ranges::all_of(components, exists)) components.clear();
  return components;
}

/// Gives each array of open size that of its argument.
const ir::Function& sized_function(const ir::Function& function,
                                   std::vector<Attribute>& attributes) {
  std::map<std::string, int> sizes;
  for (const Attribute& attribute : attributes) {
    const std::string& size = attribute.declaration->type->size_name;
    if (size.empty() || attribute.source.kind == Kind::kDefault) continue;
    const int wanted = sizes.emplace(size, attribute.type->size).first->second;
    if (wanted == attribute.type->size) continue;
    refuse(attribute.source.place,
           fmt::format("'{}' has {} elements, and must have {} like the list before it",
                       attribute.name, attribute.type->size, wanted));
  }
  std::vector<const ir::Type*> types;
  for (Attribute& attribute : attributes) {
    const ir::Type* declared = attribute.declaration->type;
    if (declared->is_deferred_array()) {
      const int size = sizes.emplace(declared->size_name, attribute.type->size).first->second;
      const ir::Expr* fallback = attribute.declaration->default_value;
      const bool is_sized_default = attribute.source.kind == Kind::kDefault &&
                                    fallback != nullptr && !fallback->type->is_deferred_array();
      if (is_sized_default && fallback->type->size != size) {
        refuse(attribute.source.place,
               fmt::format("'{}' must be given too, with {} elements", attribute.name, size));
      }
      attribute.type = ir::array_type(declared->element, size);
    }
    types.push_back(attribute.type);
  }
  const ir::Function& sized = ir::specialize(function, types);
  for (std::size_t i = 0; i < attributes.size(); ++i)
    attributes[i].declaration = sized.parameters[i];
  return sized;
}

}  // namespace

std::string Binder::Site::argument() const {
  std::string path = suffix;
  std::ranges::replace(path, '/', '.');
  return holder.argument + path;
}

Binder::Site Binder::site_of(const Draft& draft, const Slot& slot) {
  const bool is_input = draft.node->kind == Node::Kind::kInput;
  return {*draft.scope, draft, is_input ? "" : '/' + attribute_key(slot.name)};
}

Port Binder::port_of(const Yaml& yaml, const Site& site) {
  const Target target = drafts_.target(yaml, site.scope, site.holder, site.suffix);
  Port port = at_place(
      yaml.place, [&] { return port_at(*target.draft->node, target.attribute, target.steps); });
  port.previous = target.previous;
  return port;
}

const ir::Type* Binder::own_type(const Yaml& yaml, const ir::Type* declared, const Site& site) {
  const Form form = form_of(yaml, declared);
  if (is_connection(form)) return port_of(yaml, site).type();
  if (form != Form::kMixed) return suggested_type(yaml);
  int width = 0;
  for (std::size_t i = 0; i < yaml.items.size() && yaml.is_list(); ++i) {
    const ir::Type* item = own_type(yaml.items[i], nullptr, site.item(item_name(yaml, i)));
    if (item == nullptr || !(item->is_scalar() || has_components(item))) return nullptr;
    width += std::max(item->size, 1);
  }
  return width >= 2 && width <= 4 ? ir::vector_type(ir::float_type(), width) : nullptr;
}

Source Binder::bind_any(const Yaml& yaml, const Site& site) {
  const ir::Type* type = own_type(yaml, nullptr, site);
  if (type != nullptr) return bind(yaml, {type}, site);
  refuse(yaml.place,
         fmt::format("the type of {} cannot be told; connect a node or an input that has one",
                     yaml.description()));
}

Source Binder::bind(const Yaml& yaml, Wanted wanted, const Site& site) {
  const Form form = form_of(yaml, wanted.type);
  if (is_connection(form)) return bind_connection(yaml, wanted, site);
  wanted.type = sized_for(yaml, wanted.type);
  if (form == Form::kMixed) return bind_parts(yaml, wanted, site);
  return {Kind::kValue, wanted.type, yaml.place,
          drafts_.values().read_keys(yaml, wanted.type, wanted.is_rgba), site.argument()};
}

Source Binder::bind_connection(const Yaml& yaml, Wanted wanted, const Site& site) {
  const Port port = port_of(yaml, site);
  const ir::Type* from = port.type();
  const ir::Type* type = wanted.type;
  if (is_array(type) && !is_array(from) && (type->is_deferred_array() || type->size == 1)) {
    wanted.type = type->element;
    return parts_source(ir::array_type(type->element, 1), yaml.place,
                        {bind_connection(yaml, wanted, site)});
  }
  if (wanted.is_rgba && from->is_scalar()) {
    return parts_source(type, yaml.place,
                        {bind_connection(yaml, {ir::color_type()}, site),
                         fixed_source(ir::Value::of_float(1), yaml.place)});
  }
  const std::string problem = connection_problem(from, type);
  if (!problem.empty()) refuse(yaml.place, fmt::format("in '{}', {}", site.argument(), problem));
  if (type->is_deferred_array()) type = from;
  if (const std::optional<ir::Value> value = constant_code(yaml, port, type)) {
    return {Kind::kValue, type, yaml.place, {{{0, *value}}}, site.argument()};
  }
  return {.kind = Kind::kConnection, .type = type, .place = yaml.place, .from = port};
}

Source Binder::bind_parts(const Yaml& yaml, Wanted wanted, const Site& site) {
  const ir::Type* type = wanted.type;
  Source source = parts_source(type, yaml.place, {});
  if (yaml.is_map() && is_array(type) && type->size == 1) {
    source.parts.push_back(bind_parts(yaml, {type->element}, site));
  } else if (yaml.is_map()) {
    expect_fields(yaml, type);
    for (int i = 0; i < type->part_count(); ++i) {
      const std::string& name = type->fields[i].name;
      const Yaml* given = yaml.find(name);
      source.parts.push_back(given != nullptr
                                 ? bind(*given, {type->part(i)}, site.item(name))
                                 : fixed_source(default_field(yaml, type, i), yaml.place));
    }
  } else if (has_components(type)) {
    bind_components(yaml, site, source);
  } else if (type->element != nullptr && type->size == std::ssize(yaml.items)) {
    wanted.type = type->element;
    for (std::size_t i = 0; i < yaml.items.size(); ++i) {
      source.parts.push_back(bind(yaml.items[i], wanted, site.item(item_name(yaml, i))));
    }
  } else {
    refuse(yaml.place,
           fmt::format("expected {}, but found {}", with_article(type), yaml.description()));
  }
  return source;
}

void Binder::bind_components(const Yaml& yaml, const Site& site, Source& source) {
  const ir::Type* scalar = source.type->element;
  int width = 0;
  for (std::size_t i = 0; i < yaml.items.size(); ++i) {
    const Site inner = site.item(item_name(yaml, i));
    const ir::Type* own = own_type(yaml.items[i], scalar, inner);
    const int size = own != nullptr && has_components(own) ? own->size : 1;
    source.parts.push_back(
        bind(yaml.items[i], {size == 1 ? scalar : ir::vector_type(scalar, size)}, inner));
    width += size;
  }
  if (width == 3 && source.type == ir::vector_type(ir::float_type(), 4)) {
    source.parts.push_back(fixed_source(ir::Value::of_float(1), yaml.place));
  } else if (width != source.type->size) {
    refuse(yaml.place, fmt::format("{} has {} components, and this list has {}",
                                   with_article(source.type), source.type->size, width));
  }
}

void Binder::bind_override(const Slot::Component& component, const Site& site,
                           Attribute& attribute) {
  const Yaml& key = *component.key;
  const std::vector<int> parts = overridden_parts(key, attribute.type);
  if (parts.empty()) {
    std::vector<std::string> choices;
    material::add_part_names(attribute.type, choices);
    refuse(key.place,
           fmt::format(
               "in {}, {}", with_article(attribute.type),
               unknown_name_message("component", material::split_path(key.text).second, choices)));
  }
  for (const int part : parts) {
    auto count = std::ranges::count(parts, part);
    for (const Attribute::Override& earlier : attribute.overrides)
      count += std::ranges::count(earlier.components, part);
    if (count > 1) refuse(key.place, fmt::format("'{}' sets a component twice", key.text));
  }
  const ir::Type* type = parts.size() == 1 ? attribute.type->part(parts[0])
                                           : swizzled_type(attribute.type, parts.size());
  attribute.overrides.push_back(
      {parts, bind(*component.value, {type}, {site.scope, site.holder, '/' + key.text})});
}

void Binder::bind(const Draft& draft, const Slot& slot, Attribute& attribute) {
  const Site site = site_of(draft, slot);
  const ir::Variable& declaration = *attribute.declaration;
  const ir::Type* type = declaration.type;
  if (slot.whole != nullptr) {
    const bool is_rgba =
        (is_array(type) ? type->element : type) == ir::vector_type(ir::float_type(), 4) &&
        (draft.node->kind == Node::Kind::kHost ||
         annotation_text(declaration.annotations, "::anno::usage") == "color");
    attribute.source = bind(*slot.whole, {type, is_rgba}, site);
  } else if (declaration.default_value != nullptr || slot.is_given()) {
    if (type->is_deferred_array()) {
      type = ir::array_type(type->element,
                            declaration.default_value ? declaration.default_value->type->size : 0);
    }
    attribute.source = {.type = type, .place = draft.node->place, .argument = site.argument()};
  } else {
    refuse(draft.node->place, fmt::format("'{}' needs {} for '{}', which has no default",
                                          draft.node->name, with_article(type), declaration.name));
  }
  attribute.type = attribute.source.type;
  for (const Key& key : attribute.source.keys.keys) {
    const std::string problem = material::range_problem(declaration, key.value);
    if (!problem.empty())
      documents_.warnings.emplace_back(mdl::Severity::kWarning, attribute.source.place.location,
                                       problem);
  }
  for (const Slot::Component& component : slot.components)
    bind_override(component, site, attribute);
}

std::optional<int> Binder::misfit(const Yaml& yaml, const ir::Type* type, const Site& site) {
  const Form form = form_of(yaml, type);
  if (is_array(type) && yaml.is_list()) {
    int sum = 0;
    for (std::size_t i = 0; i < yaml.items.size(); ++i) {
      const std::optional<int> item =
          misfit(yaml.items[i], type->element, site.item(item_name(yaml, i)));
      if (!item) return std::nullopt;
      sum = std::max(sum, *item);
    }
    return sum;
  }
  const ir::Type* own = own_type(yaml, type, site);
  if (own == nullptr) return type->scalar() == nullptr ? std::optional(0) : std::nullopt;
  if (is_array(type) && !is_array(own)) type = type->element;
  if (!is_connection(form) && type->scalar() == ir::int_type() && is_whole_numbers(yaml)) {
    return own->is_scalar() || own->size == type->size ? std::optional(1) : std::nullopt;
  }
  const std::optional<int> cost = conversion_cost(own, type);
  return cost && is_connection(form) ? std::optional(*cost * kConversionMisfit) : cost;
}

/// If none fits, the nearest: binding to it then says what is wrong.
const ir::Function& Binder::choose_overload(const Draft& draft) {
  const auto total_misfit = [&](const ir::Function* function) {
    std::int64_t total = 0;
    for (const Slot& slot : draft.slots) {
      const auto found = std::ranges::find(function->parameters, slot.name, &ir::Variable::name);
      const bool exists = found != function->parameters.end();
      if (!exists || !slot.is_given()) {
        const bool fails = exists ? (*found)->default_value == nullptr : slot.is_given();
        total += fails ? kImpossibleMisfit : 0;
        continue;
      }
      const ir::Type* type = (*found)->type;
      if (slot.whole != nullptr)
        total += misfit(*slot.whole, type, site_of(draft, slot)).value_or(kImpossibleMisfit);
      for (const Slot::Component& component : slot.components) {
        total += overridden_parts(*component.key, type).empty() ? kImpossibleMisfit : 0;
      }
    }
    return total;
  };
  std::vector<std::int64_t> totals;
  std::ranges::transform(draft.overloads, std::back_inserter(totals), total_misfit);
  return *draft.overloads[std::ranges::min_element(totals) - totals.begin()];
}

void Binder::bind_code(Draft& draft) {
  Node& node = *draft.node;
  for (const Slot& slot : draft.slots) {
    Source source = bind_any(*slot.whole, site_of(draft, slot));
    node.attributes.push_back({slot.name, source.type, nullptr, std::move(source)});
  }
  const ir::Function*& function = compiled_[draft.yaml];
  if (function == nullptr) {
    function = &compile_code(*draft.yaml, draft.argument, node.attributes,
                             *draft.scope->definition->document, loader_, documents_);
  }
  node.function = function;
  for (std::size_t i = 0; i < node.attributes.size(); ++i)
    node.attributes[i].declaration = function->parameters[i];
}

void Binder::bind_whole(Draft& draft) {
  Node& node = *draft.node;
  if (node.kind == Node::Kind::kCode) {
    bind_code(draft);
  } else {
    const ir::Function& function = choose_overload(draft);
    draft.chosen = &function;
    for (const ir::Variable* parameter : function.parameters) {
      node.attributes.push_back({parameter->name, parameter->type, parameter});
      bind(draft, draft.slots[draft.slot_index(parameter->name)], node.attributes.back());
    }
    for (const Slot& slot : draft.slots) {
      if (!slot.is_given() || node.find(slot.name) != nullptr) continue;
      refuse(node.place, fmt::format("no {} node has '{}' together with the other attributes given",
                                     node.type_name, slot.name));
    }
    node.function = function.is_generic() ? &sized_function(function, node.attributes) : &function;
  }
  node.type = node.function->result;
}

bool guess_types(Draft& draft) {
  if (draft.overloads.empty()) return false;
  const ir::Function& function = draft.chosen != nullptr ? *draft.chosen : *draft.overloads.front();
  const auto agrees = [&](const ir::Function* other) { return other->result == function.result; };
  if (draft.chosen == nullptr && !std::ranges::all_of(draft.overloads, agrees)) return false;
  if (function.result->is_deferred_array()) return false;
  Node& node = *draft.node;
  node.type = function.result;
  for (const ir::Variable* parameter :
       std::span(function.parameters).subspan(node.attributes.size())) {
    node.attributes.push_back({parameter->name, parameter->type, parameter});
  }
  return true;
}

}  // namespace traxlab::graph
