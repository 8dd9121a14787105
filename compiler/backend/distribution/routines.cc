// Sample picks a lobe, lets it choose a direction, and then sums the other lobes there with the
// very code that evaluate runs. So the two cannot disagree, and share their place in the icache.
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

/// Also the results of a sample function that absorbs.
Flat no_sample() { return zero_floats(kSampleSize - 1) + Flat{Operand::of_int(0)}; }

/// The lobe that sample picked, whose value is known already.
struct Picked {
  Operand index = Operand::of_int(Part::kBlack);
  Operand least_chance = Operand::zero(Scalar::kFloat);  ///< that any other must exceed to count
  Flat value = zero_floats(kValueSize);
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

  /// A Sample, and then the lobe's index.
  Flat pick(Walk& walk, const Flat& xi);
  Flat outcome(Walk& walk, const Flat& sample, Operand index);
  /// The Value of all the lobes together.
  Flat sum(Builder& builder, const Flat& view, const Flat& k2, const Picked& picked);
  Flat build_sum(Builder& builder, const Flat& view, const Flat& k2, const Picked& picked);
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

Flat DistributionLowering::build_sum(Builder& builder, const Flat& view, const Flat& k2,
                                     const Picked& picked) {
  Walk walk(program_, builder, source_, cache_);
  walk.set_root_view(view);
  Flat total = zero_floats(kValueSize);
  walk.run(k2, [&](const Walk::Lobe& lobe) {
    const auto evaluated = [&] {
      return walk.in_part(lobe.index, {lobe.point, k2}, [&](const Library& library, auto& all) {
        return library.lobe(source_.parts.all[lobe.index].function + "_evaluate", all);
      });
    };
    const Operand is_picked = builder.test(Op::kEqual, picked.index, Operand::of_int(lobe.index));
    const auto added = [&] {
      const Flat found = builder.choose(
          is_picked, [&] { return picked.value; }, evaluated);
      return walk.library().fold("accumulated", {total, lobe.share, found});
    };
    const Operand is_open = builder.test(Op::kGreater, lobe.chance(), picked.least_chance);
    total =
        builder.choose(builder.compute(Op::kOr, is_picked, is_open), added, [&] { return total; });
  });
  return total;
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
        return build_sum(builder, view, slice(inputs, next, 3),
                         {inputs[next + 3], inputs[next + 4], slice(inputs, next + 5, kValueSize)});
      });
}

Flat DistributionLowering::sum(Builder& builder, const Flat& view, const Flat& k2,
                               const Picked& picked) {
  if (lobe_count_ == 1) return build_sum(builder, view, k2, picked);
  // Evaluate and sample make their views alike, so both know the same of them.
  Flat passed;
  std::ranges::copy_if(view, std::back_inserter(passed), &Operand::is_register);
  passed += k2 + Flat{picked.index, picked.least_chance} + picked.value;
  if (shared_sum_ == nullptr) shared_sum_ = &lower_shared_sum(view, passed);
  return call_out_of_line(builder, *shared_sum_, passed);
}

Flat DistributionLowering::evaluate(Builder& builder, const Flat& inputs) {
  if (lobe_count_ == 0 && !source_.is_edf()) return zero_floats(kValueSize);
  Walk walk(program_, builder, source_, cache_);
  walk.look_from(slice(inputs, 0, medium_size_));
  const Flat k2 = slice(inputs, medium_size_, 3);
  const Flat cosine =
      source_.is_edf() ? walk.library().fold("emission_cosine", {walk.root_view(), k2}) : Flat();
  return cosine +
         (lobe_count_ == 0 ? zero_floats(kValueSize) : sum(builder, walk.root_view(), k2, {}));
}

Flat DistributionLowering::pick(Walk& walk, const Flat& xi) {
  Builder& builder = walk.library().builder();
  Flat picked = no_sample() + Flat{Picked().index};
  Operand rest = xi[2];
  // The weights go unused, so any k2 will do.
  walk.run(xi, [&](const Walk::Lobe& lobe) {
    const std::string function = source_.parts.all[lobe.index].function + "_sample";
    const auto body = [&](const Library& library, Library::Arguments all) {
      const Flat& numbers = all[1];
      all[1] =
          library.fold("lobe_numbers", {{numbers[0]}, {numbers[1]}, {numbers[2]}, {numbers[3]}});
      return library.lobe(function, all);
    };
    const auto sampled = [&] {
      return walk.in_part(lobe.index, {lobe.point, {xi[0], xi[1], rest, lobe.chance()}}, body) +
             Flat{Operand::of_int(lobe.index)};
    };
    const Operand is_picked = walk.library().fold("is_picked", {{rest}, {lobe.chance()}})[0];
    picked = builder.choose(is_picked, sampled, [&] { return picked; });
    rest = builder.compute(Op::kSubtract, rest, lobe.chance());
    if (lobe_count_ == 1) picked.back() = Operand::of_int(lobe.index);
  });
  return picked;
}

Flat DistributionLowering::outcome(Walk& walk, const Flat& sample, Operand index) {
  const Library& library = walk.library();
  const Flat is_alone =
      lobe_count_ == 1 ? Flat{Operand::of_bool(true)} : library.fold("is_specular", {sample});
  const std::string kind = source_.is_edf() ? "edf" : "bsdf";
  const Flat value = library.fold(kind + "_picked", {sample, is_alone, walk.root_view()});
  const Operand least_chance = library.fold("least_chance", {is_alone})[0];
  const Flat total =
      sum(library.builder(), walk.root_view(), slice(sample, 0, 3), {index, least_chance, value});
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
