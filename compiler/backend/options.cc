#include "compiler/backend/options.hpp"

#include <algorithm>
#include <string>

#include "support/choices.hpp"
#include "support/error.hpp"

namespace traxlab::backend {

int find_state_field(std::string_view name) {
  return static_cast<int>(std::ranges::find(kStateFields, name, &StateField::name) -
                          kStateFields.begin());
}

int CodeOptions::cached_float4s() const {
  return state[find_state_field("text_results")] == StateAccess::kZero ? 0 : text_results;
}

int CodeOptions::element_count(const StateField& field) const {
  if (field.shape == StateField::Shape::kPerTextureSpace) return texture_spaces;
  return field.shape == StateField::Shape::kMatrixRows ? 3 : 0;
}

void CodeOptions::map_state(std::string_view field, StateAccess access) {
  if (field == "all") return state.fill(access);
  const int found = find_state_field(field);
  if (found == std::ssize(kStateFields)) {
    std::vector<std::string> names = {"all"};
    for (const StateField& known : kStateFields) names.emplace_back(known.name);
    throw InputError(unknown_choice_message("state field", field, names));
  }
  state[found] = access;
}

}  // namespace traxlab::backend
