// Code for texturing and distribution functions. docs/backends.md and docs/distributions.md show
// how to call it on each target.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/backend/options.hpp"
#include "compiler/material/compiled_material.hpp"
#include "compiler/material/instance.hpp"

namespace traxlab::backend {

/// A function that the generated code exports.
struct EntryPoint {
  std::string name;
  std::string path;                ///< in its material
  const ir::Type* type = nullptr;  ///< of its result
  std::vector<const ir::Type*> inputs = {};
};

/// The exported functions of a BSDF, hair BSDF, EDF or VDF, by name. target/mdl_types.h has their
/// types.
struct Distribution {
  /// A lobe, layer, mix or modifier. Its code is in functions of its own, for profilers.
  struct Part {
    std::string path;       ///< the first that leads to it
    std::string function;   ///< "fresnel_layer"
    ir::Location location;  ///< of its call in the MDL source
    int parent = -1;        ///< the place in `parts` of what holds it along that path
    std::string label;      ///< the name of each of its functions in the code starts with this
  };

  std::string path;
  const ir::Type* type = nullptr;  ///< bsdf, hair_bsdf, edf or vdf
  std::string init;
  std::string evaluate;
  std::string sample;
  std::string pdf;
  bool is_black = false;        ///< whatever its arguments: no call gives anything but zero
  int text_results_wanted = 0;  ///< the float4s that would hold all that init can compute
  std::vector<Part> parts = {};
};

/// Both sides of a material's surface. A thin wall's back face is used where k1 is behind it.
struct Surface {
  /// The two share one init.
  Distribution bsdf;
  /// Times the intensity, so it gives radiance. Under intensity_power, divide that by the area.
  Distribution edf;
};

/// Source text that needs nothing but what it declares the renderer to define.
struct Code {
  Language language = Language::kCpp;
  std::string source;
  /// What the state's ro_data_segment leads to. Empty if the code holds all its tables.
  std::vector<std::uint32_t> read_only;
};

/// Any number of functions, from any number of materials, that share their helpers, tables and
/// numbering of resources. It keeps alive what it is given. For one thread at a time.
class LinkUnit {
 public:
  explicit LinkUnit(const CodeOptions& options = {});
  LinkUnit(LinkUnit&& other) noexcept;
  ~LinkUnit();

  // Each `add` makes a name that is not yet taken, unless it is given one. It throws InputError
  // for a name that is taken or is no identifier, and for a value that holds a distribution
  // function.

  /// The value at a path such as "surface.scattering.tint".
  EntryPoint add(const material::CompiledMaterial& material, std::string_view path,
                 const std::string& name = {});
  /// A function whose parameters are inputs: its caller gives them at each call.
  EntryPoint add(const material::Definition& function, const std::string& name = {});
  /// NAME_init, NAME_evaluate, NAME_sample and NAME_pdf, for the distribution function at a path
  /// such as "surface.scattering", "surface.emission.emission", "volume.scattering" or "hair".
  Distribution add_distribution(const material::CompiledMaterial& material, std::string_view path,
                                const std::string& name = {});
  /// NAME_init, and NAME_bsdf_evaluate, NAME_edf_evaluate and so on.
  Surface add_surface(const material::CompiledMaterial& material, const std::string& name = {});

  /// The texturing functions.
  const std::vector<EntryPoint>& entry_points() const;
  const std::vector<Distribution>& distributions() const;
  const CodeOptions& options() const;
  /// For `CompiledMaterial::argument_block` and `pack_textures`. Ask for blocks after the last
  /// `add`: the code then does not depend on which resources they name.
  material::ResourceTable& resources();

  /// The same text for the same functions and options.
  Code generate(Language language);

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

/// The path of every value that the material gives to one of its fields or to a distribution
/// function, less strings and resources. For an instance of a function, that is "" alone.
std::vector<std::string> texturing_paths(const material::CompiledMaterial& material);

}  // namespace traxlab::backend
