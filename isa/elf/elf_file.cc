#include "isa/elf/elf_file.hpp"

#include <gelf.h>

#include <algorithm>
#include <array>
#include <boost/core/demangle.hpp>
#include <fstream>

#include "support/error.hpp"
#include "support/files.hpp"

namespace traxlab::isa {
namespace {

GElf_Shdr header_of(const ElfFile& file, Elf_Scn* section) {
  GElf_Shdr header;
  file.check(gelf_getshdr(section, &header) != nullptr);
  return header;
}

std::string_view text_at(const ElfFile& file, std::size_t string_table, std::size_t offset) {
  const char* text = elf_strptr(file.handle(), string_table, offset);
  file.check(text != nullptr);
  return text;
}

void add_symbols(const ElfFile& file, Elf_Scn* table, std::vector<ElfFile::Symbol>& symbols) {
  const std::size_t names = header_of(file, table).sh_link;
  Elf_Data* data = elf_getdata(table, nullptr);
  file.check(data != nullptr);
  GElf_Sym symbol;
  for (int i = 0; gelf_getsym(data, i, &symbol) != nullptr; ++i) {
    if (symbol.st_shndx == SHN_UNDEF || symbol.st_shndx >= SHN_LORESERVE) continue;
    const std::string_view name = text_at(file, names, symbol.st_name);
    // RISC-V objects keep the assembler's own labels, for relocations.
    if (name.empty() || name.starts_with(".L") || name.starts_with('$')) continue;
    const GElf_Shdr home = header_of(file, elf_getscn(file.handle(), symbol.st_shndx));
    if ((home.sh_flags & SHF_ALLOC) == 0) continue;
    symbols.push_back(
        {std::string(name), symbol.st_value, symbol.st_size, (home.sh_flags & SHF_EXECINSTR) != 0});
  }
}

}  // namespace

ElfFile::ElfFile(std::filesystem::path path)
    : path_(std::move(path)),
      bytes_(read_file(path_, {"an ELF file", 1 << 30})),
      elf_(nullptr, elf_end) {
  if (!bytes_.starts_with(ELFMAG)) refuse("not an ELF file");
  [[maybe_unused]] static const unsigned version = elf_version(EV_CURRENT);
  elf_.reset(elf_memory(bytes_.data(), bytes_.size()));
  check(elf_ != nullptr);
  if (elf_kind(handle()) != ELF_K_ELF) refuse("malformed ELF file: its header is damaged");
}

bool ElfFile::is_elf(const std::filesystem::path& path) {
  std::array<char, SELFMAG> start{};
  std::ifstream(path, std::ios::binary).read(start.data(), start.size());
  return std::string_view(start.data(), start.size()) == ELFMAG;
}

std::string_view ElfFile::section(std::string_view name) const {
  std::size_t names = 0;
  check(elf_getshdrstrndx(handle(), &names) == 0);
  for (Elf_Scn* next = nullptr; (next = elf_nextscn(handle(), next)) != nullptr;) {
    const GElf_Shdr header = header_of(*this, next);
    if (header.sh_type != SHT_NOBITS && text_at(*this, names, header.sh_name) == name) {
      return bytes(header.sh_offset, header.sh_size);
    }
  }
  return {};
}

std::vector<ElfFile::Symbol> ElfFile::symbols() const {
  std::vector<Symbol> symbols;
  for (Elf_Scn* next = nullptr; (next = elf_nextscn(handle(), next)) != nullptr;) {
    if (header_of(*this, next).sh_type == SHT_SYMTAB) add_symbols(*this, next, symbols);
  }
  std::ranges::stable_sort(symbols, {}, &Symbol::address);
  return symbols;
}

std::string_view ElfFile::bytes(std::uint64_t offset, std::uint64_t size) const {
  if (offset > bytes_.size() || size > bytes_.size() - offset) {
    refuse("malformed ELF file: it is cut short");
  }
  return std::string_view(bytes_).substr(offset, size);
}

void ElfFile::refuse(const std::string& cause) const { throw InputError(path_, cause); }

void ElfFile::check(bool succeeded) const {
  if (!succeeded) refuse(fmt::format("malformed ELF file: {}", elf_errmsg(-1)));
}

std::string demangle(const std::string& symbol) {
  // A C name such as "f" would be read as a type.
  return symbol.starts_with("_Z") ? boost::core::demangle(symbol.c_str()) : symbol;
}

}  // namespace traxlab::isa
