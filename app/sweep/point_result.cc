#include "app/sweep/point_result.hpp"

#include <sstream>

#include "app/record/summary.hpp"

namespace traxlab::app {
namespace {

std::string without_escape_codes(std::string text) {
  for (std::size_t at = 0; (at = text.find('\x1b', at)) != std::string::npos;) {
    text.erase(at, std::min(text.find('m', at), text.size()) + 1 - at);
  }
  return text;
}

}  // namespace

std::string PointResult::short_reason() const {
  const std::string text = without_escape_codes(reason);
  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line);) {
    if (line.find("error: ") != std::string::npos) return line;  // among clang's diagnostics
  }
  return text.substr(0, text.find('\n'));
}

const Span& reported_span(const Record& record) {
  return record.measured ? *record.measured : record.whole;
}

PointResult result_of(const Record& record, const std::string& key) {
  const Span& span = reported_span(record);
  const Rates span_rates = rates(record, span);
  PointResult result{.status = PointStatus::kOk, .key = key};
  result.figures = {.cycles = span.statistics.cycles,
                    .simulated_cycles = record.whole.statistics.cycles,
                    .threads = record.machine.threads(),
                    .seconds = span_rates.seconds,
                    .issue_rate = span_rates.issue_rate,
                    .area_mm2 = record.area_mm2.total(),
                    .energy_j = span.energy.total_j(),
                    .rays_per_second = span_rates.rays ? span_rates.rays->per_second : 0,
                    .thread_cycles = span.statistics.thread_cycles};
  if (record.partial()) {
    result.status = record.fault ? PointStatus::kFault : PointStatus::kLimit;
    result.reason = ending_message(record);
  }
  return result;
}

}  // namespace traxlab::app
