// traxlab material gallery
#include <fmt/format.h>
#include <stb_image_write.h>

#include <set>

#include "app/console/output_files.hpp"
#include "app/console/text_table.hpp"
#include "app/material/ball.hpp"
#include "app/material/material_commands.hpp"
#include "app/material/material_list.hpp"
#include "app/profile/source_files.hpp"
#include "support/error.hpp"
#include "support/files.hpp"

namespace traxlab::app {
namespace {

namespace fs = std::filesystem;

constexpr const char* kGalleryIntroduction =
    R"(Usage: traxlab material gallery [FILE.mdl|GRAPH.yaml|DIR|::MODULE...] -o PAGE.md

Writes a Markdown page with the picture and the cost of each material there; by default, of the
library's surfaces. The pictures go in a folder named after the page. The exit status is 2 if any
material cannot be shown; the others still are.
)";

constexpr const char* kGalleryExamples = R"(  traxlab material gallery -o docs/gallery.md
  traxlab material gallery woods.mdl stones.mdl --config chip-20 -o mine.md)";

struct GalleryOptions {
  fs::path page;
  std::uint32_t size = 160, samples = 64;
  std::vector<fs::path> mdl_paths;
  MachineOptions machine;
};

struct Exhibit {
  const ListedMaterial* material;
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

/// Writes the picture, and returns the material's row of the table.
std::string exhibit_row(const Exhibit& exhibit, const GalleryOptions& options,
                        const sim::Machine& machine) {
  const material::CompiledMaterial compiled = exhibit.material->compile({});
  WorkloadOptions shown = ball_options();
  shown.program.compile.target = toolchain::Target::kNative;
  shown.layout.width = shown.layout.height = options.size;
  shown.layout.num_samples = options.samples;
  const MaterialCost cost = cost_on_ball(compiled, machine);
  write_file(options.page.parent_path() / exhibit.picture,
             jpeg_of(render_ball(compiled, shown, machine).picture));

  const std::string name = markdown_text(exhibit.material->name);
  std::string row = fmt::format("| ![{}]({}) | **{}**<br>{} |", name, link_target(exhibit.picture),
                                name, markdown_text(exhibit.material->description));
  for (const char* function : kMainFunctions) {
    const std::uint64_t cycles = cycles_per_call(cost, function);
    row += cycles > 0 ? fmt::format(" {} |", with_commas(cycles)) : " |";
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
std::vector<Exhibit> find_exhibits(const MaterialList& list, const GalleryOptions& options) {
  std::vector<Exhibit> exhibits;
  std::set<std::string> taken;
  for (const ListedMaterial& material : list.materials) {
    std::string stem = material.file.stem().string() + '-' + material.name;
    while (!taken.insert(stem).second) stem += '_';
    exhibits.push_back({&material, options.page.stem() / (stem + ".jpg")});
  }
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
  const MaterialList list = list_materials(*names, options.mdl_paths);
  const std::vector<Exhibit> exhibits = find_exhibits(list, options);
  OutputFiles outputs;
  outputs.add("-o", options.page);
  std::error_code reported_below;
  fs::create_directory(fs::path(options.page).replace_extension(), reported_below);
  for (const Exhibit& exhibit : exhibits)
    outputs.add("-o", options.page.parent_path() / exhibit.picture);

  std::string page = gallery_heading(arguments, options);
  std::string module;
  std::size_t failed = 0;
  for (const Exhibit& exhibit : exhibits) {
    print(stderr, printable(exhibit.material->source) + '\n');
    try {
      const std::string row = exhibit_row(exhibit, options, machine);
      if (module != exhibit.material->module) {
        module = exhibit.material->module;
        page += fmt::format(
            "\n## {}\n\n| | Material | {} | Code | Stack "
            "|\n|---|---|--:|--:|--:|--:|--:|--:|--:|\n",
            markdown_text(module), fmt::join(kMainFunctions, " | "));
      }
      page += row;
    } catch (const InputError& error) {
      print_error(error.what());
      ++failed;
    }
  }
  if (failed < exhibits.size()) write_file(options.page, page);
  return failed + list.unreadable_files == 0 ? Exit::kDone : Exit::kBadInput;
}

}  // namespace traxlab::app
