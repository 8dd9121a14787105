// Random RV32IMF programs, run by the engine and by qemu-riscv32.
#include <elf.h>
#include <gtest/gtest.h>

#include <cstring>
#include <set>

#include "isa/disassembler.hpp"
#include "isa/semantics.hpp"
#include "sim/chip/simulation.hpp"
#include "support/process.hpp"
#include "tests/support/assembly.hpp"
#include "tests/support/dice.hpp"
#include "tests/support/test_files.hpp"

namespace traxlab::test {
namespace {

using enum isa::Op;
using isa::Format;
using isa::Kind;
using isa::Op;

/// Numbers at which arithmetic goes wrong, as floats or as integers, and their neighbours.
std::uint32_t awkward_word(Dice& dice) {
  const std::uint32_t sign = dice.bits() & isa::kSignBit;
  switch (dice.below(6)) {
    case 0:
      return dice.bits();
    case 1:
      return dice.below(70) - 35;
    case 2:  // short mantissas of like size, which make ties and cancel
      return sign | dice.between(115, 140) << 23 | dice.bits() >> 9 << dice.below(23) >> 9;
    case 3:  // what underflows or overflows with those
      return sign | dice.pick({0U, 1U, 2U, 63U, 64U, 190U, 191U, 253U, 254U}) << 23 |
             dice.bits() >> 9;
    default:
      return (sign | dice.pick({0U, 0x00800000U, 0x3f000000U, 0x3f800000U, 0x3fc00000U, 0x40200000U,
                                0x4b800000U, 0x4f000000U, 0x4f800000U, isa::kInfinity,
                                isa::kCanonicalNan})) +
             dice.pick({0, 0, 0, 1, -1});
  }
}

/// Blocks of random instructions on a table of operands. Each appends its results to the table.
class RandomProgram {
 public:
  static constexpr std::uint32_t kOperands = 256;
  static constexpr std::uint32_t kMaxResults = 4096;
  static constexpr Register kTable = x(30);
  static constexpr Register kResults = x(31);

  /// Without `float_state`, the engine takes its quicker steps, which keep no flags.
  RandomProgram(std::uint32_t seed, bool float_state) : dice_(seed), float_state_(float_state) {
    for (std::uint32_t i = 0; i < kOperands; ++i) table.push_back(awkward_word(dice_));
    table.resize(kOperands + kMaxResults);
    code.constant(kTable, TRAX_LOCAL_DATA_BASE).imm(kAddi, kResults, kTable, 4 * kOperands);
    while (causes.size() < kMaxResults - 100) block();
  }

  Assembly code;
  std::vector<std::uint32_t> table;
  std::vector<Assembly::Label> causes;  ///< for each result, the instruction that gave it
  std::set<Op> used;

 private:
  static constexpr unsigned kRegisters = 6;

  Register any(char file) {
    if (file == '-') return kZero;
    return file == 'f'        ? f(dice_.below(kRegisters))
           : dice_.one_in(12) ? kZero
                              : x(8 + dice_.below(kRegisters));
  }

  Op any_op() {
    // Runs of the first few are the engine's combined steps.
    if (dice_.one_in(2)) return dice_.pick({kFadd, kFsub, kFmul, kFadd, kFmul, kFlt, kAddi, kLw});
    for (;;) {
      const auto op = static_cast<Op>(dice_.below(static_cast<std::uint32_t>(kTraxLw)));
      if (kind(op) != Kind::kTrap && (float_state_ || info(op).format != Format::kCsr)) return op;
    }
  }

