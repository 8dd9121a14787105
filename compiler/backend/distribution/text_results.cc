#include "compiler/backend/distribution/text_results.hpp"

#include <algorithm>
#include <set>

namespace traxlab::backend {
namespace {

using material::Node;

/// A value that takes fewer operations is as quickly made again as stored and loaded.
constexpr double kLeastCachedWork = 3;
constexpr double kRendererCallWork = 100;

/// Roughly how many operations lead to each register of a routine.
class Work {
 public:
  Work(const Block& body, std::size_t registers) : of_register_(registers) { follow(body); }

  double of(const Flat& values) const {
    double most = 0;
    for (const Operand& value : values) {
      if (value.is_register()) most = std::max(most, of_register_[value.bits]);
    }
    return most;
  }

 private:
  void follow(const Block& block) {
    for (const Instruction& instruction : block) {
      const double work = own_work(instruction) + of(instruction.operands);
      for (const Operand& result : instruction.results) {
        of_register_[result.bits] = std::max(of_register_[result.bits], work);
      }
      for (const auto& inner : instruction.blocks) follow(*inner);
    }
  }

  double own_work(const Instruction& instruction) {
    if (instruction.opcode == Opcode::kCallRenderer) return kRendererCallWork;
    if (instruction.opcode != Opcode::kCall) return instruction.opcode == Opcode::kState ? 0 : 1;
    const auto known = of_routine_.find(instruction.routine);
    if (known != of_routine_.end()) return known->second;
    const double work = whole_work(instruction.routine->body);
    return of_routine_[instruction.routine] = work;
  }

  double whole_work(const Block& block) {
    double work = 0;
    for (const Instruction& instruction : block) {
      work += own_work(instruction);
      for (const auto& inner : instruction.blocks) work += whole_work(*inner);
    }
    return work;
  }

  std::vector<double> of_register_;
  std::map<const Routine*, double> of_routine_;
};

struct Candidate {
  const Node* node;
  Flat value;
  double saving = 0;  ///< for each word
};

std::set<Operand> registers_of(const Flat& value) {
  std::set<Operand> registers;
  std::ranges::copy_if(value, std::inserter(registers, registers.end()), &Operand::is_register);
  return registers;
}

/// Best first. One that needs no word comes along, since it costs nothing.
std::vector<Candidate> worth_caching(std::vector<Candidate> candidates, const Work& work) {
  std::vector<Candidate> kept;
  for (Candidate& candidate : candidates) {
    const std::size_t words = registers_of(candidate.value).size();
    const double saved = work.of(candidate.value);
    if (words != 0 && saved < kLeastCachedWork) continue;
    candidate.saving = saved / static_cast<double>(words + 1);
    kept.push_back(std::move(candidate));
  }
  std::ranges::stable_sort(kept, std::greater(), &Candidate::saving);
  return kept;
}

}  // namespace

TextResults::TextResults(Program& program, const material::ArgumentLayout& layout,
                         const material::Nodes& nodes, const std::string& name,
                         ir::Location location)
    : program_(program),
      parameters_(parameter_variables(program.layout(), layout)),
      routine_(&program.lower(name, location, {}, [&](Builder& builder, const Flat&) {
        return fill(builder, nodes);
      })) {}

Flat TextResults::fill(Builder& builder, const material::Nodes& nodes) {
  ExpressionLowering lowering(program_, builder, parameters_, {{nodes.begin(), nodes.end()}});
  lowering.run(0);
  std::vector<Candidate> candidates;
  for (const Node* node : nodes) {
    candidates.push_back(
        {node, program_.layout().without_tangents(lowering.value_of(*node), node->type)});
  }
  const Work work(*builder.block(), builder.register_count());
  const std::size_t capacity = 4 * program_.options().cached_float4s();
  std::set<Operand> wanted;
  std::map<Operand, std::size_t> places;
  Flat words;
  for (auto& [node, value, saving] : worth_caching(std::move(candidates), work)) {
    const std::set<Operand> registers = registers_of(value);
    wanted.insert(registers.begin(), registers.end());
    const auto is_new = [&](const Operand& one) { return !places.contains(one); };
    if (words.size() + std::ranges::count_if(registers, is_new) > capacity) continue;
    for (Operand& scalar : value) {
      if (!scalar.is_register()) continue;
      // Any int here is an enum or a resource's number, which a float holds exactly.
      if (places.try_emplace(scalar, words.size()).second) {
        words.push_back(builder.compute(ir::Op::kConvert, Scalar::kFloat, {scalar}));
      }
      scalar = {Operand::Kind::kCached, scalar.type, places[scalar]};
    }
    known_[node] = value;
  }
  wanted_words_ = static_cast<int>(wanted.size());
  return words;
}

PartArguments::PartArguments(const TextResults& cache, Builder& builder,
                             std::vector<material::Nodes> groups)
    : cache_(cache),
      groups_(std::move(groups)),
      lowering_(cache.program_, builder, cache.parameters_, [&] {
        Schedule::Groups unknown;
        for (const material::Nodes& group : groups_) {
          std::ranges::copy_if(group, std::back_inserter(unknown.emplace_back()),
                               [&](const Node* node) { return !cache.known_.contains(node); });
        }
        return unknown;
      }()) {
  lowering_.run(0);
}

Flat PartArguments::value(const Node* node) {
  const auto known = cache_.known_.find(node);
  if (known != cache_.known_.end()) return known->second;
  return cache_.program_.layout().without_tangents(lowering_.value_of(*node), node->type);
}

std::vector<Flat> PartArguments::values(int group) {
  lowering_.run(group);
  std::vector<Flat> all;
  for (const Node* node : groups_[group]) all.push_back(value(node));
  return all;
}

}  // namespace traxlab::backend
