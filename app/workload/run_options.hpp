// The options of `traxlab run`, in groups that other commands can take one by one. Each
// `add_options` refers to its group, which must outlive the parsing.
#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "app/console/command_line.hpp"
#include "app/record/profile_record.hpp"
#include "app/workload/inspect_options.hpp"
#include "app/workload/shading_options.hpp"
#include "compiler/toolchain/compile.hpp"
#include "sim/config/machine_draft.hpp"
#include "sim/memory/dram/dram_trace.hpp"
#include "workloads/scene/layout.hpp"
#include "workloads/scene/picture.hpp"
#include "workloads/scene/scene.hpp"
#include "workloads/tracer/material_label.hpp"

namespace traxlab::app {

struct ProgramOptions {
  Arguments names;                    ///< sources, folders, an ELF file or a bundled name
  toolchain::CompileOptions compile;  ///< its `sources` are found from `names`
};

/// What reports need to know of a program that links MDL materials.
struct MaterialNotes {
  std::vector<tracer::MaterialLabel> labels;
  bool costs_first = false;  ///< the record gets the first one's `material_cost`
  std::uint64_t resource_bytes = 0;
  bool is_linear = false;  ///< the picture is light, to be encoded as sRGB for a screen
};

struct Workload;

/// What a command that makes its own program, such as `material render`, gives it and the record.
struct GeneratedInputs {
  std::map<std::string, std::string> arrays;                ///< as --data would, by name
  std::map<std::string, std::vector<std::string>> options;  ///< for the record
  std::vector<std::filesystem::path> files;                 ///< that these were made from
  std::vector<ProfilePart> parts;  ///< what is known of those that the code is marked with
  MaterialNotes materials;
  std::function<void(Workload&)> finish;  ///< if there is one, the last step in preparing
};

struct WorkloadOptions {
  ProgramOptions program;
  std::vector<std::string> params;  ///< NAME=VALUE
  std::vector<std::string> data;    ///< NAME=FILE
  scene::SceneFiles scene;
  ShadingOptions shading;
  bool no_scene = false;
  bool links_mdl = false;       ///< --mdl
  bool has_background = false;  ///< --background was given
  bool has_samples = false;     ///< and --num-samples
  bool has_depth = false;       ///< and --ray-depth
  bool hashes_inputs = true;    ///< for the record; it takes time, and the files must be there
  scene::LayoutOptions layout;
  std::filesystem::path memory_dump;  ///< if given, it takes the place of the scene and the layout
  std::shared_ptr<GeneratedInputs> generated;  ///< usually null
};

struct MachineOptions {
  std::string config = "default";
  /// Made after `config` is loaded, in this order.
  std::vector<std::function<void(sim::MachineDraft&)>> changes;

  /// More can be set before it is finished.
  sim::MachineDraft draft() const;
};

struct SimulationOptions {
  sim::Cycle max_cycles = sim::kNever;  ///< of each frame
  sim::Cycle warm_up_cycles = 0;
  std::uint32_t warm_up_frames = 0;
  unsigned jobs = 0;
};

/// A path that is empty is not written.
struct OutputOptions {
  std::filesystem::path image = "out.png";
  bool no_image = false;
  /// Prepares the picture for a screen. An EXR file holds it as the program left it.
  std::function<void(scene::Picture&)> encode_picture;
  /// If there is one, names a file for each frame of a sequence but the last, which is `image`.
  std::function<std::filesystem::path(std::uint32_t frame)> frame_image;
  std::filesystem::path json;
  std::filesystem::path memory_dump;
  std::filesystem::path memory_trace;
  sim::DramTraceFormat trace_format = sim::DramTraceFormat::kDramsim3;
  bool quiet = false;
  bool verbose = false;
};

struct RunOptions {
  WorkloadOptions workload;
  MachineOptions machine;
  SimulationOptions simulation;
  OutputOptions output;
  std::optional<std::uint16_t> gdb_port;
  InspectOptions inspect;
};

/// "KEY=" for each key of a machine.
std::vector<std::string> machine_key_starts();

void add_options(CommandLine& line, ProgramOptions& options);
void add_options(CommandLine& line, WorkloadOptions& options);
void add_options(CommandLine& line, MachineOptions& options);
void add_options(CommandLine& line, SimulationOptions& options);
void add_options(CommandLine& line, OutputOptions& options);

}  // namespace traxlab::app
