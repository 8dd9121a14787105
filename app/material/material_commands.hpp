// The commands of `traxlab material`. Each has a file of its own, and a line in the table of
// material_command.cc.
#pragma once

#include <filesystem>
#include <vector>

#include "app/console/command_line.hpp"

namespace traxlab::app {

Exit material_check_command(const Arguments& arguments);
Exit material_inspect_command(const Arguments& arguments);
Exit material_compile_command(const Arguments& arguments);
Exit material_cost_command(const Arguments& arguments);
Exit material_gallery_command(const Arguments& arguments);
Exit material_maps_command(const Arguments& arguments);
Exit material_render_command(const Arguments& arguments);
Exit material_distill_command(const Arguments& arguments);
Exit material_bake_command(const Arguments& arguments);
Exit material_compare_command(const Arguments& arguments);

/// --mdl-path. `folders` must outlive the parsing.
Option mdl_path_option(std::vector<std::filesystem::path>& folders);

}  // namespace traxlab::app
