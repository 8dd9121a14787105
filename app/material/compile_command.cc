#include <fmt/format.h>

#include <algorithm>

#include "app/console/output_files.hpp"
#include "app/console/terminal.hpp"
#include "app/material/manifest.hpp"
#include "app/material/material_commands.hpp"
#include "app/material/material_source.hpp"
#include "app/workload/code_options.hpp"
#include "compiler/backend/textures/texture_pack.hpp"
#include "compiler/toolchain/compile.hpp"
#include "support/choices.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace traxlab::app {
namespace {

namespace fs = std::filesystem;
using toolchain::LibraryFormat;

constexpr const char* kCompileIntroduction =
    R"(Usage: traxlab material compile FILE.mdl[::NAME]... [--target TARGET] [-o FILE] [OPTIONS]

Generates code for one or more materials, as one link unit: by default their texturing functions;
with --surface, or the --path of a BSDF, EDF or VDF, its init, evaluate, sample and pdf.

  trax     RISC-V assembly, or an object if FILE ends in .o
  native   a shared library for this computer
  llvm     LLVM IR, or bitcode if FILE ends in .bc
  ptx      CUDA PTX
  glsl     GLSL 4.00 or later
  hlsl     HLSL

If FILE ends in .cc or .cpp, it gets the C++ that the first four are compiled from.
)";

constexpr const char* kCompileExamples =
    R"(  traxlab material compile wood.mdl --target glsl --path surface.scattering.tint
  traxlab material compile wood.mdl --class -o wood.cc --arguments wood.args --json wood.json
  traxlab material compile wood.mdl --surface --text-results 8 --target hlsl
  traxlab material compile a.mdl b.mdl --target ptx --runtime renderer -o materials.ptx
)";

enum class CodeTarget { kTrax, kNative, kLlvm, kPtx, kGlsl, kHlsl };
constexpr std::array kCodeTargetNames = {"trax", "native", "llvm", "ptx", "glsl", "hlsl"};

struct GenerateOptions {
  MaterialOptions material;
  std::vector<std::string> paths;  ///< [NAME=]PATH
  bool surface = false;
  CodeTarget target = CodeTarget::kTrax;
  backend::CodeOptions code;
  fs::path output = "-";
  fs::path manifest;
  fs::path arguments;
  fs::path resources;
  fs::path read_only;
};

/// The enumerator whose name is at the same place in the list.
template <class Enum>
Enum choice_among(const std::vector<std::string>& names, const char* kind, std::string_view text) {
  const auto found = std::ranges::find(names, lower_case(text));
  if (found == names.end()) throw InputError(unknown_choice_message(kind, text, names));
  return static_cast<Enum>(found - names.begin());
}

void map_state(backend::CodeOptions& code, const std::string& text) {
  const std::size_t equals = text.find('=');
  if (equals == std::string::npos) {
    throw InputError(fmt::format("expected FIELD=ACCESS, not '{}'", text));
  }
  code.map_state(text.substr(0, equals),
                 choice_among<backend::StateAccess>({"member", "accessor", "input", "zero"},
                                                    "access", text.substr(equals + 1)));
}

void add_generate_options(CommandLine& line, GenerateOptions& options) {
  backend::CodeOptions& code = options.code;
  line.add(
      "Code",
      {{"--target", "TARGET", "trax, native, llvm, ptx, glsl or hlsl (trax)",
        [&](const std::string& text) {
          options.target = choice_among<CodeTarget>(
              {kCodeTargetNames.begin(), kCodeTargetNames.end()}, "target", text);
        },
        one_of(kCodeTargetNames)},
       {"--path", "PATH", "a function, or NAME=PATH to name it; repeatable (all of them)",
        append(options.paths)},
       {"--surface", "", "the BSDF and the emission of both sides, with one init",
        set_true(options.surface)},
       {"--text-results", "N", "the float4s in which init keeps texturing results (0)",
        store(code.text_results, 0, backend::CodeOptions::kMaxTextResults)},
       {"--state", "FIELD=ACCESS", "member, accessor, input or zero; FIELD may be all (member)",
        [&](const std::string& text) { map_state(code, text); }},
       {"--texture-spaces", "N", "how many the renderer provides (1)",
        store(code.texture_spaces, 1, backend::CodeOptions::kMaxTextureSpaces)},
       {"--runtime", "built-in|renderer", "what reads textures (built-in)",
        [&](const std::string& text) {
          code.runtime = choice_among<backend::Runtime>({"built-in", "renderer"}, "runtime", text);
        }},
       {"--include", "FILE", "the renderer's accessors or runtime, to be inlined; repeatable",
        [&](const std::string& file) { code.includes.emplace_back(file); }},
       {"--no-line-directives", "", "leave #line out of C++",
        [&](const std::string&) { code.line_directives = false; }}});
  add_code_options(line, code);
  line.add("Output",
           {{"-o", "FILE", "the code (standard output)", store(options.output)},
            {"--json", "FILE", "its functions, parameters and resources", store(options.manifest)},
            {"--arguments", "FILE", "the argument blocks", store(options.arguments)},
            {"--resources", "FILE", "the built-in runtime's textures", store(options.resources)},
            {"--read-only", "FILE", "the large tables, which a shader never holds itself",
             store(options.read_only)}});
}

