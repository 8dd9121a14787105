// The exported functions of a distribution function.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "compiler/backend/print/unit_printer.hpp"

namespace traxlab::backend {

/// One of the structs that evaluate, sample and pdf take. target/mdl_types.h has them for C++.
struct DataRecord {
  struct Field {
    std::string_view name;
    int components = 3;
    Scalar scalar = Scalar::kFloat;
  };

  std::string_view name;
  std::vector<Field> inputs;
  std::vector<Field> results;

  /// For evaluate, sample and pdf.
  static const std::array<DataRecord, 3>& of(bool is_edf);
};

/// `routine` gives the record's results, and has been pruned to the `used_inputs` among its
/// scalars.
std::string print_record_entry(UnitPrinter& unit, const std::string& name, const DataRecord& record,
                               const Routine& routine, const std::vector<bool>& used_inputs);

/// `normal` gives the state's new normal, or is null. `cache` gives the words of text_results.
std::string print_init_entry(UnitPrinter& unit, const std::string& name, const Routine* normal,
                             const Routine& cache);

/// What target/mdl_types.h says of distribution functions, for a shader.
std::string shader_records(const Dialect& dialect);

}  // namespace traxlab::backend
