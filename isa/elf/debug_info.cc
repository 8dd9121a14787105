#include "isa/elf/debug_info.hpp"

#include <dwarf.h>
#include <elfutils/libdw.h>
#include <fmt/core.h>

#include <algorithm>
#include <cassert>
#include <deque>
#include <map>
#include <unordered_map>

#include "isa/elf/elf_file.hpp"
#include "isa/elf/unwind.hpp"
#include "support/part_name.hpp"

namespace traxlab::isa {
namespace {

namespace fs = std::filesystem;

/// Deeper than any compiler nests scopes; it bounds the recursion on a damaged file.
constexpr int kMaxScopeDepth = 2000;
/// On the chip and in a native build alike, code lies above this.
constexpr Dwarf_Addr kLowestCodeAddress = 1 << 20;

const char* text_attribute(Dwarf_Die die, unsigned name) {
  Dwarf_Attribute attribute;
  return dwarf_formstring(dwarf_attr_integrate(&die, name, &attribute));
}

Dwarf_Word number_attribute(Dwarf_Die die, unsigned name) {
  Dwarf_Attribute attribute;
  Dwarf_Word value = 0;
  dwarf_formudata(dwarf_attr(&die, name, &attribute), &value);
  return value;
}

/// After link-time inlining, the attribute may belong to another unit, with files of its own.
const char* file_attribute(Dwarf_Die die, unsigned name) {
  Dwarf_Attribute attribute;
  Dwarf_Word number = 0;
  Dwarf_Die unit;
  Dwarf_Files* files = nullptr;
  if (dwarf_formudata(dwarf_attr_integrate(&die, name, &attribute), &number) != 0 ||
      !dwarf_cu_die(attribute.cu, &unit, nullptr, nullptr, nullptr, nullptr, nullptr, nullptr) ||
      dwarf_getsrcfiles(&unit, &files, nullptr) != 0) {
    return nullptr;
  }
  return dwarf_filesrc(files, number, nullptr, nullptr);
}

bool is_user_file(const fs::path& file, Dwarf_Die unit) {
  // picolibc and libgcc come built by GCC, from folders that no longer exist.
  const char* producer = text_attribute(unit, DW_AT_producer);
  if (producer != nullptr && std::string_view(producer).starts_with("GNU ")) return false;
  return !file.native().starts_with("/usr/include/") && !file.native().starts_with("/usr/lib/") &&
         !file.parent_path().native().ends_with("isa/target") &&
         !(file.extension() == ".mdl" &&
           file.native().find("/compiler/library/") != std::string::npos);
}

/// The MDL function behind one of its generated copies, such as "rings_6_a53d41(float, int)": a
/// name, the copy's number and its link unit's hash. Empty for any other function.
std::string mdl_function(const SourceFrame& frame) {
  constexpr std::size_t kHashLength = 6;
  const fs::path ending = fs::path(frame.file).extension();
  if (ending != ".mdl" && ending != ".yaml" && ending != ".yml") return {};
  const std::string name = frame.function.substr(0, frame.function.find('('));
  const std::size_t hash = name.find_last_not_of("0123456789abcdef");
  if (hash >= name.size() || hash + 1 + kHashLength != name.size() || name[hash] != '_') return {};
  const std::size_t number = name.find_last_not_of("0123456789", hash - 1);
  return number < hash - 1 && name[number] == '_' ? name.substr(0, number) : "";
}

/// An entry point only passes on the results of a routine of its own name, so the two are one
/// frame.
std::vector<SourceFrame> with_mdl_names(std::vector<SourceFrame> frames) {
  for (auto frame = frames.begin(); frame != frames.end(); ++frame) {
    std::string name = mdl_function(*frame);
    if (name.empty()) continue;
    if (frame + 1 != frames.end() && frame[1].function == name) frames.erase(frame + 1);
    frame->function = std::move(name);
  }
  return frames;
}

}  // namespace

struct DebugInfo::Index {
  /// A compilation unit, a function or an inlined call.
  struct Scope {
    Dwarf_Die die;
    Dwarf_Die unit;
    const Scope* inlined_into = nullptr;
  };

  explicit Index(const fs::path& path);

