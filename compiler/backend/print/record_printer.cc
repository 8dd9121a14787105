#include "compiler/backend/print/record_printer.hpp"

#include <fmt/format.h>

#include "compiler/backend/print/routine_printer.hpp"
#include "compiler/backend/scalar/prune.hpp"

namespace traxlab::backend {
namespace {

constexpr const char* kShaderConstants = R"(
#ifndef MDL_RECORDS
#define MDL_RECORDS
#define MDL_EVENT_ABSORB 0
#define MDL_EVENT_DIFFUSE 1
#define MDL_EVENT_GLOSSY 2
#define MDL_EVENT_SPECULAR 4
#define MDL_EVENT_REFLECTION 8
#define MDL_EVENT_TRANSMISSION 16
#define MDL_EVENT_EMISSION 32
#define MDL_USE_MATERIAL_IOR (-1.0)
)";

/// "data->k1.x" and so on.
std::vector<std::string> field_scalars(const Dialect& dialect,
                                       const std::vector<DataRecord::Field>& fields) {
  std::vector<std::string> scalars;
  for (const DataRecord::Field& field : fields) {
    const std::string name = fmt::format("data{}{}", dialect.is_shader ? "." : "->", field.name);
    for (int i = 0; i < field.components; ++i) {
      scalars.push_back(component(name, i, field.components));
    }
  }
  return scalars;
}

/// `first` are the parameters that a shader has too.
void open_exported(Lines& lines, const Dialect& dialect, const std::string& name,
                   const std::string& first) {
  if (dialect.is_shader) return lines.add(fmt::format("void {}({}) {{", name, first));
  lines.add(fmt::format(
      "extern \"C\" void {}({}, const void* mdl_resources, const void* mdl_arguments) {{", name,
      first));
  print_word_pointers(lines, {"resources", "arguments"});
}

std::string changed_parameter(const Dialect& dialect, std::string_view type, const char* name) {
  return fmt::format(fmt::runtime(dialect.is_shader ? "inout {} {}" : "{}* {}"), type, name);
}

}  // namespace

const std::array<DataRecord, 3>& DataRecord::of(bool is_edf) {
  constexpr Field kPdf = {"pdf", 1}, kEvent = {"event_type", 1, Scalar::kInt};
  static const std::vector<Field> kBoth = {{"ior1"}, {"ior2"}, {"k1"}, {"k2"}};
  static const std::array<DataRecord, 3> kBsdf = {{{"MdlBsdfEvaluateData", kBoth, {{"bsdf"}, kPdf}},
                                                   {"MdlBsdfSampleData",
                                                    {{"ior1"}, {"ior2"}, {"k1"}, {"xi"}},
                                                    {{"k2"}, kPdf, {"bsdf_over_pdf"}, kEvent}},
                                                   {"MdlBsdfPdfData", kBoth, {kPdf}}}};
  static const std::array<DataRecord, 3> kEdf = {
      {{"MdlEdfEvaluateData", {{"k1"}}, {{"cos", 1}, {"edf"}, kPdf}},
       {"MdlEdfSampleData", {{"xi"}}, {{"k1"}, kPdf, {"edf_over_pdf"}, kEvent}},
       {"MdlEdfPdfData", {{"k1"}}, {kPdf}}}};
  return is_edf ? kEdf : kBsdf;
}

std::string print_record_entry(UnitPrinter& unit, const std::string& name, const DataRecord& record,
                               const Routine& routine, const std::vector<bool>& used_inputs) {
  const Dialect& dialect = unit.dialect();
  Lines lines(unit.has_line_directives());
  lines.set_location(routine.location);
  open_exported(lines, dialect, name,
                fmt::format("{}, {}", changed_parameter(dialect, record.name, "data"),
                            dialect.state_parameter));
  const std::vector<std::string> values = print_results(
      unit, lines, routine, masked(field_scalars(dialect, record.inputs), used_inputs), "mdl_r");
  const std::vector<std::string> fields = field_scalars(dialect, record.results);
  for (std::size_t i = 0; i < fields.size(); ++i) {
    lines.add(fmt::format("{} = {};", fields[i], values[i]));
  }
  lines.add("}");
  return lines.text();
}

std::string print_init_entry(UnitPrinter& unit, const std::string& name, const Routine* normal,
                             const Routine& cache) {
  const Dialect& dialect = unit.dialect();
  Lines lines(unit.has_line_directives());
  lines.set_location(cache.location);
  open_exported(lines, dialect, name, changed_parameter(dialect, "MdlState", "state"));
  if (normal != nullptr) {
    const std::vector<std::string> values = print_results(unit, lines, *normal, {}, "mdl_n");
    lines.add(unit.set_normal(dialect.vector(ir::vector_type(ir::float_type(), 3), values)));
  }
  if (!cache.results.empty()) {
    std::size_t word = 0;
    for (const std::string& value : print_results(unit, lines, cache, {}, "mdl_r")) {
      lines.add(fmt::format("{} = {};", unit.cached_word(word++), value));
    }
  }
  lines.add("}");
  return lines.text();
}

std::string shader_records(const Dialect& dialect) {
  std::string text = kShaderConstants;
  for (const bool is_edf : {false, true}) {
    for (const DataRecord& record : DataRecord::of(is_edf)) {
      text += fmt::format("struct {} {{\n", record.name);
      for (const auto* fields : {&record.inputs, &record.results}) {
        for (const DataRecord::Field& field : *fields) {
          text +=
              fmt::format("  {} {};\n", dialect.type(field.scalar, field.components), field.name);
        }
      }
      text += "};\n";
    }
  }
  return text + "#endif\n";
}

}  // namespace traxlab::backend
