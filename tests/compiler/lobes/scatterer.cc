#include "tests/compiler/lobes/scatterer.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <stdexcept>

#include "compiler/backend/link_unit.hpp"
#include "compiler/backend/native_code.hpp"
#include "compiler/backend/textures/texture_pack.hpp"

namespace traxlab::test {
namespace {

MdlFloat3 narrow(Triple a) {
  return {static_cast<float>(a.x), static_cast<float>(a.y), static_cast<float>(a.z)};
}

Triple widen(MdlFloat3 a) { return {a.x, a.y, a.z}; }

/// What generated functions are called with. The state points into it, so it stays where it is.
struct CallSite {
  CallSite(backend::NativeCode loaded, Setting given, const backend::CodeOptions& options)
      : code(std::move(loaded)), setting(std::move(given)), results(options.text_results) {
    const Triple n = setting.normal, u = setting.tangent;
    const Triple v = {n.y * u.z - n.z * u.y, n.z * u.x - n.x * u.z, n.x * u.y - n.y * u.x};
    coordinates.assign(options.texture_spaces, narrow(setting.uv));
    tangents.assign(options.texture_spaces, narrow(u));
    bitangents.assign(options.texture_spaces, narrow(v));
    slopes.resize(options.texture_spaces);
    state.normal = narrow(n);
    state.geom_normal = narrow(setting.geom_normal);
    state.position = narrow(setting.uv);
    state.text_coords = coordinates.data();
    state.tangent_u = tangents.data();
    state.tangent_v = bitangents.data();
    state.text_coords_dx = state.text_coords_dy = slopes.data();
    state.text_results = results.data();
    state.world_to_object = state.object_to_world = identity.data();
    state.meters_per_scene_unit = 1;
  }

  template <class Data>
  Data record_for(Triple k1) const {
    const bool is_inside = !setting.thin_walled && k1.dot(setting.geom_normal) < 0;
    const MdlFloat3 air = {1, 1, 1}, medium = narrow(Triple{1, 1, 1} * setting.ior);
    Data data{};
    data.ior1 = is_inside ? medium : air;
    data.ior2 = is_inside ? air : medium;
    data.k1 = narrow(k1);
    return data;
  }