/// Nothing if the output is the generated text itself.
std::optional<LibraryFormat> library_format(CodeTarget target, const fs::path& output) {
  const std::string extension = lower_case(output.extension().string());
  if (target >= CodeTarget::kGlsl || extension == ".cc" || extension == ".cpp") return std::nullopt;
  if (target == CodeTarget::kPtx) return LibraryFormat::kPtx;
  if (target == CodeTarget::kTrax) {
    return extension == ".o" ? LibraryFormat::kChipObject : LibraryFormat::kChipAssembly;
  }
  if (target == CodeTarget::kLlvm) {
    return extension == ".bc" ? LibraryFormat::kLlvmBitcode : LibraryFormat::kLlvmText;
  }
  if (is_standard_output(output)) throw InputError("a shared library needs a name: add -o FILE.so");
  return LibraryFormat::kSharedObject;
}

std::string compiled_form(const backend::Code& code, std::optional<LibraryFormat> format) {
  if (!format) return code.source;
  // OutputFiles lets a source be overwritten only if it starts so, as the C++ does.
  const bool is_assembly = format == LibraryFormat::kChipAssembly;
  return (is_assembly ? "# Generated by traxlab from MDL.\n" : "") +
         read_file(toolchain::compile_library(code.source, *format));
}

OutputFiles check_generated_files(GenerateOptions& options) {
  // The manifest takes standard output for itself.
  if (is_standard_output(options.manifest) && options.output == "-") options.output.clear();
  OutputFiles files;
  files.add("-o", options.output);
  files.add("--json", options.manifest);
  files.add("--arguments", options.arguments);
  files.add("--resources", options.resources);
  files.add("--read-only", options.read_only);
  files.protect(options.code.includes);
  return files;
}

LinkedMaterial link_material(backend::LinkUnit& unit, const material::CompiledMaterial& material,
                             const GenerateOptions& options) {
  LinkedMaterial linked = {material};
  if (options.surface) {
    const backend::Surface surface = unit.add_surface(material);
    linked.distributions = {surface.bsdf, surface.edf};
  }
  const bool chooses = options.surface || !options.paths.empty();
  for (const std::string& text : chooses ? options.paths : backend::texturing_paths(material)) {
    const std::size_t start = text.find('=') + 1;
    const std::string path = text.substr(start), name = text.substr(0, start == 0 ? 0 : start - 1);
    if (material.at(path)->type->is_distribution()) {
      linked.distributions.push_back(unit.add_distribution(material, path, name));
    } else {
      linked.functions.push_back(unit.add(material, path, name));
    }
  }
  return linked;
}

/// Returns all the blocks, one after another.
std::vector<std::uint32_t> lay_out_arguments(std::vector<LinkedMaterial>& materials,
                                             material::ResourceTable& resources) {
  std::vector<std::uint32_t> words;
  for (LinkedMaterial& material : materials) {
    material.first_argument_word = words.size();
    material.arguments = material.compiled.argument_block(resources).words();
    words.insert(words.end(), material.arguments.begin(), material.arguments.end());
  }
  return words;
}

void generate(GenerateOptions options, const Arguments& sources) {
  const OutputFiles outputs = check_generated_files(options);
  const std::optional<LibraryFormat> format = library_format(options.target, options.output);
  options.code.separate_read_only = !options.read_only.empty();
  backend::LinkUnit unit(options.code);
  std::vector<LinkedMaterial> materials;
  for (const std::string& source : sources) {
    const LoadedMaterial loaded = load_material(source, options.material);
    outputs.protect(loaded.files);
    materials.push_back(link_material(unit, loaded.compiled, options));
  }
  const backend::Code code =
      unit.generate(options.target == CodeTarget::kGlsl   ? backend::Language::kGlsl
                    : options.target == CodeTarget::kHlsl ? backend::Language::kHlsl
                                                          : backend::Language::kCpp);
  const std::vector<std::uint32_t> arguments = lay_out_arguments(materials, unit.resources());
  backend::TexturePack pack;
  if (!options.resources.empty()) {
    pack = backend::pack_textures(unit.resources(), options.code.derivatives);
    outputs.protect(pack.files);
  }

  // Nothing is written until all has been made.
  write_outputs(
      {{options.output, compiled_form(code, format)},
       {options.manifest, manifest_text(kCodeTargetNames[static_cast<int>(options.target)],
                                        materials, unit.resources(), code)},
       {options.arguments, bytes_of(arguments)},
       {options.resources, bytes_of(pack.words)},
       {options.read_only, bytes_of(code.read_only)}});
  if (!code.read_only.empty() && options.read_only.empty()) {
    print_warning(fmt::format("the code reads {} words of tables, which --read-only FILE writes",
                              code.read_only.size()));
  }
}

}  // namespace

Exit material_compile_command(const Arguments& arguments) {
  GenerateOptions options;
  CommandLine line(kCompileIntroduction, kCompileExamples);
  add_material_options(line, options.material);
  add_generate_options(line, options);
  const std::optional<Arguments> sources = line.parse(arguments);
  if (!sources) return Exit::kDone;
  if (sources->empty()) throw InputError("name a material: FILE.mdl or FILE.mdl::NAME");
  generate(std::move(options), *sources);
  return Exit::kDone;
}

}  // namespace traxlab::app
