// Sample picks a lobe, lets it choose a direction, and then sums the other lobes there with the
// very code that evaluate runs. So the two cannot disagree, and unless they are flat they share
// their place in the icache. A plain lobe gives only the direction, and is summed with the others.
#include "compiler/backend/distribution/routines.hpp"

#include <algorithm>

namespace traxlab::backend {
namespace {

using ir::Op;

/// The scalars of a Value and of a Sample of ::traxlab::lobes. The last of a Sample is an int.
constexpr std::size_t kValueSize = 4;
constexpr std::size_t kSampleSize = 8;
/// ior1, ior2 and k1.
constexpr std::size_t kMediumInputs = 9;

Flat zero_floats(std::size_t count) { return Flat(count, Operand::zero(Scalar::kFloat)); }

Flat no_value() { return zero_floats(kValueSize); }

/// Also the results of a sample function that absorbs.
Flat no_sample() { return zero_floats(kSampleSize - 1) + Flat{Operand::of_int(0)}; }

bool is_diffuse(const Part& lobe) { return lobe.plain == "diffuse_reflection_bsdf"; }

Flat call_lobe(const Library& library, const Part& lobe, const char* ending,
               const Library::Arguments& arguments) {
  if (lobe.plain.empty()) return library.lobe(lobe.function + ending, arguments);
  return library.lobe(lobe.plain + ending, arguments, /*is_short=*/true);
}

/// The lobe that sample picked, whose value is known already.
struct Picked {
  Operand index = Operand::of_int(Part::kBlack);
  Operand least_chance = Operand::zero(Scalar::kFloat);  ///< that any other must exceed to count
  Flat value = no_value();
};

class DistributionLowering {
 public:
  DistributionLowering(Program& program, const DistributionSource& source, const TextResults& cache,
                       const std::string& name)
      : program_(program),
        source_(source),
        cache_(cache),
        name_(name),
        medium_size_(source.is_edf() ? 0 : kMediumInputs),
        lobe_count_(std::ranges::count(source.parts.all, Part::Kind::kLobe, &Part::kind)) {}

  DistributionRoutines lower();

 private:
  // Their inputs are the medium's, and a float3.
  Flat evaluate(Builder& builder, const Flat& inputs);
  Flat sample(Builder& builder, const Flat& inputs);

  /// A Sample, and then the lobe's index if that has the lobe's value.
  Flat pick(Walk& walk, const Flat& xi);
  Flat outcome(Walk& walk, const Flat& sample, Operand index);
  /// The Value of all the lobes together.
  Flat sum(const Walk& walk, const Flat& k2, const Picked& picked);
  Flat build_sum(Builder& builder, const Walk::Views& views, const Flat& k2, const Picked& picked);
  /// `total` with one more lobe. It is empty before the first.
  Flat with_lobe(Walk& walk, const Flat& total, const Walk::Lobe& lobe, const Flat& k2,
                 const Picked& picked);
  /// Whether the one lobe's sample is all that there is to know.
  bool is_lone() const;
  const Routine& lower_shared_sum(Flat view, const Flat& passed);

