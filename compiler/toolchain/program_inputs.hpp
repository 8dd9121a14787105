// --param and --data: a program's own numbers and arrays. isa/target/trax_inputs.hpp reads them.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace traxlab::toolchain {

class ProgramInputs {
 public:
  /// None: the program sees its defaults.
  ProgramInputs() = default;

  /// Checks each NAME=VALUE and NAME=FILE against what the executable (for the chip or native)
  /// asks for, and reads the files. Throws InputError for a name that it never asks for, a value
  /// of the wrong type or a file that cannot be read. Of two values for one name, the last holds.
  ProgramInputs(const std::filesystem::path& executable, const std::vector<std::string>& params,
                const std::vector<std::string>& data);

  /// Gives the program an array as --data would, if it asks for one of that name. It may be
  /// large, so it is not copied: it must outlive the calls of `append_to`.
  void add_array(const std::string& name, std::string_view bytes);

  /// The most that `append_to` appends.
  std::size_t word_count() const;

  /// Appends the directory and the data to a memory image that already has its header, and sets
  /// header word TRAX_START_INPUTS to the directory's address. With no inputs, it appends nothing
  /// and sets that word to 0.
  void append_to(std::vector<std::uint32_t>& words) const;

  /// `content_hash` of each data file, by its path as given.
  const std::map<std::string, std::string>& file_hashes() const { return file_hashes_; }

 private:
  // Both by the key that the program looks up.
  std::map<std::uint32_t, std::uint32_t> values_;
  std::map<std::uint32_t, std::string_view> arrays_;
  std::vector<std::shared_ptr<const std::string>> files_;  ///< that some of those show
  std::map<std::string, std::string> file_hashes_;
};

}  // namespace traxlab::toolchain