  backend::NativeCode code;
  Setting setting;
  std::array<MdlFloat4, 3> identity = {{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}};
  std::vector<MdlFloat3> coordinates, tangents, bitangents, slopes;
  std::vector<MdlFloat4> results;
  std::vector<std::uint32_t> resources, arguments;
  MdlState state{};
};

using SitePointer = std::shared_ptr<const CallSite>;

/// A function that takes a record and gives it back filled.
template <class Data>
auto bound(const SitePointer& site, const std::string& name) {
  return [site, function = site->code.function<MdlDataFunction<Data>>(name)](Data data) {
    function(&data, &site->state, site->resources.data(), site->arguments.data());
    return data;
  };
}

void bind_scattering(Scatterer& to, const SitePointer& site, const backend::Distribution& names) {
  to.evaluate = [site, call = bound<MdlBsdfEvaluateData>(site, names.evaluate)](Triple k1,
                                                                                Triple k2) {
    auto data = site->record_for<MdlBsdfEvaluateData>(k1);
    data.k2 = narrow(k2);
    data = call(data);
    return Scatterer::Value{widen(data.bsdf), data.pdf};
  };
  to.pdf = [site, call = bound<MdlBsdfPdfData>(site, names.pdf)](Triple k1, Triple k2) {
    auto data = site->record_for<MdlBsdfPdfData>(k1);
    data.k2 = narrow(k2);
    return call(data).pdf;
  };
  to.sample = [site, call = bound<MdlBsdfSampleData>(site, names.sample)](Triple k1, Triple xi) {
    auto data = site->record_for<MdlBsdfSampleData>(k1);
    data.xi = narrow(xi);
    data = call(data);
    return Scatterer::Sample{widen(data.k2), widen(data.bsdf_over_pdf), data.pdf, data.event_type};
  };
}

void bind_emission(Scatterer& to, const SitePointer& site, const backend::Distribution& names) {
  to.evaluate = [call = bound<MdlEdfEvaluateData>(site, names.evaluate)](Triple, Triple k2) {
    const MdlEdfEvaluateData data = call({narrow(k2), 0, {}, 0});
    return Scatterer::Value{widen(data.edf) * data.cos, data.pdf};
  };
  to.pdf = [call = bound<MdlEdfPdfData>(site, names.pdf)](Triple, Triple k2) {
    return call({narrow(k2), 0}).pdf;
  };
  to.sample = [call = bound<MdlEdfSampleData>(site, names.sample)](Triple, Triple xi) {
    const MdlEdfSampleData data = call({narrow(xi), {}, 0, {}, 0});
    return Scatterer::Sample{widen(data.k1), widen(data.edf_over_pdf), data.pdf, data.event_type};
  };
}

void overwrite(std::vector<std::uint32_t>& block, const material::Parameter& parameter,
               const std::vector<double>& numbers) {
  const ir::Type* const type = parameter.type;
  const bool is_whole = type->is(ir::TypeKind::kInt) || type->is(ir::TypeKind::kBool) ||
                        type->is(ir::TypeKind::kEnum);
  for (std::size_t i = 0; i < parameter.words; ++i) {
    const double number = numbers.at(numbers.size() == 1 ? 0 : i);
    block[parameter.offset + i] = is_whole
                                      ? static_cast<std::uint32_t>(static_cast<int>(number))
                                      : std::bit_cast<std::uint32_t>(static_cast<float>(number));
  }
}

Scatterer::Kind kind_of(const ir::Type* type) {
  if (type->name == "edf") return Scatterer::Kind::kEmitter;
  if (type->name == "vdf") return Scatterer::Kind::kVolume;
  return type->name == "bsdf" ? Scatterer::Kind::kSurface : Scatterer::Kind::kHair;
}

}  // namespace

struct Kernels::Linked {
  using Entry = std::pair<material::Digest, backend::Distribution>;

  Linked(const std::vector<material::CompiledMaterial>& materials, const std::string& path,
         const backend::CodeOptions& options)
      : unit(options),
        entries(add_all(materials, path)),
        code(unit.generate(backend::Language::kCpp)) {}

  std::vector<Entry> add_all(const std::vector<material::CompiledMaterial>& materials,
                             const std::string& path) {
    std::vector<Entry> added;
    added.reserve(materials.size());
    for (const material::CompiledMaterial& material : materials) {
      added.emplace_back(material.hash(), unit.add_distribution(material, path));
    }
    return added;
  }

  backend::LinkUnit unit;
  std::vector<Entry> entries;
  backend::NativeCode code;
};

Kernels::Kernels(const std::vector<material::CompiledMaterial>& materials, const std::string& path,
                 const backend::CodeOptions& options)
    : linked_(std::make_shared<Linked>(materials, path, options)) {}

Scatterer Kernels::at(const material::CompiledMaterial& material, const Setting& setting) const {
  const auto entry = std::ranges::find(linked_->entries, material.hash(), &Linked::Entry::first);
  if (entry == linked_->entries.end()) throw std::logic_error(material.name() + " is not linked");
  const backend::Distribution& names = entry->second;
  backend::LinkUnit& unit = linked_->unit;

  const auto site = std::make_shared<CallSite>(linked_->code, setting, unit.options());
  site->arguments = material.argument_block(unit.resources()).words();
  for (const auto& [path, numbers] : setting.arguments) {
    overwrite(site->arguments, material.layout().at(path), numbers);
  }
  if (unit.options().runtime == backend::Runtime::kBuiltIn) {
    site->resources = backend::pack_textures(unit.resources(), unit.options().derivatives).words;
  }
  site->code.function<MdlInitFunction>(names.init)(&site->state, site->resources.data(),
                                                   site->arguments.data());
  Scatterer scatterer = {kind_of(names.type), setting, {}, {}, {}};
  if (scatterer.kind == Scatterer::Kind::kEmitter) {
    bind_emission(scatterer, site, names);
  } else {
    bind_scattering(scatterer, site, names);
  }
  return scatterer;
}

}  // namespace traxlab::test
