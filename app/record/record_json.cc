// Each `lay_out` describes one part of the record, for writing and for reading alike.

#include "app/record/record_json.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "app/record/statistics_json.hpp"
#include "sim/config/machine_text.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/nesting.hpp"
#include "support/text.hpp"

namespace traxlab::app {
namespace {

using Json = nlohmann::ordered_json;

constexpr std::uint32_t kRecordFormat = 1;
constexpr int kMaxNesting = 64;
/// In the order of sim::Ending.
constexpr std::array<std::string_view, 4> kEndingNames = {"finished", "fault", "max_cycles",
                                                          "interrupted"};

void lay_out(JsonFields fields, RecordInputs& inputs) {
  fields.stored("traxlab", inputs.traxlab_version);
  fields.stored("clang", inputs.clang_version);
  lay_out(fields.group("options"), inputs.options);
  lay_out(fields.group("hashes"), inputs.hashes);
}

void lay_out(JsonFields fields, isa::SourceFrame& frame) {
  frame.file = std::filesystem::path(frame.file).filename();  // its folder is the host's affair
  fields.stored("function", frame.function);
  fields.stored("file", frame.file);
  fields.stored("line", frame.line);
  fields.stored("in_user_code", frame.in_user_code);
}

void lay_out(JsonFields fields, Charge& charge) {
  fields.derived("thread_cycles", charge.cycles());
  lay_out(fields.group("activities"), charge.activities, sim::kActivityNames);
  fields.stored("waited_for", charge.waited_for);
}

void lay_out(JsonFields fields, ProfileLine& line) {
  fields.stored("file", line.file);
  fields.stored("line", line.line);
  fields.stored("function", line.function);
  fields.stored("source", line.source);
  lay_out(fields, line.self);
  fields.stored("conflict_unit", line.conflict_unit);
  fields.stored("result_unit", line.result_unit);
  lay_out(fields.group("total"), line.total);
}

void lay_out(JsonFields fields, ProfileFunction& function) {
  fields.stored("name", function.name);
  fields.stored("signature", function.signature);
  fields.stored("file", function.file);
  lay_out(fields, function.self);
  lay_out(fields.group("total"), function.total);
}

void lay_out(JsonFields fields, ProfilePart& part) {
  fields.stored("name", part.name);
  fields.stored("kind", part.kind);
  fields.stored("place", part.place);
  fields.stored("within", part.within);
  OptionValue inputs = part.inputs;
  fields.stored("inputs", inputs);
  if (const auto* names = std::get_if<std::vector<std::string>>(&inputs)) part.inputs = *names;
  lay_out(fields, part.self);
  lay_out(fields.group("total"), part.total);
}

void lay_out(JsonFields fields, Advice& advice) {
  fields.stored("change", advice.change);
  fields.stored("was", advice.was);
  fields.stored("relieves", advice.relieves);
  fields.stored("priced", advice.is_priced);
  fields.stored("cycles", advice.cycles);
  fields.stored("area_mm2", advice.area_mm2);
  fields.stored("energy_j", advice.energy_j);
}

void lay_out(JsonFields fields, ProfileLayer& layer) {
  fields.stored("material", layer.material);
  fields.stored("path", layer.path);
  fields.stored("function", layer.function);
  fields.stored("file", layer.file);
  fields.stored("line", layer.line);
  fields.stored("depth", layer.depth);
  fields.stored("thread_cycles", layer.self);
  fields.group("total").stored("thread_cycles", layer.total);
}

void lay_out(JsonFields fields, MaterialShare& material) {
  fields.stored("name", material.name);
  fields.stored("definition", material.definition);
  fields.stored("code", material.code);
  fields.stored("points", material.points);
  fields.stored("thread_cycles", material.thread_cycles);
  fields.stored("share", material.share);
}

void lay_out(JsonFields fields, FunctionCost& function) {
  fields.stored("name", function.name);
  fields.stored("calls", function.calls);
  fields.derived("cycles_per_call", function.cycles_per_call());
  fields.derived("thread_cycles", function.thread_cycles.total());
  lay_out(fields.group("activities"), function.thread_cycles, sim::kActivityNames);
  fields.stored("code_bytes", function.code_bytes);
  fields.stored("stack_bytes", function.stack_bytes);
}

void lay_out(JsonFields fields, PassRecord& pass, bool native);
void lay_out(JsonFields fields, FrameRecord::Launch& launch, bool native);
void lay_out(JsonFields fields, FrameRecord& frame, bool native);

template <class Item, class... Context>
void lay_out_list(JsonFields fields, std::string_view name, std::vector<Item>& items,
                  Context... context) {
  items.resize(fields.list(name, items.size()));
  for (std::size_t i = 0; i < items.size(); ++i)
    lay_out(fields.item(name, i), items[i], context...);
}

void lay_out(JsonFields fields, PassCost& cost, bool native) {
  fields.stored("rays", cost.rays);
  if (native) return;
  fields.stored("cycles", cost.cycles);
  fields.derived("instructions", cost.thread_cycles[sim::Activity::kIssued]);
  lay_out(fields.group("thread_cycles"), cost.thread_cycles, sim::kActivityNames);
  fields.group("l1").stored("loads", cost.l1_loads);
  fields.group("l1").stored("hits", cost.l1_hits);
  fields.group("dram").stored("reads", cost.dram_reads);
  fields.group("dram").stored("writes", cost.dram_writes);
  fields.stored("energy_j", cost.energy_j);
}

void lay_out(JsonFields fields, PassRecord& pass, bool native) {
  fields.stored("name", pass.name);
  fields.stored("type", pass.type);
  fields.stored("width", pass.width);
  fields.stored("height", pass.height);
  fields.stored("format", pass.format);
  fields.stored("launches", pass.launches);
  lay_out(fields, pass.cost, native);
  if (fields.has("parts", !pass.parts.empty())) lay_out_list(fields, "parts", pass.parts);
}

void lay_out(JsonFields fields, FrameRecord::Launch& launch, bool native) {
  fields.stored("name", launch.pass);
  lay_out(fields, launch.cost, native);
}

void lay_out(JsonFields fields, FrameRecord& frame, bool native) {
  fields.stored("number", frame.number);
  fields.stored("time", frame.time);
  lay_out(fields, frame.cost, native);
  lay_out_list(fields, "passes", frame.passes, native);
}

void lay_out(JsonFields fields, MaterialCost& cost) {
  fields.stored("name", cost.name);
  fields.stored("points", cost.points);
  fields.derived("thread_cycles", cost.thread_cycles().total());
  fields.derived("icache_miss_cycles", cost.thread_cycles()[sim::Activity::kIcacheMiss]);
  fields.stored("icache_misses", cost.icache_misses);
  fields.stored("code_bytes", cost.code_bytes);
  fields.stored("stack_bytes", cost.stack_bytes);
  fields.stored("argument_bytes", cost.argument_bytes);
  fields.stored("cache_bytes", cost.cache_bytes);
  fields.stored("resource_bytes", cost.resource_bytes);
  lay_out_list(fields, "functions", cost.functions);
}

void lay_out(JsonFields fields, FaultReport& fault) {
  fields.stored("cause", fault.cause);
  fields.stored("tm", fault.thread.tm);
  fields.stored("thread", fault.thread.thread);
  fields.stored("cycle", fault.cycle);
  fields.stored("address", fault.address);
  lay_out_list(fields, "backtrace", fault.backtrace);
}

/// The optional's value, made if it is being read; or null if there is none.
template <class Value>
Value* present(const JsonFields& fields, std::string_view name, std::optional<Value>& value) {
  if (!fields.has(name, value.has_value())) return nullptr;
  return value ? &*value : &value.emplace();
}

void lay_out_ending(JsonFields fields, Record& record) {
  std::string name(kEndingNames[static_cast<std::size_t>(record.ending)]);
  fields.stored("ending", name);
  const auto* const found = std::ranges::find(kEndingNames, name);
  if (found == kEndingNames.end()) {
    fields.refuse("ending", fmt::format("{}", fmt::join(kEndingNames, " or ")));
  }
  record.ending = static_cast<sim::Ending>(found - kEndingNames.begin());
  fields.derived("partial", record.partial());
  if (FaultReport* fault = present(fields, "fault", record.fault)) {
    lay_out(fields.group("fault"), *fault);
  }
}

void lay_out(JsonFields fields, Record& record) {
  lay_out(fields.group("inputs"), record.inputs);
  fields.stored("native", record.native);
  lay_out_ending(fields, record);
  if (record.native) {
    lay_out(fields.group("counters"), record.whole.statistics.counters);
  } else {
    lay_out(fields, record, record.whole);
    fields.group("area_mm2").derived("total", record.area_mm2.total());
    lay_out(fields.group("area_mm2"), record.machine, record.area_mm2);
  }
  if (Span* measured = present(fields, "measured", record.measured)) {
    lay_out(fields.group("measured"), record, *measured);
  }
  if (fields.has("materials", !record.materials.empty())) {
    lay_out_list(fields, "materials", record.materials);
  }
  if (MaterialCost* cost = present(fields, "material_cost", record.material_cost)) {
    lay_out(fields.group("material_cost"), *cost);
  }
  if (ProfileRecord* profile = present(fields, "profile", record.profile)) {
    lay_out_list(fields.group("profile"), "lines", profile->lines);
    lay_out_list(fields.group("profile"), "functions", profile->functions);
    if (fields.group("profile").has("parts", !profile->parts.empty())) {
      lay_out_list(fields.group("profile"), "parts", profile->parts);
    }
    if (fields.group("profile").has("layers", !profile->layers.empty())) {
      lay_out_list(fields.group("profile"), "layers", profile->layers);
    }
  }
  if (fields.has("frames", !record.frames.empty())) {
    lay_out_list(fields, "passes", record.passes, record.native);
    lay_out_list(fields, "frames", record.frames, record.native);
  }
  if (fields.has("advice", !record.advice.empty())) lay_out_list(fields, "advice", record.advice);
  fields.group("host").stored("seconds", record.host.seconds);
  fields.group("host").stored("simulate_seconds", record.host.simulate_seconds);
  fields.group("host").stored("jobs", record.host.jobs);
  fields.group("host").stored("serial_share", record.host.serial_share);
}

}  // namespace

Json record_to_json(const Record& record) {
  Json json;
  json["format"] = kRecordFormat;
  if (!record.native) json["machine"] = sim::machine_to_json(record.machine);
  Record copy = record;
  lay_out(JsonFields::writing(json), copy);
  return json;
}

std::string record_text(const Record& record) {
  // File and counter names need not be UTF-8.
  return record_to_json(record).dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

Record record_from_json(const Json& json, const std::string& origin) {
  if (!json.contains("format") || !json.contains("inputs") || !json.contains("host")) {
    throw InputError(origin, "not a result record, such as `traxlab run --json` writes");
  }
  if (json["format"] != kRecordFormat) {
    throw InputError(origin, fmt::format("this release reads records of format {}", kRecordFormat));
  }
  Record record;
  if (json.contains("machine")) record.machine = sim::machine_from_json(json["machine"], origin);
  lay_out(JsonFields::reading(json, origin), record);
  return record;
}

Record read_record(const std::filesystem::path& file) {
  const std::string text = read_text_file(file, {"a result record", 256 << 20});
  // With a callback to count the levels, the parser would take quadratic time for a long list.
  check_bracket_nesting(file, text, kMaxNesting);
  try {
    return record_from_json(Json::parse(text), file.string());
  } catch (const Json::exception& error) {
    const std::string_view message = error.what();  // "[json.exception.ID] cause"
    throw InputError(file,
                     fmt::format("not valid JSON: {}", trim(message.substr(message.find(' ')))));
  }
}

}  // namespace traxlab::app
