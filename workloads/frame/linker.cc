#include "workloads/frame/linker.hpp"

#include <fmt/format.h>

#include "support/error.hpp"
#include "workloads/frame/lane_code.hpp"

namespace traxlab::frame {
namespace {

void refuse_missing(const material::ResourceTable& resources) {
  if (resources.problems().empty()) return;
  throw InputError(fmt::format("{}", fmt::join(resources.problems(), "; ")));
}

}  // namespace

void Linker::expect(const KernelCall& call) {
  if (call.kernel == nullptr) return;
  if (indices_.emplace(call.kernel, 0).second) kernels_.push_back(call.kernel);
  originals_.emplace(call.kernel->hash, call.kernel);
  std::vector<std::uint32_t> unused;
  for (const ir::Value& value : call.arguments) material::append_words(value, named_, unused);
}

void Linker::link(int texture_spaces) {
  refuse_missing(named_);
  backend::CodeOptions options = tracer::tracer_code_options();
  options.texture_spaces = texture_spaces;
  options.in_frame = true;
  backend::LinkUnit& unit = unit_.emplace(options);

  std::vector<std::string> functions;
  std::vector<const Kernel*> steps;
  std::vector<tracer::TableMaterial> materials;
  for (const Kernel* kernel : kernels_) {
    int& index = indices_[kernel];
    if (is_material(*kernel)) {
      index = static_cast<int>(materials.size());
      materials.push_back({.name = kernel->code.name(),
                           .compiled = kernel->code,
                           .is_one_sided = kernel->is_one_sided,
                           .arguments_change = !kernel->parts.empty()});
    } else if (const Kernel& original = original_of(*kernel); &original != kernel) {
      index = index_of(original);
    } else {
      index = static_cast<int>(functions.size());
      functions.push_back(unit.add(kernel->code, "").name);
      steps.push_back(steps_.contains(kernel->hash) ? kernel : nullptr);
    }
  }
  for (const auto* series :
       {&named_.textures(), &named_.light_profiles(), &named_.measurements()}) {
    for (const ir::Value& resource : *series) unit.resources().number(resource);
  }
  linked_ = tracer::link_materials(unit, materials);
  refuse_missing(unit.resources());
  functions.emplace_back("nullptr");  // so that there is one
  linked_.code += fmt::format(
      "extern \"C\" MdlFunction* const frame_functions[] = {{{}}};\n"
      "extern \"C\" const bool frame_has_materials = {};\n"
      "extern \"C\" const bool frame_has_fields = {};\n"
      "extern \"C\" const bool frame_has_paths = {};\n",
      fmt::join(functions, ", "), !materials.empty(), !steps_.empty(), has_paths_);
  linked_.code += lane_code(steps, options);
}

std::vector<std::uint32_t> Linker::argument_words(const KernelCall& call) {
  return material::ArgumentBlock(call.kernel->code.layout(), call.arguments, unit_->resources())
      .words();
}

}  // namespace traxlab::frame
