#include "compiler/backend/state_use.hpp"

#include "compiler/backend/lower/program.hpp"
#include "compiler/backend/scalar/prune.hpp"

namespace traxlab::backend {
namespace {

void note_state_read(const Instruction& read, StateUse& use) {
  const StateField& field = kStateFields.at(read.index);
  use.fields.insert(field.name);
  if (field.shape == StateField::Shape::kPerTextureSpace && !read.operands[0].is_zero()) {
    use.other_spaces = true;
  }
}

}  // namespace

StateUse state_use(const material::CompiledMaterial& material, const material::Node& node,
                   bool with_derivatives) {
  const CodeOptions options = {.texture_spaces = CodeOptions::kMaxTextureSpaces,
                               .derivatives = with_derivatives};
  material::ResourceTable resources;
  Program program(options, resources);
  program.specialize_for_every_constant();
  const Routine& entry = program.lower_entry("value", node, material.layout());
  Pruner pruner;
  const Routine& live = pruner.prune(entry, Pruner::Mask(entry.results.size(), true)).routine;

  StateUse use;
  std::set<const Routine*> seen;
  for (std::vector<const Block*> pending = {&live.body}; !pending.empty();) {
    const Block& block = *pending.back();
    pending.pop_back();
    for (const Instruction& instruction : block) {
      if (instruction.opcode == Opcode::kState) note_state_read(instruction, use);
      if (instruction.routine != nullptr && seen.insert(instruction.routine).second) {
        pending.push_back(&instruction.routine->body);
      }
      for (const auto& inner : instruction.blocks) pending.push_back(inner.get());
    }
  }
  return use;
}

}  // namespace traxlab::backend
