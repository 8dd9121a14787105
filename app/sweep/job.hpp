// What a machine is given to do, and changing it by name.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "app/workload/run_options.hpp"

namespace traxlab::app {

struct Job {
  WorkloadOptions workload;
  SimulationOptions simulation;
};

/// Run's options for the program, the scene and the simulation.
void add_options(CommandLine& line, Job& job);

/// "program", "scene", "ray-depth", ...
std::vector<std::string> job_setting_names();

/// The proper spelling of one of those, or of "param.NAME", "define.NAME" or "data.NAME".
std::optional<std::string> find_job_setting(std::string_view name);

/// The option that a study file's key or a setting spells: "--ray-depth" for "ray_depth", "-D" for
/// "define". Null if there is none.
const Option* find_option_for(const CommandLine& line, std::string_view name);

/// Gives it the value as the command line would, but "true" or "false" if it takes none.
void give_value(const Option& option, const std::string& value);

/// `name` comes from `find_job_setting`. Throws InputError if it cannot take the value.
void change_job(Job& job, const std::string& name, const std::string& value);

}  // namespace traxlab::app
