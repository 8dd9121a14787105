#include "tests/sim/engine/random_launch.hpp"

#include <bit>

#include "isa/semantics.hpp"
#include "sim/units/bvh_walk.hpp"
#include "tests/support/assembly.hpp"
#include "tests/support/dice.hpp"

namespace traxlab::test {
namespace {

using namespace sim;
using isa::Op;
using enum isa::Op;

constexpr std::uint32_t kReadOnlyWords = 1021;  // so that a line lies in two ranges
constexpr std::uint32_t kImageWords = 2200;
constexpr std::uint32_t kVariableBytes = 32;
// Two small trees follow those words.
constexpr std::uint32_t kBinaryNodes = 15;
constexpr std::uint32_t kWideNodes = 3;
constexpr std::uint32_t kBinaryRoot = kImageWords + 3;
constexpr std::uint32_t kWideRoot = kBinaryRoot + kBinaryNodes * units::kBinaryNodeWords;
/// Where threads load and store too.
constexpr std::uint32_t kFirstTriangle = kReadOnlyWords - 50;

void randomise_cache(Dice& dice, CacheConfig& cache, std::uint32_t line_bytes) {
  cache.enabled = !dice.one_in(8);
  cache.ways = dice.pick({1, 1, 2, 4});
  cache.size_bytes = line_bytes * cache.ways << dice.below(7);
  cache.banks = 1 << dice.below(6);
  cache.latency = dice.pick({1, 1, 2, 3, 5});
  cache.replacement = dice.pick({Replacement::kLru, Replacement::kRandom});
  cache.misses_in_flight = dice.pick({1, 3, 32, 32});
}

void randomise_tm(Dice& dice, TmConfig& tm, std::uint32_t line_bytes) {
  tm.threads = dice.pick({1, 2, 3, 6, 8, 12, 16, 17, 32, 32, 40, 64, 100, 128});
  if (const std::uint32_t sharing = dice.pick({1, 1, 1, 2, 4}); tm.threads % sharing == 0) {
    tm.threads_per_processor = sharing;
  }
  tm.local_store_bytes = 512;
  tm.branch_penalty = dice.pick({0, 1, 1, 3, 20});
  if (dice.one_in(4)) tm.register_file = {dice.between(1, 3), dice.below(3)};
  tm.icache.count = dice.pick({1, 2, 2, 3, 16});
  tm.icache.banks = dice.pick({1, 2, 8, 16, 16, 64, 256});
  tm.icache.pumps = dice.pick({1, 2, 2, 3, 200});
  tm.icache.ways = dice.pick({1, 1, 2});
  tm.icache.size_bytes = dice.one_in(2) ? 8192 : line_bytes * tm.icache.ways << dice.below(4);
  for (UnitConfig& unit : tm.units) {
    if (unit.count == 0 && !dice.one_in(30)) unit.count = dice.pick({1, 1, 2});
    if (unit.rays_in_flight != 0) unit.rays_in_flight = dice.pick({1, 3, 32});
    if (dice.one_in(3)) unit.count = dice.pick({1, 2, 3, 128});
    if (dice.one_in(4)) unit.latency = dice.pick({1, 2, 3, 4, 9});
    if (dice.one_in(12)) unit.interval = dice.pick({2, 3, 8});
  }
  if (dice.one_in(10)) tm.unit(UnitKind::kFpInv).latency = dice.between(127, 130);
  randomise_cache(dice, tm.l1, line_bytes);
  tm.l1.stores_in_flight = dice.pick({1, 4, 32});
  tm.l1.broadcast = dice.one_in(3);
}

Machine random_machine(Dice& dice) {
  Machine machine;
  machine.line_bytes = dice.pick({16, 32, 64, 64, 256});
  randomise_tm(dice, machine.tm, machine.line_bytes);
  machine.l2s = dice.pick({1, 1, 2});
  machine.tms_per_l2 = machine.tm.threads > 32 ? 1 : dice.between(1, 3);
  machine.link_latency = dice.pick({1, 2, 2, 7});
  machine.link_bytes_per_cycle = dice.pick({8, 24, 64, 64, 200});
  randomise_cache(dice, machine.l2, machine.line_bytes);
  machine.l2.write_buffer_lines = dice.pick({0, 2, 64});
  machine.l2.bytes_per_cycle = dice.pick({20, 256});
  machine.global_registers.latency = dice.pick({1, 4, 9});
  machine.global_registers.operations_per_cycle = dice.pick({1, 8});
  machine.dram.model = dice.pick({DramModel::kFixed, DramModel::kGddr5});
  machine.dram.latency = dice.pick({1, 10, 40});
  return machine;
}

/// Their boxes and triangles are at random, which the timing does not mind.
void add_trees(Dice& dice, std::vector<std::uint32_t>& words) {
  const auto number = [&](float low, float high) {
    return std::bit_cast<std::uint32_t>(low + (high - low) * dice.below(1000) / 1000);
  };
  for (std::uint32_t i = 0; i < 120; ++i) words[kFirstTriangle + i] = number(-2, 4);
  words.resize(kBinaryRoot);
  for (std::uint32_t node = 0; node < kBinaryNodes; ++node) {
    for (int i = 0; i < 6; ++i) words.push_back(i < 3 ? number(0, 1) : number(0.5, 2));
    const bool is_leaf = 2 * node + 1 >= kBinaryNodes;
    words.push_back(is_leaf ? dice.below(4) : ~0U);
    words.push_back(is_leaf ? kFirstTriangle + dice.below(8) * units::kTriangleWords
                            : 2 * node + 1);
  }
  for (std::uint32_t node = 0; node < kWideNodes; ++node) {
    for (int i = 0; i < 6; ++i) words.push_back(i < 3 ? number(0, 1) : number(0.005, 0.01));
    for (int i = 0; i < 6; ++i) words.push_back(i < 3 ? dice.bits() & 0x3f3f3f3f : dice.bits());
    words.push_back(node + 1 < kWideNodes ? kWideRoot + (node + 1) * units::kWideNodeWords : 0);
    for (int i = 1; i < 4; ++i) {
      words.push_back(units::kWideLeaf | dice.below(3) << units::kWideCountShift | dice.below(8));
    }
  }
}

class ProgramWriter {
 public:
  explicit ProgramWriter(Dice& dice)
      : dice_(dice), rare_(dice.pick({5, 20, 200})), plug_in_odds_(dice.pick({0, 0, 0, 6, 25})) {}

