#include "app/console/command_table.hpp"
#include "app/material/material_commands.hpp"

namespace traxlab::app {
namespace {

constexpr NamedCommand kMaterialCommands[] = {
    {"check", "find the errors in MDL files", material_check_command},
    {"inspect", "show a material's parameters and its compiled DAG", material_inspect_command},
    {"compile", "generate code for a material's texturing functions", material_compile_command},
    {"render", "show one on a lit ball, with what it costs on the chip", material_render_command},
    {"cost", "list what each material of a folder costs", material_cost_command},
    {"gallery", "write a page of materials' pictures and costs", material_gallery_command},
    {"maps", "filter an environment for the map-based surfaces", material_maps_command},
    {"distill", "turn a material into one of a fixed model, such as ue4", material_distill_command},
    {"bake", "turn its expressions into textures", material_bake_command},
    {"compare", "measure its distilled and baked forms, and pick the cheapest",
     material_compare_command},
};

constexpr const char* kMaterialIntroduction = R"(Usage: traxlab material COMMAND [ARGUMENTS]
       traxlab material COMMAND --help

Works with materials written in MDL, the Material Definition Language.
)";

constexpr const char* kMaterialExamples = R"(  traxlab material check materials/
  traxlab material render marble.mdl --profile
  traxlab material compile marble.mdl --target glsl -o marble.glsl
)";

}  // namespace

Exit material_command(const Arguments& arguments) {
  return CommandTable{kMaterialIntroduction, kMaterialCommands, kMaterialExamples}.dispatch(
      arguments);
}

Option mdl_path_option(std::vector<std::filesystem::path>& folders) {
  return {"--mdl-path", "DIR", "look for imported modules and resources there; repeatable",
          [&folders](const std::string& folder) { folders.emplace_back(folder); }};
}

}  // namespace traxlab::app
