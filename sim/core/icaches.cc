#include "sim/core/icaches.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "sim/core/address_space.hpp"

namespace traxlab::sim {

Icaches::Icaches(const Machine& machine, std::size_t instructions)
    : index_shift_(std::countr_zero(machine.line_bytes / 4)),
      lines_(line_of(instructions) + 1),
      users_(std::min(machine.tm.icache.count, machine.tm.threads)) {
  const IcacheConfig& config = machine.tm.icache;
  held_.resize(users_.size() * lines_);
  askers_.resize(held_.size());
  waiting_.resize(machine.tm.threads);
  // With no `use` on a hit, least recently used means first in.
  tags_.resize(users_.size(),
               {config.size_bytes / machine.line_bytes, config.ways, Replacement::kLru});
  for (unsigned thread = 0; thread < machine.tm.threads; ++thread) {
    users_[icache_of_.emplace_back(thread % config.count)] |= only(thread);
  }
}

bool Icaches::miss(unsigned thread, std::uint32_t index) {
  std::uint8_t& asker = askers_[icache_of_[thread] * lines_ + line_of(index)];
  const bool is_first = asker == 0;
  if (is_first) asker = thread + 1;
  waiting_[asker - 1] |= only(thread);
  return is_first;
}

Icaches::Fill Icaches::fill(const Request& request) {
  const std::uint32_t icache = icache_of_[request.thread];
  const std::uint32_t first_line = line_of(TRAX_PROGRAM_BASE / 4);
  const std::uint32_t line = line_of(index_of_instruction(request.address));
  const std::uint32_t place = icache * lines_ + line;

  Fill result{std::exchange(waiting_[request.thread], 0), 0, 0};
  askers_[place] = 0;
  held_[place] = 1;
  if (const std::uint32_t evicted = tags_[icache].fill(first_line + line); evicted != 0) {
    result.lost_line = evicted - first_line;
    held_[icache * lines_ + result.lost_line] = 0;
    result.deprived = users_[icache];
  }
  return result;
}

}  // namespace traxlab::sim