  isa::Instruction any_instruction() {
    const Op op = any_op();
    const std::string_view files = info(op).operands;
    isa::Instruction in{op, any(files[0]), any(files[1]), any(files[2]), any(files[3])};
    const Format format = info(op).format;
    if (format == Format::kI)
      in.imm = dice_.one_in(2) ? dice_.below(4096) - 2048 : dice_.below(3) - 1;
    if (format == Format::kShift || (format == Format::kCsr && files[1] == '-'))
      in.imm = dice_.below(32);
    if (format == Format::kU) in.imm = dice_.bits() << 12;
    if (format == Format::kCsr) in.csr = static_cast<isa::Csr>(dice_.between(1, 3));
    if (format == Format::kRounded)
      in.rounding = static_cast<isa::Rounding>(dice_.pick({0, 1, 1, 2, 3, 4, 7, 7, 7, 7, 7, 7}));
    if (kind(op) == Kind::kLoad || kind(op) == Kind::kStore) {
      in.rs1 = kTable;
      in.imm = dice_.below(4 * kOperands - 3);
    }
    return in;
  }

  void keep(Register source, Assembly::Label cause) {
    code.store(source >= f(0) ? kFsw : kSw, source, kResults, 0).imm(kAddi, kResults, kResults, 4);
    causes.push_back(cause);
  }

  /// Each skips the next instruction, or does not.
  void jump(isa::Instruction in) {
    in.imm = 8;
    if (in.op == kJalr) {
      code.imm(kAuipc, in.rs1 = x(7), kZero, 0);
      in.imm = 12;
    }
    code.emit(in).imm(kAddi, x(8), x(8), 1);
  }

  void block() {
    for (unsigned i = 0; i < kRegisters; ++i) {
      code.imm(kLw, x(8 + i), kTable, 4 * dice_.below(kOperands));
      code.imm(kFlw, f(i), kTable, 4 * dice_.below(kOperands));
    }
    std::map<Register, Assembly::Label> writers;
    for (unsigned count = dice_.between(1, 8); count > 0; --count) {
      const isa::Instruction in = any_instruction();
      used.insert(in.op);
      writers[in.rd] = code.here();
      if (kind(in.op) == Kind::kBranch || kind(in.op) == Kind::kJump) {
        writers[x(8)] = code.here();
        jump(in);
        continue;
      }
      code.emit(in);
      if (!float_state_ || (info(in.op).format != Format::kCsr && dice_.one_in(3))) continue;
      // Reads fcsr, and sets a valid rounding mode with the flags clear or inexact.
      code.constant(x(7), dice_.pick({0, 0, 0, 1, 2, 3, 4}) << 5 | dice_.below(2));
      code.emit({.op = kCsrrw, .rd = x(7), .rs1 = x(7)});
      keep(x(7), code.here() - 3);
    }
    for (const auto& [rd, cause] : writers) keep(rd, cause);
  }

