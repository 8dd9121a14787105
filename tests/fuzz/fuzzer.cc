// libFuzzer's entry points. scripts/fuzz runs it as `fuzzer --target=NAME CORPUS`; libFuzzer itself
// passes over options with two dashes. With no target, it lists them.
#include <fmt/core.h>

#include "support/confinement.hpp"
#include "support/files.hpp"
#include "support/hash.hpp"
#include "tests/fuzz/mutate.hpp"
#include "tests/fuzz/target.hpp"

namespace {

namespace fuzz = traxlab::fuzz;

fuzz::Target chosen;

}  // namespace

extern "C" std::size_t LLVMFuzzerMutate(char* data, std::size_t size, std::size_t room);

extern "C" int LLVMFuzzerInitialize(const int* count, char*** words) {
  const std::vector<std::string> arguments(*words + 1, *words + *count);
  for (const fuzz::Target& target : fuzz::all_targets()) {
    if (arguments.empty()) fmt::print("{}\n", target.name);
    if (!arguments.empty() && arguments[0] == "--target=" + target.name) chosen = target;
  }
  if (!chosen.read) std::exit(arguments.empty() ? 0 : 2);
  const fuzz::Seeds seeds = chosen.seeds();
  if (const std::filesystem::path corpus = arguments.back(); is_directory(corpus)) {
    for (const std::string& seed : seeds) {
      traxlab::write_file(corpus / traxlab::content_hash(seed), seed);
    }
  }
  traxlab::confine_reading({fuzz::scratch_folder()});  // an input may name any file
  return 0;
}

extern "C" std::size_t LLVMFuzzerCustomMutator(char* data, std::size_t size, std::size_t room,
                                               unsigned seed) {
  std::string input(data, size);
  const bool is_binary = input.find('\0') != std::string::npos;
  if (seed % (is_binary ? 2 : 5) == 0) return LLVMFuzzerMutate(data, size, room);
  const auto mutate = is_binary                               ? fuzz::mutate_fields
                      : chosen.name == "mdl" && seed % 5 != 1 ? fuzz::mutate_mdl
                                                              : fuzz::mutate_text;
  return mutate(std::move(input), seed).copy(data, room);
}

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  fuzz::accepts(chosen, {data, size});
  return 0;
}