  isa::Program write() {
    code_.jump(kJal, 0);
    for (int i = 0; i < 3; ++i) function();
    code_.land(0).op(kTraxId, x(10));
    for (unsigned i = 5; i < 10; ++i) code_.op(kTraxRand, f(i - 5)).op(kFmvXW, x(i), f(i - 5));
    for (int part = 0; part < 3; ++part) {
      loop();
      if (dice_.one_in(3))
        code_.constant(kTemporary, 1)
            .op(kTraxIncReset, integer(), kTemporary)
            .op(kTraxBarrier, 0, kTemporary);
    }
    if (dice_.one_in(6)) fault();
    if (!dice_.one_in(20)) code_.halt();

    isa::Program program = code_.program();
    for (int i = 0; i < 64; ++i) program.words.push_back(dice_.bits());
    for (int i = 0; i < 64; ++i)
      program.local_data.push_back(i % 8 == 7 ? 0 : 'a' + dice_.below(26));
    program.writable_bytes = kVariableBytes;
    return program;
  }

 private:
  static constexpr Register kTemporary = 20;
  static constexpr Register kBase = 21;
  static constexpr Register kCounter = 22;

  // Few registers, so that instructions depend on each other and overwrite each other's results.
  Register integer() { return dice_.one_in(20) ? kZero : x(dice_.between(5, 10)); }
  Register real() { return f(dice_.below(5)); }
  Register operand(Op op, int place) {
    const char file = info(op).operands[place];
    return file == 'x' ? integer() : file == 'f' ? real() : kZero;
  }

