// traxlab material gallery
#include <fmt/format.h>
#include <stb_image_write.h>

#include <set>

#include "app/material/ball.hpp"
#include "app/material/material_commands.hpp"
#include "app/material/material_source.hpp"
#include "app/material/missing_textures.hpp"
#include "app/output_files.hpp"
#include "app/text_table.hpp"
#include "support/error.hpp"
#include "support/files.hpp"

namespace traxlab::app {
namespace {

namespace fs = std::filesystem;

constexpr const char* kGalleryIntroduction =
    R"(Usage: traxlab material gallery [MODULE...] -o PAGE.md

Writes a Markdown page with the picture and the cost of each material that the modules export. A
MODULE is FILE.mdl or ::NAME; by default, the library's surfaces. The pictures go in a folder named
after the page.)";

constexpr const char* kGalleryExamples = R"(  traxlab material gallery -o docs/gallery.md
  traxlab material gallery woods.mdl stones.mdl --config chip-20 -o mine.md)";

constexpr std::uint32_t kCostPictureSide = 24;

struct GalleryOptions {
  fs::path page;
  std::uint32_t size = 160, samples = 64;
  std::vector<fs::path> mdl_paths;
  MachineOptions machine;
};

struct Exhibit {
  material::Definition definition;
  fs::path picture;  ///< from the page's folder
};

/// With nothing that Markdown or HTML would act on.
std::string markdown_text(std::string_view text) {
  std::string plain;
  for (const char letter : text) {
    if (std::string_view("\\`*_[]<>|&#!~$").find(letter) != std::string_view::npos) plain += '\\';
    plain += static_cast<unsigned char>(letter) < ' ' ? ' ' : letter;
  }
  return plain;
}

std::string link_target(const fs::path& file) {
  std::string link;
  for (const unsigned char letter : file.native()) {
    const bool is_safe =
        std::isalnum(letter) != 0 ||
        std::string_view("/._-").find(static_cast<char>(letter)) != std::string_view::npos;
    link += is_safe ? std::string(1, static_cast<char>(letter)) : fmt::format("%{:02X}", letter);
  }
  return link;
}

std::string annotation_text(const material::Definition& definition, const char* name) {
  const ir::Annotation* found = ir::find_annotation(definition.function().annotations, name);
  return found == nullptr ? "" : markdown_text(found->arguments[0].as_string());
}

std::string jpeg_of(scene::Picture picture) {
  constexpr int kQuality = 91;  // above 90, colour keeps the full resolution
  encode_as_srgb(picture);
  std::string file;
  const auto append_to = [](void* text, void* bytes, int count) {
    static_cast<std::string*>(text)->append(static_cast<const char*>(bytes), count);
  };
  stbi_write_jpg_to_func(append_to, &file, static_cast<int>(picture.width),
                         static_cast<int>(picture.height), 3, scene::to_bytes(picture).data(),
                         kQuality);
  return file;
}

Outcome on_ball(const material::CompiledMaterial& compiled, const sim::Machine& machine,
                toolchain::Target target, std::uint32_t side, std::uint32_t samples) {
  WorkloadOptions options = ball_options();
  options.program.compile.target = target;
  options.layout.width = options.layout.height = side;
  options.layout.num_samples = samples;
  return render_ball(compiled, options, machine);
}

/// Writes the picture, and returns the material's row of the table.
std::string exhibit_row(const Exhibit& exhibit, const GalleryOptions& options,
                        const sim::Machine& machine) {
  const material::Instance instance(exhibit.definition);
  refuse_missing_textures(instance);
  const material::CompiledMaterial compiled = material::compile(instance);
  const Outcome shown =
      on_ball(compiled, machine, toolchain::Target::kNative, options.size, options.samples);
  const Outcome timed = on_ball(compiled, machine, toolchain::Target::kChip, kCostPictureSide, 1);
  if (!timed.record.material_cost) throw InputError(compiled.name() + " did not run to its end");
  write_file(options.page.parent_path() / exhibit.picture, jpeg_of(shown.picture));

  const MaterialCost& cost = *timed.record.material_cost;
  const std::string name = markdown_text(exhibit.definition.function().name);
  std::string row = fmt::format("| ![{}]({}) | **{}**<br>{} |", name, link_target(exhibit.picture),
                                name, annotation_text(exhibit.definition, "::anno::description"));
  for (const char* role : {"init", "evaluate", "sample", "pdf", "emission"}) {
    const auto function = std::ranges::find(cost.functions, role, &FunctionCost::name);
    const bool was_called = function != cost.functions.end() && function->calls > 0;
    row += was_called ? fmt::format(" {} |", with_commas(std::llround(function->cycles_per_call())))
                      : " |";
  }
  return row +
         fmt::format(" {} | {} |\n", with_commas(cost.code_bytes), with_commas(cost.stack_bytes));
}

