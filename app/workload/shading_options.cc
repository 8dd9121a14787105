#include "app/workload/shading_options.hpp"

#include "support/error.hpp"
#include "workloads/shading/environment.hpp"
#include "workloads/shading/scene_materials.hpp"

namespace traxlab::app {
namespace {

shading::Binding material_binding(const std::string& text) {
  const std::size_t equals = text.find('=');
  if (equals == 0 || equals == std::string::npos || equals + 1 == text.size()) {
    throw InputError(fmt::format("expected NAME=FILE.mdl::MATERIAL, not '{}'", text));
  }
  return {text.substr(0, equals), text.substr(equals + 1), {}, {}, "--material"};
}

/// A material's name may hold colons, and a parameter's cannot.
shading::Binding argument_binding(const std::string& text) {
  const std::size_t equals = text.find('='), colon = text.rfind(':', equals);
  if (equals == std::string::npos || colon == 0 || colon == std::string::npos) {
    throw InputError(fmt::format("expected NAME:PARAMETER=VALUE, not '{}'", text));
  }
  return {text.substr(0, colon), "", {text.substr(colon + 1)}, {}, "--material-arg"};
}

OptionAction append_binding(std::vector<std::string>& texts, decltype(material_binding)* read) {
  return [&texts, read](const std::string& text) {
    read(text);
    texts.push_back(text);
  };
}

OptionAction store_scale(float& scale) {
  return [&scale](const std::string& text) {
    scale = parse_float(text);
    if (scale < 0 || scale > 1e12F) throw InputError("expected a number from 0 to 1e12");
  };
}

}  // namespace

std::map<std::string, std::vector<std::string>> ShadingOptions::given() const {
  std::map<std::string, std::vector<std::string>> values = {
      {"bindings", binding_files},
      {"materials", materials},
      {"material_arguments", arguments},
      {"mdl_paths", {mdl_paths.begin(), mdl_paths.end()}}};
  std::erase_if(values, [](const auto& value) { return value.second.empty(); });
  if (!environment.empty()) values["environment"] = {environment};
  if (environment_scale != 1) values["environment_scale"] = {fmt::format("{}", environment_scale)};
  if (environment_rotation != 0) {
    values["environment_rotation"] = {fmt::format("{}", environment_rotation)};
  }
  return values;
}

std::vector<std::filesystem::path> ShadingOptions::files() const {
  std::vector<std::filesystem::path> named(binding_files.begin(), binding_files.end());
  if (!environment.empty()) named.push_back(environment);
  return named;
}

std::vector<Option> environment_adjustments(ShadingOptions& options) {
  return {{"--environment-scale", "X", "multiply the environment's light (1)",
           store_scale(options.environment_scale)},
          {"--environment-rotation", "DEGREES", "turn it about the y axis (0)",
           store(options.environment_rotation)}};
}

void add_options(CommandLine& line, ShadingOptions& options) {
  line.add(
      "Shading with MDL",
      {{"--material", "NAME=SOURCE", "give the model's material NAME an MDL one; * matches any",
        append_binding(options.materials, material_binding)},
       {"--material-arg", "NAME:PARAMETER=VALUE", "set a parameter of that material",
        append_binding(options.arguments, argument_binding)},
       {"--bindings", "FILE", "a YAML file of such materials and arguments",
        append(options.binding_files)},
       {"--environment", "FILE", "light from far away: a latitude-longitude .hdr or .exr",
        store(options.environment)}});
  line.add("Shading with MDL", environment_adjustments(options));
  if (line.find("--mdl-path") != nullptr) return;  // a command about one material has its own
  line.add("Shading with MDL",
           {{"--mdl-path", "DIR", "look for imported modules and resources there; repeatable",
             [&options](const std::string& folder) { options.mdl_paths.emplace_back(folder); }}});
}

std::vector<shading::Binding> bindings_of(const ShadingOptions& options) {
  std::vector<shading::Binding> bindings;
  for (const std::string& file : options.binding_files) {
    std::ranges::move(shading::read_bindings(file), std::back_inserter(bindings));
  }
  for (const std::string& text : options.materials) bindings.push_back(material_binding(text));
  for (const std::string& text : options.arguments) bindings.push_back(argument_binding(text));
  return bindings;
}

std::vector<std::uint32_t> environment_words(const ShadingOptions& options) {
  if (options.environment.empty()) return {};
  return shading::pack_environment(shading::read_environment(options.environment),
                                   {options.environment_scale, options.environment_rotation});
}

}  // namespace traxlab::app
