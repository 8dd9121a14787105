#include <algorithm>
#include <set>

#include "app/console/terminal.hpp"
#include "app/console/text_table.hpp"
#include "app/material/material_commands.hpp"
#include "app/material/material_list.hpp"
#include "app/workload/diagnostics.hpp"
#include "compiler/graph/graph.hpp"
#include "support/error.hpp"

namespace traxlab::app {
namespace {

constexpr const char* kCheckIntroduction =
    R"(Usage: traxlab material check FILE.mdl|GRAPH.yaml... [OPTIONS]

Reads each file with all that it imports, and reports every error. A folder stands for the .mdl
files and graphs under it, and ::a::b for that module. The exit status is 2 if any has an error.
)";

constexpr const char* kCheckExamples = R"(  traxlab material check glossy.mdl
  traxlab material check materials/ --mdl-path materials --mdl-path vendor/mdl
)";

std::string export_counts(const ir::Module& module) {
  std::uint64_t materials = 0;
  std::uint64_t functions = 0;
  for (const auto& [name, entity] : module.exports) {
    for (const ir::Function* function : entity.functions) {
      if (function->result != nullptr) ++(function->is_material() ? materials : functions);
    }
  }
  return fmt::format("exports {} and {}", counted(materials, "material"),
                     counted(functions, "function"));
}

class FileChecker {
 public:
  FileChecker(const std::vector<std::filesystem::path>& search_paths, bool strict)
      : loader_(search_paths), strict_(strict) {}

  /// Prints its diagnostics and a line of summary, and says whether it passes.
  bool check(const std::string& input) {
    std::vector<mdl::Diagnostic> diagnostics;
    std::string contents;
    try {
      contents = graph::is_graph_file(input) ? read_graph(input, diagnostics)
                                             : read_module(input, diagnostics);
    } catch (const mdl::CompileError& error) {
      diagnostics = error.diagnostics();
    } catch (const InputError& error) {
      print_error(error.what());
      return false;
    }
    print_new(diagnostics);

    const auto count = [&](mdl::Severity severity) {
      return std::ranges::count(diagnostics, severity, &mdl::Diagnostic::severity);
    };
    std::string summary =
        !contents.empty() ? contents : counted(count(mdl::Severity::kError), "error");
    const auto warnings = count(mdl::Severity::kWarning);
    if (warnings > 0) summary += "; " + counted(warnings, "warning");
    const bool passes = !contents.empty() && !(strict_ && warnings > 0);
    print(stdout, fmt::format("{}: {}, {}\n", input, passes ? "ok" : "failed", summary));
    return passes;
  }

 private:
  // Each says what the file holds.
  std::string read_module(const std::string& input, std::vector<mdl::Diagnostic>& warnings) {
    const mdl::ModulePtr module =
        input.starts_with("::") ? loader_.load_module(input) : loader_.load_file(input);
    warnings = loader_.take_warnings();
    return export_counts(*module);
  }

  std::string read_graph(const std::string& input, std::vector<mdl::Diagnostic>& warnings) {
    const graph::Graph graph = graph::Graph::load(input, loader_);
    graph.check_all();
    warnings = graph.warnings();
    if (!graph.has_output()) return "no nodes of its own";
    return fmt::format("{}, giving {}", counted(graph.nodes().size(), "node"),
                       graph.output().type()->name);
  }

  /// Several files may import one that is broken.
  void print_new(const std::vector<mdl::Diagnostic>& diagnostics) {
    std::vector<mdl::Diagnostic> fresh;
    bool is_new = true;
    for (const mdl::Diagnostic& one : diagnostics) {
      if (one.severity != mdl::Severity::kNote) {
        const std::string text = std::filesystem::absolute(one.file).lexically_normal().string() +
                                 fmt::format(":{}:{}:{}", one.line, one.column, one.message);
        is_new = shown_.insert(text).second;
      }
      if (is_new) fresh.push_back(one);
    }
    print_diagnostics(fresh);
  }

  mdl::Loader loader_;
  bool strict_;
  std::set<std::string> shown_;
};

}  // namespace

Exit material_check_command(const Arguments& arguments) {
  std::vector<std::filesystem::path> search_paths;
  bool strict = false;
  CommandLine line(kCheckIntroduction, kCheckExamples);
  line.add("Options", {mdl_path_option(search_paths),
                       {"--strict", "", "fail on warnings too, such as for a missing texture",
                        set_true(strict)}});
  const std::optional<Arguments> names = line.parse(arguments);
  if (!names) return Exit::kDone;
  if (names->empty())
    throw InputError("name a file to check, as in 'traxlab material check a.mdl'");

  const std::vector<std::string> inputs = with_folders_expanded(*names);
  FileChecker checker(search_paths, strict);
  std::size_t failed = 0;
  for (const std::string& input : inputs) failed += checker.check(input) ? 0 : 1;
  if (inputs.size() > 1) {
    print(stdout,
          fmt::format("{} of {} passed\n", inputs.size() - failed, counted(inputs.size(), "file")));
  }
  return failed == 0 ? Exit::kDone : Exit::kBadInput;
}

}  // namespace traxlab::app