  void function() {
    const Assembly::Label start = code_.here();
    const std::uint32_t place = -4 * (1 + functions_.size());
    code_.store(kSw, isa::kReturnAddress, isa::kStackPointer, place);
    block(dice_.between(1, 12));
    code_.imm(kLw, isa::kReturnAddress, isa::kStackPointer, place)
        .imm(kJalr, kZero, isa::kReturnAddress, 0);
    functions_.push_back(start);
  }

  void loop() {
    code_.constant(kCounter, dice_.between(1, 4));
    const Assembly::Label top = code_.here();
    block(dice_.between(5, 70));
    code_.imm(kAddi, kCounter, kCounter, -1).jump(kBne, top, kCounter);
  }

  void block(unsigned length) {
    for (unsigned i = 0; i < length; ++i) {
      const unsigned roll = dice_.below(20);
      if (plug_in_odds_ != 0 && dice_.one_in(plug_in_odds_)) {
        dice_.one_in(4) ? walk() : pipeline();
      } else if (dice_.one_in(rare_)) {
        dice_.one_in(2) ? chip_operation() : global_access(true);
      } else if (roll < 2) {
        local_access();
      } else if (roll < 6) {
        global_access(false);
      } else if (roll == 6) {
        const Assembly::Label branch = code_.here();
        code_.jump(dice_.pick({kBeq, kBne, kBlt, kBge, kBltu, kBgeu}), 0, integer(), integer());
        block(dice_.below(5));
        code_.land(branch);
      } else if (roll == 7 && !functions_.empty() && dice_.one_in(3)) {
        code_.jump(kJal, functions_[dice_.below(functions_.size())], 0, 0, isa::kReturnAddress);
      } else {
        arithmetic();
      }
    }
  }

  void arithmetic() {
    Op op = dice_.pick({kFadd, kFmul, kFsub, kTraxMin, kAddi, kAdd});
    if (dice_.one_in(2)) {
      do {
        op = static_cast<Op>(dice_.below(isa::kOpCount));
      } while (kind(op) != isa::Kind::kCompute && op != kTraxRand && op != kAuipc && op != kCsrrsi);
    }
    isa::Instruction in{op, operand(op, 0), operand(op, 1), operand(op, 2), operand(op, 3)};
    in.imm = dice_.one_in(4) ? 0 : dice_.bits();
    in.rounding =
        dice_.one_in(5) ? static_cast<isa::Rounding>(dice_.below(5)) : isa::Rounding::kDynamic;
    code_.emit(in);
  }

  void access(Op op, Register base, std::uint32_t offset) {
    code_.emit({.op = op, .rd = operand(op, 0), .rs1 = base, .rs2 = operand(op, 2), .imm = offset});
  }

  void local_access() {
    const Op op = dice_.pick({kLw, kFlw, kLb, kLhu, kSw, kFsw, kSb, kSh});
    const std::uint32_t limit = kind(op) == isa::Kind::kLoad ? 2 * kVariableBytes : kVariableBytes;
    access(op, isa::kStackPointer, dice_.below(limit - access_bytes(op) + 1));
  }

