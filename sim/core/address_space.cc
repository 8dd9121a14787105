#include "sim/core/address_space.hpp"

#include <algorithm>
#include <cstring>

#include "support/error.hpp"

namespace traxlab::sim {
namespace {

bool lies_within(std::uint32_t address, unsigned bytes, std::uint32_t base, std::uint64_t size) {
  return std::uint64_t{address - base} + bytes <= size;
}

}  // namespace

AddressSpace::AddressSpace(const Machine& machine, const isa::Program& program,
                           GlobalMemory& memory)
    : program_(program),
      memory_(memory),
      stack_bytes_(machine.tm.local_store_bytes - program.local_data.size()),
      initial_data_(program.local_data) {
  if (program.local_data.size() >= machine.tm.local_store_bytes) {
    throw InputError(fmt::format(
        "the program's variables and constants take {} bytes, which leaves no stack in a local "
        "store of {}; raise tm.local_store, or keep large tables in global memory",
        program.local_data.size(), machine.tm.local_store_bytes));
  }
  std::size_t size = std::min<std::size_t>(initial_data_.size(), private_bytes() - stack_bytes_);
  while (size > 0 && initial_data_[size - 1] == 0) --size;
  initial_data_ = initial_data_.first(size);
}

void AddressSpace::initialise(std::uint8_t* own) const {
  std::ranges::copy(initial_data_, own + stack_bytes_);
}

bool AddressSpace::can_load(std::uint32_t address, unsigned bytes) const {
  if (!is_cached(address)) return lies_within(address, bytes, local_base(), local_bytes());
  return address % bytes == 0 &&
         (lies_within(address, bytes, TRAX_PROGRAM_BASE, 4 * program_.words.size()) ||
          lies_within(address, bytes, TRAX_GLOBAL_BASE, 4 * memory_.words().size()));
}

bool AddressSpace::can_store(std::uint32_t address, unsigned bytes) const {
  if (!is_cached(address)) return lies_within(address, bytes, local_base(), writable_bytes());
  return address >= TRAX_GLOBAL_BASE && can_load(address, bytes);
}

std::uint32_t AddressSpace::load_local(const std::uint8_t* own, std::uint32_t address,
                                       unsigned bytes) const {
  const std::uint32_t offset = address - local_base();
  std::uint32_t value = 0;
  std::memcpy(&value,
              offset < writable_bytes() ? own + offset : &constants()[offset - writable_bytes()],
              bytes);
  return value;
}

std::uint32_t AddressSpace::cached_word(std::uint32_t address) const {
  return address >= TRAX_GLOBAL_BASE ? GlobalMemory::peek(memory_.word_at(address))
                                     : program_.words[index_of_instruction(address)];
}

std::span<const std::uint8_t> AddressSpace::constants_from(std::uint32_t address) const {
  const std::span program(reinterpret_cast<const std::uint8_t*>(program_.words.data()),
                          4 * program_.words.size());
  const std::span all = is_cached(address) ? program : constants();
  const std::uint32_t offset =
      address - (is_cached(address) ? TRAX_PROGRAM_BASE : local_base() + writable_bytes());
  return all.subspan(std::min<std::size_t>(offset, all.size()));
}

std::string AddressSpace::constant_text(std::uint32_t address) const {
  const std::span bytes = constants_from(address);
  return {bytes.begin(), std::ranges::find(bytes, 0)};
}

}  // namespace traxlab::sim
