#include "app/material/material_commands.hpp"
#include "app/terminal.hpp"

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

}  // namespace traxlab::app
