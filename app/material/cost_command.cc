// traxlab material cost
#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "app/console/output_files.hpp"
#include "app/console/text_table.hpp"
#include "app/material/ball.hpp"
#include "app/material/material_commands.hpp"
#include "app/material/material_list.hpp"
#include "app/profile/source_files.hpp"
#include "app/workload/progress.hpp"
#include "support/error.hpp"
#include "support/worker_pool.hpp"

namespace traxlab::app {
namespace {

constexpr const char* kCostIntroduction =
    R"(Usage: traxlab material cost FILE.mdl|GRAPH.yaml|DIR... [OPTIONS]

Lists what each material costs on the chip, the dearest first: thread-cycles for each shaded point
and for each call of its functions, and bytes of code and stack. The exit status is 2 if any cannot
be measured; the others still are.
)";

constexpr const char* kCostExamples = R"(  traxlab material cost materials graphs
  traxlab material cost materials --class --set tm.icache.size=16KiB --csv costs.csv
)";

struct CostOptions {
  std::vector<std::filesystem::path> mdl_paths;
  bool as_class = false;
  unsigned jobs = 0;
  std::filesystem::path csv;
  MachineOptions machine;
};

struct CostRow {
  std::string source;
  std::vector<std::uint64_t> figures;  ///< as `cost_heading` names them
};

std::vector<std::string> cost_heading() {
  std::vector<std::string> heading = {"Material", "cycles a point"};
  heading.insert(heading.end(), kMainFunctions.begin(), kMainFunctions.end());
  heading.insert(heading.end(), {"code bytes", "stack bytes"});
  return heading;
}

std::vector<std::uint64_t> figures_of(const MaterialCost& cost) {
  std::vector<std::uint64_t> figures = {
      static_cast<std::uint64_t>(std::llround(share(cost.thread_cycles().total(), cost.points)))};
  for (const char* name : kMainFunctions) figures.push_back(cycles_per_call(cost, name));
  figures.insert(figures.end(), {cost.code_bytes, cost.stack_bytes});
  return figures;
}

/// Prints why any material is left out.
std::vector<CostRow> measure_all(const std::vector<ListedMaterial>& materials,
                                 const CostOptions& options, const sim::Machine& machine) {
  material::CompileOptions compile;
  if (options.as_class) compile.mode = material::Mode::kClass;
  std::vector<CostRow> rows;
  ProgressBar bar;
  std::size_t done = 0;
  WorkerPool{options.jobs, &InterruptCatcher::flag()}.run(
      materials.size(),
      [&](std::size_t i) {
        return nlohmann::json(figures_of(cost_on_ball(materials[i].compile(compile), machine)))
            .dump();
      },
      [&](std::size_t i, const JobResult& result) {
        bar.erase();
        if (result.ok()) {
          rows.push_back({materials[i].source, nlohmann::json::parse(result.text)});
        } else {
          print_error(fmt::format("{}: {}", materials[i].source, result.text));
        }
        if (is_terminal(stderr))
          bar.update(share(++done, materials.size()), printable(materials[i].name));
      });
  bar.erase();
  std::ranges::sort(rows, [](const CostRow& a, const CostRow& b) {
    return std::tie(b.figures, a.source) < std::tie(a.figures, b.source);
  });
  return rows;
}

std::string costs_text(const std::vector<CostRow>& rows, const Style& style) {
  const std::vector<std::string> heading = cost_heading();
  TextTable table("l" + std::string(heading.size() - 1, 'r'), heading);
  for (const auto& [source, figures] : rows) {
    std::vector<std::string> cells = {printable(source)};
    for (const std::uint64_t figure : figures)
      cells.push_back(figure == 0 ? "-" : with_commas(figure));
    table.add(std::move(cells));
  }
  return table.text(style);
}

std::string costs_csv(const std::vector<CostRow>& rows) {
  std::string text = fmt::format("material,cycles_per_point,{},code_bytes,stack_bytes\n",
                                 fmt::join(kMainFunctions, ","));
  for (const auto& [source, figures] : rows) {
    text += fmt::format("{},{}\n", csv_text(source), fmt::join(figures, ","));
  }
  return text;
}

}  // namespace

Exit material_cost_command(const Arguments& arguments) {
  CostOptions options;
  CommandLine line(kCostIntroduction, kCostExamples);
  line.add("Options",
           {mdl_path_option(options.mdl_paths),
            {"--class", "", "keep the arguments as data, as a renderer that edits them would",
             set_true(options.as_class)},
            {"--csv", "FILE", "the table, for a spreadsheet", store(options.csv)},
            {"--jobs", "N", "materials at a time (0: one for each core)",
             store(options.jobs, 0, toolchain::NativeOptions::kMaxJobs)}});
  add_options(line, options.machine);
  const std::optional<Arguments> names = line.parse(arguments);
  if (!names) return Exit::kDone;
  if (names->empty())
    throw InputError("name files or a folder, as in 'traxlab material cost materials'");

  const sim::MachineDraft draft = options.machine.draft();
  const sim::Machine machine = draft.finish();
  OutputFiles outputs;
  outputs.add("--csv", options.csv);
  outputs.protect(draft.files());
  const MaterialList list = list_materials(*names, options.mdl_paths);
  for (const ListedMaterial& each : list.materials) outputs.protect({each.file});

  const InterruptCatcher catcher;
  const std::vector<CostRow> rows = measure_all(list.materials, options, machine);
  std::FILE* const text = is_standard_output(options.csv) ? stderr : stdout;
  if (!rows.empty()) print(text, costs_text(rows, Style::of(text)));
  if (InterruptCatcher::flag()) return Exit::kProgramStopped;
  if (!options.csv.empty()) write_output(options.csv, costs_csv(rows));
  const bool is_whole = list.unreadable_files == 0 && rows.size() == list.materials.size();
  return is_whole ? Exit::kDone : Exit::kBadInput;
}

}  // namespace traxlab::app
