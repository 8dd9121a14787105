#include "compiler/backend/distribution/walk.hpp"

#include <algorithm>

#include "compiler/backend/lower/layout.hpp"

namespace traxlab::backend {

bool DistributionSource::is_flat() const {
  constexpr std::size_t kMostFlatParts = 12;
  return parts.all.size() <= kMostFlatParts;
}

std::vector<material::Nodes> DistributionSource::argument_groups() const {
  std::vector<material::Nodes> groups = {medium};
  for (const Part& part : parts.all) {
    if (part.setting.normal != nullptr) groups[0].push_back(part.setting.normal);
    if (const material::Node* film = part.setting.film) {
      groups[0].insert(groups[0].end(), {film->operand("thickness"), film->operand("ior")});
    }
    groups.push_back(part.arguments);
    std::ranges::copy(part.brightnesses, std::back_inserter(groups.back()));
  }
  return groups;
}

Walk::Walk(Program& program, Builder& builder, const DistributionSource& source,
           const TextResults& cache)
    : source_(source),
      builder_(builder),
      library_(program, builder, source.is_flat()),
      arguments_(cache, builder, source.argument_groups()) {}

void Walk::look_from(const Flat& medium_inputs) {
  Library::Arguments arguments;
  for (std::size_t first = 0; first < medium_inputs.size(); first += 3) {
    arguments.push_back(slice(medium_inputs, first, 3));
  }
  for (const material::Node* node : source_.medium) arguments.push_back(arguments_.value(node));
  builder_.set_location(source_.location);
  views_[{}] = library_.flatten(source_.parts.type->name + "_view", arguments);
}

const Flat& Walk::view(const Setting& setting) {
  if (const auto found = views_.find(setting); found != views_.end()) return found->second;
  Flat made;
  if (setting.flipped) {
    made = library_.fold("flipped_view", {root_view()});
  } else if (const material::Node* film = setting.film) {
    made = library_.fold("view_with_film",
                         {view({setting.normal}), arguments_.value(film->operand("thickness")),
                          arguments_.value(film->operand("ior"))});
  } else {
    made = library_.share("view_with_normal", {root_view(), arguments_.value(setting.normal)});
  }
  return views_[setting] = made;
}

const Flat& Walk::meeting(const Setting& setting, const Flat& k2) {
  if (source_.is_edf()) return k2;
  Flat& known = meetings_[setting.normal];
  if (known.empty()) {
    const Flat may_transmit = {Operand::of_bool(source_.parts.may_transmit)};
    known = library_.share("meeting_of", {view({setting.normal}), k2, may_transmit});
  }
  return known;
}

Flat Walk::in_part(int index, Library::Arguments first, const Library::Body& body) {
  for (Flat& argument : arguments_.values(index + 1)) first.push_back(std::move(argument));
  return library_.apart(source_.names[index], source_.parts.all[index].location, std::move(first),
                        body);
}

Flat Walk::divide(int index, const Flat& share, const Flat& k2) {
  const Part& part = source_.parts.all[index];
  const Library::Arguments first = {share, view(part.setting), meeting(part.setting, k2), k2};
  const auto divided = [&] {
    return in_part(index, first, [&](const Library& library, const Library::Arguments& all) {
      const auto guesses = all.end() - std::ssize(part.brightnesses);
      const PartInputs inputs = {
          all[0], all[1], all[2], all[3], {all.begin() + 4, guesses}, {guesses, all.end()}};
      return divide_share(library, part, source_.is_edf(), inputs);
    });
  };
  if (is_cheap_to_divide(part) && is_ready(index)) return divided();
  // A share with no chance has no weight either, so it can stand for each child's.
  const auto unreached = [&] {
    Flat shares;
    for (std::size_t i = 0; i < part.children.size(); ++i) shares += share;
    return shares;
  };
  const Operand zero = Operand::zero(Scalar::kFloat);
  return builder_.choose(builder_.test(ir::Op::kGreater, share.back(), zero), divided, unreached);
}

void Walk::run(const Flat& k2, const std::function<void(const Lobe&)>& visit) {
  std::vector<Flat> shares(source_.parts.all.size());
  shares[0].assign(kShareSize, Operand::of_real(Scalar::kFloat, 1));
  for (const int index : source_.parts.order) {
    const Part& part = source_.parts.all[index];
    builder_.set_location(part.location);
    if (part.kind == Part::Kind::kLobe) {
      visit({index, shares[index], library_.fold("point_in", {view(part.setting)})});
      continue;
    }
    const Flat divided = divide(index, shares[index], k2);
    for (std::size_t i = 0; i < part.children.size(); ++i) {
      if (part.children[i] == Part::kBlack) continue;
      const Flat given = slice(divided, i * kShareSize, kShareSize);
      Flat& sum = shares[part.children[i]];
      sum = sum.empty() ? given : library_.fold("joined", {sum, given});
    }
  }
  builder_.set_location(source_.location);
}

}  // namespace traxlab::backend
