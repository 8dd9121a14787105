// Sample picks a lobe, lets it choose a direction, and then sums the other lobes there with the
// very code that evaluate runs. So the two cannot disagree, and share their place in the icache.
#include "compiler/backend/distribution/routines.hpp"

#include <algorithm>

namespace traxlab::backend {
namespace {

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
  Operand is_alone = Operand::of_bool(false);  ///< no other lobe counts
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
  /// With the medium's inputs, a float3, and then those of `more`.
  const Routine& lower(const std::string& ending, const std::vector<Scalar>& more,
                       const Program::Body& body);
  Flat evaluate(Builder& builder, const Flat& inputs);
  Flat sample(Builder& builder, const Flat& inputs);
  /// A Sample, and then the lobe's index.
  Flat pick(Walk& walk, const Flat& xi);
  Flat outcome(Walk& walk, const Flat& medium, const Flat& sample, Operand index);
  /// The Value of all the lobes together.
  Flat sum(Builder& builder, const Flat& medium, const Flat& k2, const Picked& picked);
  Flat build_sum(Builder& builder, const Flat& medium, const Flat& k2, const Picked& picked);
  Flat add_lobe(Walk& walk, const Walk::Lobe& lobe, const Flat& k2, const Flat& total);

  Program& program_;
  const DistributionSource& source_;
  const TextResults& cache_;
  const std::string& name_;
  std::size_t medium_size_;
  std::size_t lobe_count_;
  const Routine* shared_sum_ = nullptr;
};

const Routine& DistributionLowering::lower(const std::string& ending,
                                           const std::vector<Scalar>& more,
                                           const Program::Body& body) {
  std::vector<Scalar> parameters(medium_size_ + 3, Scalar::kFloat);
  parameters.insert(parameters.end(), more.begin(), more.end());
  const std::vector<Part>& parts = source_.parts.all;
  return program_.lower(name_ + ending, parts.empty() ? ir::Location() : parts[0].location,
                        parameters, body);
}

DistributionRoutines DistributionLowering::lower() {
  if (lobe_count_ > 1) {
    std::vector<Scalar> more = {Scalar::kInt, Scalar::kBool};
    more.insert(more.end(), kValueSize, Scalar::kFloat);
    shared_sum_ = &lower("_lobes", more, [&](Builder& builder, const Flat& inputs) {
      const std::size_t end = medium_size_ + 3;
      return build_sum(builder, slice(inputs, 0, medium_size_), slice(inputs, medium_size_, 3),
                       {inputs[end], inputs[end + 1], slice(inputs, end + 2, kValueSize)});
    });
  }
  return {&lower("_evaluate", {}, std::bind_front(&DistributionLowering::evaluate, this)),
          &lower("_sample", {}, std::bind_front(&DistributionLowering::sample, this))};
}

Flat DistributionLowering::add_lobe(Walk& walk, const Walk::Lobe& lobe, const Flat& k2,
                                    const Flat& total) {
  const std::string function = source_.parts.all[lobe.index].function + "_evaluate";
  const auto body = [&](const Library& library, const Library::Arguments& all) {
    const Flat found = library.lobe(function, {all.begin() + 2, all.end()});
    if (found == zero_floats(kValueSize)) return all[0];
    return library.fold("accumulated", {all[0], all[1], found});
  };
  return walk.in_part(lobe.index, {total, lobe.share, lobe.point, k2}, body);
}

Flat DistributionLowering::build_sum(Builder& builder, const Flat& medium, const Flat& k2,
                                     const Picked& picked) {
  if (lobe_count_ == 0) return zero_floats(kValueSize);
  Walk walk(program_, builder, source_, cache_, medium);
  // No chance is 2, so this skips every lobe beside one that is alone.
  const Operand least = builder.select(picked.is_alone, Operand::of_real(Scalar::kFloat, 2),
                                       Operand::zero(Scalar::kFloat));
  Flat total = zero_floats(kValueSize), picked_share = zero_floats(kShareSize);
  walk.run(k2, [&](const Walk::Lobe& lobe) {
    const auto noted = [&] { return total + lobe.share; };
    const auto added = [&] {
      return builder.choose(
                 builder.test(ir::Op::kGreater, lobe.chance(), least),
                 [&] { return add_lobe(walk, lobe, k2, total); }, [&] { return total; }) +
             picked_share;
    };
    const Flat both = builder.choose(
        builder.test(ir::Op::kEqual, picked.index, Operand::of_int(lobe.index)), noted, added);
    total = slice(both, 0, kValueSize);
    picked_share = slice(both, kValueSize, kShareSize);
  });
  if (picked.index == Picked().index) return total;
  return walk.library().fold("accumulated", {total, picked_share, picked.value});
}

Flat DistributionLowering::sum(Builder& builder, const Flat& medium, const Flat& k2,
                               const Picked& picked) {
  if (shared_sum_ == nullptr) return build_sum(builder, medium, k2, picked);
  return call_out_of_line(builder, *shared_sum_,
                          medium + k2 + Flat{picked.index, picked.is_alone} + picked.value);
}

Flat DistributionLowering::evaluate(Builder& builder, const Flat& inputs) {
  const Flat k2 = slice(inputs, medium_size_, 3);
  Flat results;
  if (source_.is_edf()) {
    const Library library(program_, builder);
    results = library.fold("emission_cosine", {library.share("edf_view", {}), k2});
  }
  return results + sum(builder, slice(inputs, 0, medium_size_), k2, {});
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
    rest = builder.compute(ir::Op::kSubtract, rest, lobe.chance());
    if (lobe_count_ == 1) picked.back() = Operand::of_int(lobe.index);
  });
  return picked;
}

Flat DistributionLowering::outcome(Walk& walk, const Flat& medium, const Flat& sample,
                                   Operand index) {
  const Library& library = walk.library();
  const Flat is_alone =
      lobe_count_ == 1 ? Flat{Operand::of_bool(true)} : library.fold("is_specular", {sample});
  const std::string kind = source_.is_edf() ? "edf" : "bsdf";
  const Flat value = library.fold(kind + "_picked", {sample, is_alone, walk.root_view()});
  const Flat total =
      sum(library.builder(), medium, slice(sample, 0, 3), {index, is_alone[0], value});
  return library.fold(kind + "_outcome", {sample, total, is_alone, walk.root_view()});
}

Flat DistributionLowering::sample(Builder& builder, const Flat& inputs) {
  if (lobe_count_ == 0) return no_sample();
  const Flat medium = slice(inputs, 0, medium_size_);
  Walk walk(program_, builder, source_, cache_, medium);
  const Flat picked = pick(walk, slice(inputs, medium_size_, 3));
  const Flat sample = slice(picked, 0, kSampleSize);
  builder.set_location(source_.parts.all[0].location);
  return builder.choose(walk.library().fold("is_absorbed", {sample})[0], no_sample,
                        [&] { return outcome(walk, medium, sample, picked.back()); });
}

}  // namespace

DistributionRoutines lower_distribution(Program& program, const DistributionSource& source,
                                        const TextResults& cache, const std::string& name) {
  return DistributionLowering(program, source, cache, name).lower();
}

}  // namespace traxlab::backend