  void global_access(bool is_shared) {
    code_.imm(kAndi, kTemporary, integer(), dice_.pick({0, 3, 60, 0x3f0}));
    const std::uint32_t word = (is_shared ? kReadOnlyWords : 0) + dice_.below(8);
    const bool is_store = is_shared && dice_.one_in(2);
    if (!dice_.one_in(4)) {
      const Op op =
          is_store ? dice_.pick({kTraxSw, kTraxFsw}) : dice_.pick({kTraxLw, kTraxFlw, kTraxFlw});
      return access(op, kTemporary, word);
    }
    const Op op = is_store ? dice_.pick({kSw, kSb, kSh}) : dice_.pick({kLw, kFlw, kLb, kLhu});
    const std::uint32_t byte = dice_.below(4 / access_bytes(op)) * access_bytes(op);
    if (!is_store && dice_.one_in(4)) {
      code_.constant(kBase, TRAX_PROGRAM_BASE);
      return access(op, kBase, 4 * dice_.below(64) + byte);
    }
    code_.imm(kSlli, kTemporary, kTemporary, 2)
        .constant(kBase, TRAX_GLOBAL_BASE + 4 * word)
        .op(kAdd, kBase, kBase, kTemporary);
    access(op, kBase, byte);
  }

  void chip_operation() {
    const Op op = dice_.pick({kTraxAdd, kTraxAdd, kTraxAcquire, kTraxId, kTraxClock, kTraxPutc,
                              kTraxRegion, kTraxCount, kTraxProbe});
    std::uint32_t value = dice_.between(2, 5);
    if (op == kTraxAcquire) value = 6;
    if (op == kTraxPutc) value = dice_.pick<std::uint8_t>({'a', 'b', '\n'});
    if (op == kTraxCount) value = TRAX_LOCAL_DATA_BASE + kVariableBytes + 8 * dice_.below(3);
    code_.constant(kTemporary, value).op(op, operand(op, 0), kTemporary, operand(op, 2));
    if (op != kTraxAcquire) return;
    global_access(true);
    code_.constant(kTemporary, value).op(kTraxSet, 0, kTemporary, kZero);
  }

  /// Its operands are what the rest of the program computes, and some more.
  void pipeline() {
    for (unsigned i = dice_.below(4); i > 0; --i) code_.op(kTraxRand, f(dice_.between(5, 17)));
    code_.op(dice_.pick({kRayBox, kRayBox, kRayTri, kRaySphere}), real());
  }

  void walk() {
    const bool is_wide = dice_.one_in(2);
    for (unsigned i = dice_.below(3); i < 8; ++i) code_.op(kTraxRand, f(i));
    std::uint32_t root = is_wide ? kWideRoot : kBinaryRoot;
    if (dice_.one_in(40)) root = dice_.below(2 * kImageWords);  // which may well fault
    unsigned next = 8;
    for (const std::uint32_t operand :
         {dice_.below(3), std::bit_cast<std::uint32_t>(2.F), dice_.below(2), root, kFirstTriangle,
          is_wide ? units::kWideNodeWords : units::kBinaryNodeWords, dice_.below(2)}) {
      code_.constant(kTemporary, operand).op(kFmvWX, f(next++), kTemporary);
    }
    if (dice_.one_in(2)) global_access(true);
    code_.op(kTraversal, real());
  }

  void fault() {
    const Op op = dice_.pick({kTraxLw, kSw, kJalr, kEbreak, kTraxHalt, kTraxAdd});
    code_.imm(kOri, kTemporary, integer(), -0x800);
    access(op, kTemporary, 2);
  }

  Dice& dice_;
  std::uint32_t rare_;
  std::uint32_t plug_in_odds_;  ///< 0 for never
  Assembly code_;
  std::vector<Assembly::Label> functions_;
};

}  // namespace

RandomLaunch::RandomLaunch(std::uint32_t seed) {
  Dice dice(seed);
  machine = random_machine(dice);
  program = ProgramWriter(dice).write();
  for (std::uint32_t i = 0; i < kImageWords; ++i) image.words.push_back(dice.bits());
  add_trees(dice, image.words);
  if (!dice.one_in(4))
    image.ranges = {{"low", 0}, {"high", 70}, {"shared", kReadOnlyWords}, {"low", 1500}};
  max_cycles = dice.one_in(5) ? dice.below(1500) : 600'000 / (machine.threads() + 20);
}

}  // namespace traxlab::test
