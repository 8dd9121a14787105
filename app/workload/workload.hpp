// Preparing a workload: the slow steps, done once however many machines then run it.
#pragma once

#include <filesystem>
#include <optional>
#include <vector>

#include "app/record/record.hpp"
#include "app/workload/program_source.hpp"
#include "app/workload/run_options.hpp"
#include "isa/memory_image.hpp"
#include "isa/program.hpp"
#include "workloads/scene/picture.hpp"

namespace traxlab::app {

/// The model that the options name, or the one that a bundled program comes with; or none. Prints
/// its warnings.
std::optional<scene::Scene> load_scene(const WorkloadOptions& options);

/// The files that preparing reads, as far as is known without compiling. Throws InputError for a
/// program or a --data file that is missing.
std::vector<std::filesystem::path> input_files(const WorkloadOptions& options,
                                               const std::optional<scene::Scene>& scene);

/// Global memory at launch, less the program's own inputs unless `layout` appends them.
isa::MemoryImage lay_out_memory(const WorkloadOptions& options,
                                const std::optional<scene::Scene>& scene);

class Launcher;

struct Workload {
  toolchain::CompiledProgram compiled;
  isa::Program program;  ///< empty if it was built for the host
  /// Each run fits its header and free words to the machine, and changes nothing else.
  isa::MemoryImage image;
  std::uint32_t most_free_words = 0;
  scene::FrameBuffer frame;
  RecordInputs inputs;
  std::vector<ProfilePart> parts;  ///< as in GeneratedInputs
  MaterialNotes materials;
  /// Usually null, and the program is launched once.
  std::shared_ptr<Launcher> launcher;
};

/// Workloads that differ only in -D, --param or the picture's size can share one `scene`.
Workload prepare_workload(const WorkloadOptions& options, const std::optional<scene::Scene>& scene);
/// The same, with what `build_program` gave.
Workload prepare_workload(const WorkloadOptions& options, const std::optional<scene::Scene>& scene,
                          toolchain::CompiledProgram compiled);

/// Makes the image describe `machine`, and keeps its free words within the machine's memory.
void fit_to_machine(Workload& workload, const sim::Machine& machine);

}  // namespace traxlab::app
