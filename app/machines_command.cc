#include <fmt/core.h>

#include "app/console/commands.hpp"
#include "app/console/text_table.hpp"
#include "app/record/summary.hpp"
#include "app/workload/run_options.hpp"
#include "app/workload/simtrax_flags.hpp"
#include "sim/config/machine_text.hpp"
#include "support/error.hpp"

namespace traxlab::app {
namespace {

constexpr const char* kMachinesIntroduction = R"(Usage: traxlab machines [NAME|FILE] [OPTIONS]

Alone, lists the named machines. Given a machine or any change to one, prints it whole, as YAML
that --config takes, with its area. Nothing is simulated.
)";

constexpr const char* kMachinesExamples = R"(  traxlab machines
  traxlab machines chip-80 --set tm.l1.size=64KiB > my_chip.yaml
  traxlab machines --config-file bigcache.config --num-TMs 20
)";

std::string list_of_machines() {
  TextTable table("lrrrl", {"Machine", "TMs", "threads", "mm2", ""});
  for (const std::string& name : sim::machine_names()) {
    sim::MachineDraft draft;
    draft.load(name);
    const sim::Machine machine = draft.finish();
    table.add({name, with_commas(machine.tms()), with_commas(machine.threads()),
               fmt::format("{:.2f}", sim::area_mm2(machine).total()), draft.description()});
  }
  return table.text(Style::of(stdout));
}

std::string area_comment(const sim::Machine& machine) {
  const sim::ByPart area = sim::area_mm2(machine);
  std::string text = fmt::format("# {}: {:.3f} mm2\n", machine_shape(machine), area.total());
  const auto add = [&](std::string_view part, double mm2) {
    text += fmt::format("#   {:<18}{:10.3f}\n", part, mm2);
  };
  add("functional units", area.all_units());
  for (const sim::ChipPart& part : sim::kChipParts) add(part.label, area.*part.member);
  return text;
}

}  // namespace

Exit machines_command(const Arguments& arguments) {
  MachineOptions options;
  bool keys = false;
  CommandLine line(kMachinesIntroduction, kMachinesExamples);
  line.suggest("FILE", sim::machine_names);
  add_options(line, options);
  line.add("Machine",
           {{"--keys", "", "list every key, with its default and range", set_true(keys)}});
  add_simtrax_flags(line, options);
  const std::optional<Arguments> names = line.parse(arguments);
  if (!names) return Exit::kDone;
  if (names->size() > 1) throw InputError("name one machine at most");
  if (!names->empty()) options.config = names->front();

  if (keys) {
    print(stdout, sim::key_reference_markdown());
  } else if (arguments.empty()) {
    print(stdout, list_of_machines());
  } else {
    const sim::Machine machine = options.draft().finish();
    print(stdout, area_comment(machine) + sim::machine_to_yaml(machine));
  }
  return Exit::kDone;
}

}  // namespace traxlab::app
