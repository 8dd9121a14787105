#include "app/workload/diagnostics.hpp"

#include "app/console/terminal.hpp"
#include "compiler/material/source.hpp"

namespace traxlab::app {

void print_diagnostics(std::span<const mdl::Diagnostic> diagnostics) {
  const Style style = Style::of(stderr);
  std::fflush(stdout);
  for (const mdl::Diagnostic& diagnostic : diagnostics) {
    const std::string text = to_string(diagnostic);
    const std::size_t end = text.find('\n');
    std::string headline = text.substr(0, end);
    if (diagnostic.severity == mdl::Severity::kError) headline = style.red(headline);
    if (diagnostic.severity == mdl::Severity::kWarning) headline = style.yellow(headline);
    print(stderr, headline + text.substr(end));
  }
}

void warn_of_values_out_of_range(const material::Instance& instance, const std::string& prefix) {
  for (const ir::Variable* parameter : instance.definition().function().parameters) {
    const std::optional<material::Argument>& given = instance.given()[parameter->index];
    const std::string problem = given ? material::range_problem(*parameter, given->value()) : "";
    if (!problem.empty()) print_warning(fmt::format("{}{}: {}", prefix, parameter->name, problem));
  }
}

}  // namespace traxlab::app
