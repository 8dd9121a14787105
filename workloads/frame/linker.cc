#include "workloads/frame/linker.hpp"

#include <fmt/format.h>

#include "compiler/material/resource_digest.hpp"
#include "support/error.hpp"
#include "support/recent_work.hpp"
#include "workloads/frame/lane_code.hpp"
#include "workloads/tracer/material_traits.hpp"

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

void Linker::link(int texture_spaces, bool is_draft) {
  refuse_missing(named_);
  number_kernels();
  const auto make = [&] { return std::make_shared<Linked>(generate(texture_spaces, !is_draft)); };
  const auto measure = [](const std::shared_ptr<Linked>& linked) {
    const tracer::LinkedMaterials& made = linked->materials;
    return Footprint{made.code.size() + std::span(made.resources).size_bytes(), made.files};
  };
  linked_ = is_draft ? recall([&] { return draft_key(texture_spaces); }, make, measure) : make();
}

void Linker::number_kernels() {
  int materials = 0, functions = 0;
  for (const Kernel* kernel : kernels_) {
    const Kernel& original = original_of(*kernel);
    indices_[kernel] = is_material(*kernel)  ? materials++
                       : &original != kernel ? index_of(original)
                                             : functions++;
  }
}

std::string Linker::draft_key(int texture_spaces) const {
  std::string key = fmt::format("frame {} {} {} {}", texture_spaces, has_paths_,
                                digest_of(named_).text(), fmt::join(steps_, ","));
  for (const Kernel* kernel : kernels_) {
    key += ' ' + kernel->hash;
    if (!is_material(*kernel)) continue;
    const tracer::MaterialTraits traits = tracer::traits_of(kernel->code);
    key += fmt::format(" {} {} {} {}", kernel->is_one_sided, kernel->parts.empty(),
                       traits.front.is_power, traits.back.is_power);
  }
  return key;
}

Linker::Linked Linker::generate(int texture_spaces, bool has_lanes) const {
  backend::CodeOptions options = tracer::tracer_code_options();
  options.texture_spaces = texture_spaces;
  options.in_frame = true;
  backend::LinkUnit unit(options);

  std::vector<std::string> functions;
  std::vector<const Kernel*> steps;
  std::vector<tracer::TableMaterial> materials;
  for (const Kernel* kernel : kernels_) {
    if (is_material(*kernel)) {
      materials.push_back({.name = kernel->code.name(),
                           .compiled = kernel->code,
                           .is_one_sided = kernel->is_one_sided,
                           .arguments_change = !kernel->parts.empty()});
    } else if (&original_of(*kernel) == kernel) {
      functions.push_back(unit.add(kernel->code, "").name);
      steps.push_back(has_lanes && steps_.contains(kernel->hash) ? kernel : nullptr);
    }
  }
  for (const auto* series :
       {&named_.textures(), &named_.light_profiles(), &named_.measurements()}) {
    for (const ir::Value& resource : *series) unit.resources().number(resource);
  }
  tracer::LinkedMaterials linked = tracer::link_materials(unit, materials);
  refuse_missing(unit.resources());
  functions.emplace_back("nullptr");  // so that there is one
  linked.code += fmt::format(
      "extern \"C\" MdlFunction* const frame_functions[] = {{{}}};\n"
      "extern \"C\" const bool frame_has_materials = {};\n"
      "extern \"C\" const bool frame_has_fields = {};\n"
      "extern \"C\" const bool frame_has_paths = {};\n",
      fmt::join(functions, ", "), !materials.empty(), !steps_.empty(), has_paths_);
  linked.code += lane_code(steps, options);
  return {std::move(linked), unit.resources()};
}

std::vector<std::uint32_t> Linker::argument_words(const KernelCall& call) {
  return material::ArgumentBlock(call.kernel->code.layout(), call.arguments, linked_->resources)
      .words();
}

}  // namespace traxlab::frame
