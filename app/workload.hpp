// Preparing a workload: the slow steps, done once however many machines then run it.
#pragma once

#include <filesystem>
#include <optional>
#include <vector>

#include "app/record.hpp"
#include "app/run_options.hpp"
#include "isa/memory_image.hpp"
#include "isa/program.hpp"
#include "workloads/scene/picture.hpp"

namespace traxlab::app {

/// A program as the command line names it, found but not yet built.
struct ProgramSource {
  std::vector<std::filesystem::path> paths;
  bool is_elf = false;
  bool is_bundled = false;
};

/// The bundled programs, in alphabetical order.
std::vector<std::string> bundled_names();

/// Throws InputError if a name is no file, folder or bundled program.
ProgramSource find_program(const ProgramOptions& options);

/// How a source that is not an ELF file is compiled.
toolchain::CompileOptions compile_options(const ProgramOptions& options,
                                          const ProgramSource& source);

/// Compiles it, unless it is an ELF file, and prints the compiler's warnings.
toolchain::CompiledProgram build_program(const ProgramOptions& options);

/// The model that the options name, or the one that a bundled program comes with; or none. Prints
/// its warnings.
std::optional<scene::Scene> load_scene(const WorkloadOptions& options);

/// The files that preparing reads, as far as is known without compiling. Throws InputError for a
/// program or a --data file that is missing.
std::vector<std::filesystem::path> input_files(const WorkloadOptions& options,
                                               const std::optional<scene::Scene>& scene);

/// For the record: a file's name from the first one's folder, the same wherever the inputs lie.
std::string name_among(const std::filesystem::path& file, const std::filesystem::path& first);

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