  Dice dice_;
  bool float_state_;
};

std::string_view bytes_of(const std::vector<std::uint32_t>& words) {
  return {reinterpret_cast<const char*>(words.data()), 4 * words.size()};
}

std::string linux_executable(const Assembly& code, const std::vector<std::uint32_t>& table) {
  constexpr std::uint32_t kPage = 4096;
  const std::uint32_t table_bytes = 4 * table.size();
  const std::uint32_t code_bytes = 4 * code.words().size();
  const std::uint32_t code_offset = (table_bytes / kPage + 2) * kPage;
  const struct {
    Elf32_Ehdr file;
    Elf32_Phdr segments[2];
  } headers = {
      {{ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, ELFCLASS32, ELFDATA2LSB, EV_CURRENT},
       ET_EXEC,
       EM_RISCV,
       EV_CURRENT,
       TRAX_PROGRAM_BASE,
       sizeof(Elf32_Ehdr),
       0,
       0,
       sizeof(Elf32_Ehdr),
       sizeof(Elf32_Phdr),
       2,
       0,
       0,
       0},
      {{PT_LOAD, kPage, TRAX_LOCAL_DATA_BASE, 0, table_bytes, table_bytes, PF_R | PF_W, kPage},
       {PT_LOAD, code_offset, TRAX_PROGRAM_BASE, 0, code_bytes, code_bytes, PF_R | PF_X, kPage}}};
  std::string file(reinterpret_cast<const char*>(&headers), sizeof headers);
  file.resize(kPage);
  file += bytes_of(table);
  file.resize(code_offset);
  return file += bytes_of(code.words());
}

std::vector<std::uint32_t> table_after_qemu(const RandomProgram& program) {
  constexpr std::uint32_t kWrite = 64;
  constexpr std::uint32_t kExit = 93;
  Assembly code = program.code;
  code.constant(x(10), 1).imm(kAddi, x(11), RandomProgram::kTable, 0);
  code.constant(x(12), 4 * program.table.size()).constant(x(17), kWrite).op(kEcall, kZero);
  code.constant(x(10), 0).constant(x(17), kExit).op(kEcall, kZero);

  const ScratchFolder folder;
  const auto file = folder.write("program", linux_executable(code, program.table));
  std::filesystem::permissions(file, std::filesystem::perms::owner_all);
  const ProcessResult qemu = run_process({{"qemu-riscv32", "-cpu", "rv32,c=false,d=false", file}});
  EXPECT_TRUE(qemu.status.ok()) << qemu.status.describe() << qemu.errors;
  std::vector<std::uint32_t> table(qemu.output.size() / 4);
  std::memcpy(table.data(), qemu.output.data(), 4 * table.size());
  return table;
}

std::vector<std::uint32_t> table_after_engine(const RandomProgram& program) {
  Assembly code = program.code;
  const Assembly::Label copy = code.constant(x(5), 0).constant(x(6), program.table.size()).here();
  code.imm(kLw, x(7), RandomProgram::kTable, 0).store(kTraxSw, x(7), x(5), 0);
  code.imm(kAddi, RandomProgram::kTable, RandomProgram::kTable, 4).imm(kAddi, x(5), x(5), 1);
  isa::Program linked = code.jump(kBne, copy, x(5), x(6)).halt().program();
  const std::string_view data = bytes_of(program.table);
  linked.local_data.assign(data.begin(), data.end());
  linked.writable_bytes = data.size();

  sim::Machine machine;
  machine.tm.threads = 1;
  isa::MemoryImage image;
  image.words.resize(program.table.size());
  sim::Simulation simulation(machine, image);
  const sim::LaunchResult result = simulation.launch(linked);
  EXPECT_FALSE(result.fault) << result.fault->cause;
  return {simulation.memory().begin(), simulation.memory().end()};
}

/// Returns how many kinds of instruction were tried.
std::size_t expect_same_as_qemu(bool float_state) {
  const char* more = std::getenv("TRAXLAB_TEST_SEEDS");
  std::set<Op> used;
  for (std::uint32_t seed = 0; seed < (more ? std::stoul(more) : 12); ++seed) {
    const RandomProgram program(seed, float_state);
    used.insert(program.used.begin(), program.used.end());
    const std::vector<std::uint32_t> ours = table_after_engine(program);
    const std::vector<std::uint32_t> theirs = table_after_qemu(program);
    EXPECT_TRUE(ours == theirs) << "seed " << seed;
    for (std::size_t i = 0; i < program.causes.size() && ours.size() == theirs.size(); ++i) {
      const std::size_t word = RandomProgram::kOperands + i;
      if (ours[word] == theirs[word]) continue;
      const Assembly::Label cause = program.causes[i];
      ADD_FAILURE() << isa::disassemble(program.code.words()[cause], Assembly::address(cause))
                    << " gave " << testing::PrintToString(ours[word]) << ", and in QEMU "
                    << theirs[word];
      return 0;
    }
  }
  return used.size();
}

constexpr auto kStandardOps = static_cast<std::size_t>(kTraxLw) - 2;  // less ecall and ebreak

TEST(Qemu, AgreesOnResults) { EXPECT_EQ(expect_same_as_qemu(false), kStandardOps - 6); }

TEST(Qemu, AgreesOnFlagsAndRoundingModes) { EXPECT_EQ(expect_same_as_qemu(true), kStandardOps); }

}  // namespace
}  // namespace traxlab::test
