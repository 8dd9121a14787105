// The code and the stack that functions need, read from a program's instructions.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <set>
#include <string_view>

#include "isa/elf/elf_file.hpp"
#include "isa/program.hpp"

namespace traxlab::isa {

/// Functions are named by their addresses. Calls through pointers are not followed.
class CallGraph {
 public:
  /// `program` is what `load_program` gives for that file.
  CallGraph(const std::filesystem::path& elf_file, const Program& program);

  /// The function of that symbol, or that holds that instruction; 0 if there is none.
  std::uint32_t find(std::string_view symbol) const;
  std::uint32_t function_at(std::uint32_t address) const;

  /// Of those functions and all that they can call, each counted once.
  std::uint32_t code_bytes(const std::set<std::uint32_t>& functions) const;
  /// On the deepest chain of calls from it. A recursion counts once.
  std::uint32_t stack_bytes(std::uint32_t function) const;

 private:
  struct Function {
    ElfFile::Symbol symbol;
    std::uint32_t frame_bytes = 0;
    std::set<std::uint32_t> callees = {};
  };

  void read_code(Function& function, const Program& program) const;
  std::uint32_t stack_bytes(std::uint32_t function,
                            std::map<std::uint32_t, std::uint32_t>& known) const;

  std::map<std::uint32_t, Function> functions_;
};

}  // namespace traxlab::isa