std::string gallery_heading(const Arguments& arguments, const GalleryOptions& options) {
  return fmt::format(R"(# Gallery

Each material has its default arguments, compiled in, on the lit ball of `traxlab material render`.
The pictures have {} samples a pixel. The costs are from a run of {size} x {size} pixels on the machine
"{}": thread-cycles for each call of the five functions, stalls included, and bytes of code and stack.

Made by: traxlab material gallery {}
)",
                     options.samples, markdown_text(options.machine.config),
                     markdown_text(fmt::format("{}", fmt::join(arguments, " "))),
                     fmt::arg("size", kCostPictureSide));
}

/// Two modules may have one name for different materials, so a picture has its module's too.
std::vector<Exhibit> find_exhibits(const Arguments& names, const GalleryOptions& options) {
  mdl::Loader loader(options.mdl_paths);
  std::vector<Exhibit> exhibits;
  std::set<std::string> taken;
  for (const std::string& name : names) {
    const mdl::ModulePtr module =
        name.starts_with("::") ? loader.load_module(name) : loader.load_file(name);
    const std::vector<material::Definition> materials = material::exported_materials(module);
    if (materials.empty()) throw InputError(name + " exports no material");
    for (const material::Definition& definition : materials) {
      material::Instance(definition).arguments();  // throws now if a parameter has no default
      std::string stem = module->source.path.stem().string() + '-' + definition.function().name;
      while (!taken.insert(stem).second) stem += '_';
      exhibits.push_back({definition, options.page.stem() / (stem + ".jpg")});
    }
  }
  print_diagnostics(loader.take_warnings());
  return exhibits;
}

}  // namespace

Exit material_gallery_command(const Arguments& arguments) {
  GalleryOptions options;
  CommandLine line(kGalleryIntroduction, kGalleryExamples);
  line.add("Options",
           {{"-o", "PAGE.md", "the page", store(options.page)},
            {"--size", "N", "of each picture (160)", store(options.size, 1, 4096)},
            {"--num-samples", "N", "for each pixel (64)", store(options.samples, 1, 1 << 20)},
            mdl_path_option(options.mdl_paths)});
  add_options(line, options.machine);
  std::optional<Arguments> names = line.parse(arguments);
  if (!names) return Exit::kDone;
  if (options.page.extension() != ".md") throw InputError("name the page with -o PAGE.md");
  if (names->empty()) names = {"::traxlab::surfaces", "::traxlab::mapped"};

  const sim::Machine machine = options.machine.draft().finish();
  const std::vector<Exhibit> exhibits = find_exhibits(*names, options);
  OutputFiles outputs;
  outputs.add("-o", options.page);
  std::error_code reported_below;
  fs::create_directory(fs::path(options.page).replace_extension(), reported_below);
  for (const Exhibit& exhibit : exhibits)
    outputs.add("-o", options.page.parent_path() / exhibit.picture);

  std::string page = gallery_heading(arguments, options);
  const ir::Module* module = nullptr;
  for (const Exhibit& exhibit : exhibits) {
    if (std::exchange(module, exhibit.definition.owner().get()) !=
        exhibit.definition.owner().get()) {
      page += fmt::format(
          "\n## {}\n\n| | Material | init | evaluate | sample | pdf | emission | Code | Stack |\n"
          "|---|---|--:|--:|--:|--:|--:|--:|--:|\n",
          markdown_text(module->name));
    }
    print(stderr, exhibit.definition.name() + '\n');
    page += exhibit_row(exhibit, options, machine);
  }
  write_file(options.page, page);
  return Exit::kDone;
}

}  // namespace traxlab::app