  Program& program_;
  const DistributionSource& source_;
  const TextResults& cache_;
  const std::string& name_;
  std::size_t medium_size_;
  std::size_t lobe_count_;
  const Routine* shared_sum_ = nullptr;
};

DistributionRoutines DistributionLowering::lower() {
  const std::vector<Scalar> inputs(medium_size_ + 3, Scalar::kFloat);
  const auto routine = [&](const char* ending, auto body) {
    return &program_.lower(name_ + ending, source_.location, inputs, std::bind_front(body, this));
  };
  return {routine("_evaluate", &DistributionLowering::evaluate),
          routine("_sample", &DistributionLowering::sample)};
}

bool DistributionLowering::is_lone() const {
  const auto is_plain = [](const Part& part) { return !part.plain.empty(); };
  return lobe_count_ == 1 && std::ranges::none_of(source_.parts.all, is_plain);
}

Flat DistributionLowering::with_lobe(Walk& walk, const Flat& total, const Walk::Lobe& lobe,
                                     const Flat& k2, const Picked& picked) {
  Builder& builder = walk.library().builder();
  const Part& part = source_.parts.all[lobe.index];
  const auto evaluated = [&] {
    return walk.in_part(lobe.index, {lobe.point, k2}, [&](const Library& library, auto& all) {
      return call_lobe(library, part, "_evaluate", all);
    });
  };
  const Operand is_picked =
      is_diffuse(part) ? Operand::of_bool(false)
                       : builder.test(Op::kEqual, picked.index, Operand::of_int(lobe.index));
  // No direction finds a specular lobe but its own.
  const bool is_specular = part.function == "specular_bsdf";
  const auto added = [&] {
    const Flat found = is_specular ? picked.value
                                   : builder.choose(
                                         is_picked, [&] { return picked.value; }, evaluated);
    return total.empty() ? walk.library().fold("weighed", {lobe.share, found})
                         : walk.library().fold("accumulated", {total, lobe.share, found});
  };
  // A diffuse lobe with no chance adds zero, in less time than its chance takes to arrive.
  const Operand chance = is_diffuse(part) && walk.is_ready(lobe.index)
                             ? Operand::of_real(Scalar::kFloat, 1)
                             : lobe.chance();
  const Operand is_open = is_specular ? Operand::of_bool(false)
                                      : builder.test(Op::kGreater, chance, picked.least_chance);
  const Operand counts = builder.compute(Op::kOr, is_picked, is_open);
  if (counts.is_zero()) return total;
  return builder.choose(counts, added, [&] { return total.empty() ? no_value() : total; });
}

Flat DistributionLowering::build_sum(Builder& builder, const Walk::Views& views, const Flat& k2,
                                     const Picked& picked) {
  const auto summed = [&] {
    Walk walk(program_, builder, source_, cache_);
    walk.set_views(views);
    Flat total;
    walk.run(k2, [&](const Walk::Lobe& lobe) { total = with_lobe(walk, total, lobe, k2, picked); });
    return total.empty() ? no_value() : total;
  };
  if (source_.parts.normal == nullptr || source_.parts.may_transmit) return summed();
  const Library library(program_, builder, source_.is_flat());
  return builder.choose(library.fold("is_behind", {views.at({}), k2})[0], no_value, summed);
}

/// Its parameters are the registers of the view, k2, and the fields of a Picked.
const Routine& DistributionLowering::lower_shared_sum(Flat view, const Flat& passed) {
  std::vector<Scalar> types;
  for (const Operand& value : passed) types.push_back(value.type);
  return program_.lower(
      name_ + "_lobes", source_.location, types, [&](Builder& builder, const Flat& inputs) {
        std::size_t next = 0;
        for (Operand& value : view) {
          if (value.is_register()) value = inputs[next++];
        }
        return build_sum(builder, {{Setting(), view}}, slice(inputs, next, 3),
                         {inputs[next + 3], inputs[next + 4], slice(inputs, next + 5, kValueSize)});
      });
}

Flat DistributionLowering::sum(const Walk& walk, const Flat& k2, const Picked& picked) {
  Builder& builder = walk.library().builder();
  if (lobe_count_ == 1 || source_.is_flat()) return build_sum(builder, walk.views(), k2, picked);
  const Flat& view = walk.root_view();
  // Evaluate and sample make their views alike, so both know the same of them.
  Flat passed;
  std::ranges::copy_if(view, std::back_inserter(passed), &Operand::is_register);
  passed += k2 + Flat{picked.index, picked.least_chance} + picked.value;
  if (shared_sum_ == nullptr) shared_sum_ = &lower_shared_sum(view, passed);
  return call_out_of_line(builder, *shared_sum_, passed);
}

Flat DistributionLowering::evaluate(Builder& builder, const Flat& inputs) {
  if (lobe_count_ == 0 && !source_.is_edf()) return no_value();
  Walk walk(program_, builder, source_, cache_);
  walk.look_from(slice(inputs, 0, medium_size_));
  const Flat k2 = slice(inputs, medium_size_, 3);
  const Flat cosine =
      source_.is_edf() ? walk.library().fold("emission_cosine", {walk.root_view(), k2}) : Flat();
  return cosine + (lobe_count_ == 0 ? no_value() : sum(walk, k2, {}));
}

Flat DistributionLowering::pick(Walk& walk, const Flat& xi) {
  Builder& builder = walk.library().builder();
  Flat picked = no_sample() + Flat{Picked().index};
  Operand rest = xi[2];
  // The weights go unused, so any k2 will do.
  walk.run(xi, [&](const Walk::Lobe& lobe) {
    const Part& part = source_.parts.all[lobe.index];
    const auto body = [&](const Library& library, Library::Arguments all) {
      const Flat& numbers = all[1];
      all[1] =
          library.fold("lobe_numbers", {{numbers[0]}, {numbers[1]}, {numbers[2]}, {numbers[3]}});
      return call_lobe(library, part, part.plain.empty() ? "_sample" : "_aim", all);
    };
    const auto sampled = [&] {
      const Flat sample =
          walk.in_part(lobe.index, {lobe.point, {xi[0], xi[1], rest, lobe.chance()}}, body);
      const Operand has_value = part.plain.empty() ? Operand::of_bool(true)
                                : is_diffuse(part)
                                    ? Operand::of_bool(false)
                                    : walk.library().fold("is_specular", {sample})[0];
      return sample + Flat{builder.select(has_value, Operand::of_int(lobe.index), Picked().index)};
    };
    const Operand is_picked = walk.library().fold("is_picked", {{rest}, {lobe.chance()}})[0];
    picked = builder.choose(is_picked, sampled, [&] { return picked; });
    rest = builder.compute(Op::kSubtract, rest, lobe.chance());
    if (is_lone()) picked.back() = Operand::of_int(lobe.index);
  });
  return picked;
}

Flat DistributionLowering::outcome(Walk& walk, const Flat& sample, Operand index) {
  const Library& library = walk.library();
  const Flat is_alone =
      is_lone() ? Flat{Operand::of_bool(true)} : library.fold("is_specular", {sample});
  const std::string kind = source_.is_edf() ? "edf" : "bsdf";
  const Flat value = library.fold(kind + "_picked", {sample, is_alone, walk.root_view()});
  const Operand least_chance = library.fold("least_chance", {is_alone})[0];
  const Flat total = sum(walk, slice(sample, 0, 3), {index, least_chance, value});
  return library.fold(kind + "_outcome", {sample, total, is_alone, walk.root_view()});
}

Flat DistributionLowering::sample(Builder& builder, const Flat& inputs) {
  if (lobe_count_ == 0) return no_sample();
  Walk walk(program_, builder, source_, cache_);
  walk.look_from(slice(inputs, 0, medium_size_));
  const Flat picked = pick(walk, slice(inputs, medium_size_, 3));
  const Flat sample = slice(picked, 0, kSampleSize);
  return builder.choose(walk.library().fold("is_absorbed", {sample})[0], no_sample,
                        [&] { return outcome(walk, sample, picked.back()); });
}

}  // namespace

DistributionRoutines lower_distribution(Program& program, const DistributionSource& source,
                                        const TextResults& cache, const std::string& name) {
  return DistributionLowering(program, source, cache, name).lower();
}

}  // namespace traxlab::backend
