#pragma once

#include "compiler/material/compile.hpp"
#include "compiler/mdl/loader.hpp"
#include "support/data_directory.hpp"
#include "tests/compiler/lobes/scatterer.hpp"

namespace traxlab::test {

/// The values of df::scatter_mode.
constexpr double kReflects = 0, kTransmits = 1, kDoesBoth = 2;

/// An export of alone.mdl, class-compiled, with that file as its resource if one is named.
inline material::CompiledMaterial compile_alone(const std::string& name,
                                                const std::filesystem::path& file = {}) {
  static mdl::Loader loader;
  static const mdl::ModulePtr module =
      loader.load_file(data_directory() / "tests/compiler/lobes/alone.mdl");
  material::Instance instance(material::find_definition(module, name));
  if (!file.empty()) {
    instance.set("file",
                 ir::Value::of_resource(instance.type_at("file"),
                                        {file.string(), file, "", ir::Gamma::kDefault, ""}));
  }
  return material::compile(instance, {material::Mode::kClass});
}

/// The code of one of those materials.
class Alone {
 public:
  explicit Alone(const std::string& name, const std::string& path = "surface.scattering")
      : name_(name), material_(compile_alone(name)), kernels_({material_}, path) {}

  /// A setting's thin wall is passed on as the argument `thin`, where there is one.
  Scatterer at(Setting setting = {}, const std::filesystem::path& file = {}) const {
    if (setting.thin_walled && material_.layout().find("thin") != nullptr) {
      setting.arguments["thin"] = {1};
    }
    return kernels_.at(file.empty() ? material_ : compile_alone(name_, file), setting);
  }

  bool has_modes() const { return material_.layout().find("mode") != nullptr; }

 private:
  std::string name_;
  material::CompiledMaterial material_;
  Kernels kernels_;
};

}  // namespace traxlab::test
