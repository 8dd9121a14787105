// The commands of traxlab. Each has a file of its own, and a line in main.cc's table.
#pragma once

#include <string>
#include <vector>

namespace traxlab::app {

enum class Exit {
  kDone = 0,
  kProgramStopped = 1,  ///< the simulated program faulted, hit a limit or was interrupted
  kBadInput = 2,
};

/// What follows the command's name.
using Arguments = std::vector<std::string>;

Exit new_command(const Arguments& arguments);
Exit examples_command(const Arguments& arguments);
Exit render_command(const Arguments& arguments);
Exit run_command(const Arguments& arguments);
Exit sweep_command(const Arguments& arguments);
Exit optimize_command(const Arguments& arguments);
Exit material_command(const Arguments& arguments);
Exit nodes_command(const Arguments& arguments);
Exit studio_command(const Arguments& arguments);
Exit compare_command(const Arguments& arguments);
Exit machines_command(const Arguments& arguments);
Exit disassemble_command(const Arguments& arguments);
Exit completion_command(const Arguments& arguments);

}  // namespace traxlab::app
