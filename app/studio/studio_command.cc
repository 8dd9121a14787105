#include <fcntl.h>

#include <csignal>
#include <cstdlib>

#include "app/console/command_line.hpp"
#include "app/console/commands.hpp"
#include "app/console/terminal.hpp"
#include "app/studio/studio.hpp"
#include "app/studio/yaml/writer.hpp"
#include "compiler/material/source.hpp"
#include "compiler/mdl/search_paths.hpp"
#include "sim/config/machine_draft.hpp"
#include "support/confinement.hpp"
#include "support/data_directory.hpp"
#include "support/files.hpp"
#include "support/process.hpp"
#include "support/temporary_folder.hpp"
#include "support/text.hpp"

namespace traxlab::app {
namespace {

namespace fs = std::filesystem;

constexpr const char* kStudioIntroduction =
    R"(Usage: traxlab studio [GRAPH.yaml | FILE.mdl[::NAME]] [OPTIONS]

Edits a graph in the browser, beside its picture and what each node costs on the chip. A file that
does not exist yet starts empty. An MDL material opens as a graph that imports it.

The studio listens only on this computer, and uses only the files under the graph's folder and the
search paths. Ctrl-C ends it, and puts any unsaved edits in NAME.unsaved.yaml.
)";

constexpr const char* kStudioExamples = R"(  traxlab studio
  traxlab studio frames/lights.yaml --config chip-20
  traxlab studio materials/marble.mdl
  traxlab studio graphs/wall.yaml --port 8123 --no-browser
)";

constexpr const char* kEmptyGraph = "format: 1\nnodes:\n";

fs::path page_folder() {
  const char* chosen = std::getenv("TRAXLAB_STUDIO_PAGE");
  fs::path folder = chosen != nullptr ? chosen : data_directory() / "studio-page";
  if (chosen == nullptr && !fs::exists(folder)) {
    folder = fs::read_symlink("/proc/self/exe").parent_path() / "studio-page";
  }
  if (fs::exists(folder / "index.html")) return fs::canonical(folder);
  throw InputError(folder,
                   "the studio's page is not built. With Node.js and npm, in the source tree, run\n"
                   "  scripts/build -DTRAXLAB_STUDIO_PAGE=ON");
}

struct Opening {
  fs::path file;
  bool is_named = false;
  std::string mdl_source = {};
};

Opening opening_of(const Arguments& words) {
  if (words.size() > 1) throw InputError("the studio edits one file at a time");
  if (words.empty()) return {"untitled.yaml"};
  const std::string& source = words.front();
  if (graph::is_graph_file(source)) return {source, true};
  if (source.starts_with("::")) return {"untitled.yaml", false, source};
  fs::path file = material::split_source(source).first;
  if (lower_case(file.extension().string()) != ".mdl") {
    throw InputError(source, "the studio opens GRAPH.yaml or FILE.mdl[::NAME]");
  }
  return {file.replace_extension(".yaml"), false, source};
}

/// A graph of that one node.
std::string graph_importing(const std::string& source, const std::vector<fs::path>& mdl_paths) {
  mdl::Loader loader(mdl_paths);
  const material::Definition definition = material::definition_at(source, loader);
  const std::string& type = definition.function().name;
  const std::string import = source.starts_with("::")
                                 ? definition.owner()->name
                                 : material::split_source(source).first.filename().string();
  return fmt::format("format: 1\nimport: [{}]\nnodes:\n  {}: {{type: {}}}\n",
                     studio::flow_text(studio::yaml_scalar(import)),
                     type == "time" ? "time_" : type, type);
}

/// Any user can see a command's arguments, so the browser is given a private file that leads on.
void open_browser(const std::string& url, const fs::path& private_folder) {
  if (find_executables("xdg-open").empty()) return;
  const fs::path file = private_folder / "studio.html";
  write_file(file, fmt::format("<!DOCTYPE html><meta http-equiv=\"refresh\" content=\"0; url={0}\">"
                               "<title>traxlab studio</title><a href=\"{0}\">Open the studio</a>\n",
                               url));
  const FileDescriptor nothing(open("/dev/null", O_RDWR | O_CLOEXEC), "open");
  // In a session of its own, the browser outlives Ctrl-C.
  Process({{"setsid", "--fork", "xdg-open", file}}, std::vector(3, nothing.number())).wait();
}

}  // namespace

Exit studio_command(const Arguments& arguments) {
  studio::StudioSettings settings{kEmptyGraph};
  std::vector<std::string> mdl_paths;
  bool has_no_browser = false;
  CommandLine line(kStudioIntroduction, kStudioExamples);
  line.add("Options",
           {{"--config", "NAME|FILE", "the machine whose cost is shown first",
             store(settings.preview.machine), sim::machine_names},
            {"--mdl-path", "DIR", "look for modules there, and allow its files; repeatable",
             append(mdl_paths)},
            {"--port", "N", "listen on this port; by default, on any that is free",
             store(settings.port, 1024)},
            {"--no-browser", "", "only print the address, as when the output is no terminal",
             set_true(has_no_browser)}});
  const std::optional<Arguments> words = line.parse(arguments);
  if (!words) return Exit::kDone;

  const Opening opening = opening_of(*words);
  settings.preview.mdl_paths.assign(mdl_paths.begin(), mdl_paths.end());
  studio::SceneFile file(opening.file, opening.is_named,
                         mdl::SearchPaths(settings.preview.mdl_paths).users());
  settings.page_folder = page_folder();
  std::vector<fs::path> readable = settings.preview.readable_folders = file.folders();
  readable.push_back(settings.page_folder);
  if (fs::is_regular_file(settings.preview.machine))
    readable.emplace_back(settings.preview.machine);
  confine_reading(readable);
  if (!opening.mdl_source.empty()) {
    settings.first_text = graph_importing(opening.mdl_source, settings.preview.mdl_paths);
  }

  std::signal(SIGPIPE, SIG_IGN);
  std::optional<TemporaryFolder> launcher;
  studio::run_studio(std::move(file), settings, [&](const std::string& url) {
    print(stdout, fmt::format("The studio is at {}\nCtrl-C ends it.\n", url));
    std::fflush(stdout);
    if (!has_no_browser && isatty(STDOUT_FILENO) != 0) open_browser(url, launcher.emplace().path());
  });
  return Exit::kDone;
}

}  // namespace traxlab::app