  void add_scopes(Dwarf_Die die, Dwarf_Die unit, const Scope* outer, int depth);
  void assign(Dwarf_Addr start, Dwarf_Addr end, const Scope* scope);
  const Scope* scope_at(Dwarf_Addr address) const {
    return std::prev(innermost.upper_bound(address))->second;
  }
  std::string symbol_at(Dwarf_Addr address) const;
  const std::string& function_name(const char* symbol);
  SourceFrame place(const char* file, std::uint32_t line, Dwarf_Die unit);
  SourceFrame place_of_instruction(Dwarf_Addr address, Scope scope);
  std::string next_part(Dwarf_Addr address, Scope scope);

  ElfFile elf;
  std::unique_ptr<Dwarf, int (*)(Dwarf*)> dwarf;
  std::vector<ElfFile::Symbol> code_symbols;
  std::deque<Scope> scopes;
  /// From each address up to the next one here. libdw's own search walks the tree for every query.
  std::map<Dwarf_Addr, const Scope*> innermost = {{0, nullptr}};
  // By libdw's pointers to the names, which last as long as `dwarf`.
  std::unordered_map<const char*, std::string> function_names;
  std::unordered_map<const char*, SourceFrame> files;
};

DebugInfo::Index::Index(const fs::path& path)
    : elf(path),
      dwarf(dwarf_begin_elf(elf.handle(), DWARF_C_READ, nullptr), dwarf_end),
      code_symbols(elf.symbols()) {
  std::erase_if(code_symbols, [](const ElfFile::Symbol& symbol) { return !symbol.in_code; });
  Dwarf_CU* next = nullptr;
  Dwarf_Die unit;
  while (dwarf_get_units(dwarf.get(), next, &next, nullptr, nullptr, &unit, nullptr) == 0) {
    if (unit.addr != nullptr) add_scopes(unit, unit, nullptr, 0);
  }
}

// Outer scopes come first, so each address ends up with its innermost.
void DebugInfo::Index::add_scopes(Dwarf_Die die, Dwarf_Die unit, const Scope* outer, int depth) {
  const int tag = dwarf_tag(&die);
  const bool is_inlined = tag == DW_TAG_inlined_subroutine;
  if (is_inlined || tag == DW_TAG_subprogram || tag == DW_TAG_compile_unit) {
    outer = &scopes.emplace_back(Scope{die, unit, is_inlined ? outer : nullptr});
    Dwarf_Addr base = 0;
    Dwarf_Addr start = 0;
    Dwarf_Addr end = 0;
    for (std::ptrdiff_t next = 0; (next = dwarf_ranges(&die, next, &base, &start, &end)) > 0;) {
      // The linker leaves the functions that it dropped at address 0, and their parts just after.
      if (start >= kLowestCodeAddress && start < end) assign(start, end, outer);
    }
  }
  Dwarf_Die child;
  if (depth == kMaxScopeDepth || dwarf_child(&die, &child) != 0) return;
  do {
    add_scopes(child, unit, outer, depth + 1);
  } while (dwarf_siblingof(&child, &child) == 0);
}

void DebugInfo::Index::assign(Dwarf_Addr start, Dwarf_Addr end, const Scope* scope) {
  const auto after = innermost.emplace(end, scope_at(end)).first;
  innermost.erase(innermost.lower_bound(start), after);
  innermost.emplace_hint(after, start, scope);
}

std::string DebugInfo::Index::symbol_at(Dwarf_Addr address) const {
  const auto after = std::ranges::upper_bound(code_symbols, address, {}, &ElfFile::Symbol::address);
  if (after == code_symbols.begin()) return {};
  const ElfFile::Symbol& symbol = *std::prev(after);
  const bool is_label = symbol.size_bytes == 0;
  return is_label || address - symbol.address < symbol.size_bytes ? demangle(symbol.name) : "";
}

const std::string& DebugInfo::Index::function_name(const char* symbol) {
  const auto [entry, is_new] = function_names.try_emplace(symbol);
  if (is_new) entry->second = demangle(symbol);
  return entry->second;
}

SourceFrame DebugInfo::Index::place(const char* file, std::uint32_t line, Dwarf_Die unit) {
  if (file == nullptr) return {};
  const auto [entry, is_new] = files.try_emplace(file);
  if (is_new) {
    const char* folder = text_attribute(unit, DW_AT_comp_dir);
    const auto [name, part] = split_part(file);
    const fs::path path = (fs::path(folder != nullptr ? folder : "") / name).lexically_normal();
    entry->second = {"", path, 0, is_user_file(path, unit), part};
  }
  SourceFrame frame = entry->second;
  frame.line = line;
  return frame;
}

SourceFrame DebugInfo::Index::place_of_instruction(Dwarf_Addr address, Scope scope) {
  Dwarf_Line* row = dwarf_getsrc_die(&scope.unit, address);
  int line = 0;
  dwarf_lineno(row, &line);
  // Line 0 is code that the compiler made up, or merged from several lines.
  if (line == 0 && dwarf_decl_line(&scope.die, &line) == 0) {
    SourceFrame frame = place(file_attribute(scope.die, DW_AT_decl_file), line, scope.unit);
    frame.part = next_part(address, scope);
    return frame;
  }
  return place(dwarf_linesrc(row, nullptr, nullptr), line, scope.unit);
}

/// That of the next instruction in the same function that has a line, or of its call there.
std::string DebugInfo::Index::next_part(Dwarf_Addr address, Scope scope) {
  constexpr int kMostSkipped = 64;
  for (int skipped = 0; skipped < kMostSkipped; ++skipped) {
    address += sizeof(std::uint32_t);
    const Scope* callee = nullptr;
    const Scope* outer = scope_at(address);
    for (; outer != nullptr && outer->die.addr != scope.die.addr; outer = outer->inlined_into) {
      callee = outer;
    }
    if (outer == nullptr) continue;
    if (callee != nullptr) {
      return place(file_attribute(callee->die, DW_AT_call_file), 0, scope.unit).part;
    }
    Dwarf_Line* row = dwarf_getsrc_die(&scope.unit, address);
    if (int line = 0; dwarf_lineno(row, &line) == 0 && line != 0) {
      return place(dwarf_linesrc(row, nullptr, nullptr), 0, scope.unit).part;
    }
  }
  return "";
}

DebugInfo::DebugInfo(const fs::path& elf_file) : index_(std::make_unique<Index>(elf_file)) {}
DebugInfo::DebugInfo(DebugInfo&&) noexcept = default;
DebugInfo::~DebugInfo() = default;

std::vector<SourceFrame> DebugInfo::frames_at(std::uint32_t address) const {
  const Index::Scope* scope = index_->scope_at(address);
  if (scope == nullptr) return {{.function = index_->symbol_at(address), .file = {}}};
  std::vector<SourceFrame> frames = {index_->place_of_instruction(address, *scope)};
  for (;; scope = scope->inlined_into) {
    const bool is_function = scope->die.addr != scope->unit.addr;
    const char* name = text_attribute(scope->die, DW_AT_linkage_name);
    if (name == nullptr && is_function) name = text_attribute(scope->die, DW_AT_name);
    frames.back().function =
        name != nullptr ? index_->function_name(name) : index_->symbol_at(address);
    if (scope->inlined_into == nullptr) return with_mdl_names(std::move(frames));
    frames.push_back(index_->place(file_attribute(scope->die, DW_AT_call_file),
                                   number_attribute(scope->die, DW_AT_call_line), scope->unit));
  }
}

std::vector<SourceFrame> DebugInfo::backtrace(std::uint32_t address,
                                              const std::array<std::uint32_t, 64>& registers,
                                              std::span<const std::uint8_t> stack) const {
  std::vector<SourceFrame> frames;
  for (const auto call : unwind(index_->dwarf.get(), address, registers, stack, kMaxCalls)) {
    std::ranges::move(frames_at(call), std::back_inserter(frames));
  }
  return frames;
}

const SourceFrame& user_frame(std::span<const SourceFrame> frames) {
  assert(!frames.empty());
  const auto found = std::ranges::find_if(frames, &SourceFrame::in_user_code);
  return found != frames.end() ? *found : frames.front();
}

std::string describe(const SourceFrame& frame) {
  std::string function = frame.function.empty() ? "an unknown function" : frame.function;
  if (frame.file.empty()) return function;
  std::string_view file = frame.file;
  std::error_code no_folder;
  const std::string here = fs::current_path(no_folder) / "";
  if (here != "/" && file.starts_with(here)) file.remove_prefix(here.size());
  return frame.line == 0 ? fmt::format("{} in {}", function, file)
                         : fmt::format("{} at {}:{}", function, file, frame.line);
}

}  // namespace traxlab::isa
