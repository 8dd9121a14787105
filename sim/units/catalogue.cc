#include "sim/units/catalogue.hpp"

#include <array>
#include <bit>
#include <cstring>

#include "sim/units/walk_recorder.hpp"
#include "unit_files.inc"  // CMake makes it from the table

namespace traxlab::sim {
namespace {

template <class Unit>
typename Unit::Operands operands_of(const std::uint32_t* words) {
  std::array<std::uint32_t, sizeof(typename Unit::Operands) / 4> copy;
  std::memcpy(copy.data(), words, sizeof copy);
  return std::bit_cast<typename Unit::Operands>(copy);
}

template <class Results>
void put_results(const Results& results, std::uint32_t* words) {
  std::memcpy(words, &results, sizeof results);
}

template <class Unit, std::size_t kOperands, std::size_t kResults, bool kWalks>
constexpr PlugIn describe() {
  static_assert(sizeof(typename Unit::Operands) == 4 * kOperands && kOperands <= 24,
                "the table gives the number of words in Operands, which is at most 24");
  static_assert(sizeof(typename Unit::Results) == 4 * kResults && kResults <= 4,
                "the table gives the number of words in Results, which is at most 4");
  PlugIn unit{.parts = Unit::kParts};
  if constexpr (kWalks) {
    unit.walk = [](const std::uint32_t* in, std::uint32_t* out, WalkRecorder& memory) {
      put_results(Unit::walk(operands_of<Unit>(in), memory), out);
    };
    if constexpr (requires { Unit::kPipelines; }) unit.pipelines = Unit::kPipelines;
    if constexpr (requires { Unit::kExtraParts; }) unit.extra_parts = Unit::kExtraParts;
    if constexpr (requires { Unit::kBytesPerRay; }) unit.bytes_per_ray = Unit::kBytesPerRay;
  } else {
    unit.compute = [](const std::uint32_t* in, std::uint32_t* out) {
      put_results(Unit::compute(operands_of<Unit>(in)), out);
    };
  }
  return unit;
}

constexpr std::array<PlugIn, isa::kPlugInCount> kCatalogue = {
#define TRAX_UNIT(Class, name, operands, results, latency, rays, description) \
  describe<units::Class, operands, results, (rays) != 0>(),
#include "isa/target/trax_units.def"
#undef TRAX_UNIT
};

}  // namespace

const PlugIn& plug_in(isa::Unit unit) { return kCatalogue[isa::plug_in_number(unit)]; }

void run_pipeline(const isa::Instruction& in, isa::ThreadState& thread) {
  plug_in(info(in.op).unit)
      .compute(&thread.registers[isa::kFirstFloatRegister], &thread.registers[in.rd]);
}

void run_walk(const isa::Instruction& in, isa::ThreadState& thread, WalkRecorder& memory) {
  plug_in(info(in.op).unit)
      .walk(&thread.registers[isa::kFirstFloatRegister], &thread.registers[in.rd], memory);
}

}  // namespace traxlab::sim
