#include "app/workload/code_options.hpp"

#include "support/error.hpp"

namespace traxlab::app {

void add_code_options(CommandLine& line, backend::CodeOptions& options) {
  const auto mark = [](bool is_default) { return is_default ? " (the default)" : ""; };
  line.add("Code",
           {{"--derivatives", "",
             fmt::format("filter textures by the pixel's footprint{}", mark(options.derivatives)),
             set_true(options.derivatives)},
            {"--no-derivatives", "",
             fmt::format("filter only the largest level{}", mark(!options.derivatives)),
             [&options](const std::string&) { options.derivatives = false; }},
            {"--max-inline-words", "N", "a larger table goes to the read-only segment (256)",
             store(options.max_inline_words, 0)}});
}

const std::string& only_material(const Arguments& names) {
  if (std::error_code none; names.size() != 1 || std::filesystem::is_directory(names[0], none)) {
    throw InputError(
        "name one material: FILE.mdl, FILE.mdl::NAME or GRAPH.yaml. `material check`, `cost` and "
        "`gallery` take many");
  }
  return names.front();
}

std::string bytes_of(const std::vector<std::uint32_t>& words) {
  return {reinterpret_cast<const char*>(words.data()), words.size() * sizeof(std::uint32_t)};
}

}  // namespace traxlab::app
