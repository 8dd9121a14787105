// The engine's profile, which knows only addresses, in terms of the program's source.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "app/profile/source_files.hpp"
#include "app/record/profile_record.hpp"
#include "compiler/toolchain/compile.hpp"
#include "isa/program.hpp"
#include "sim/observe/observations.hpp"

namespace traxlab::app {

/// Its tables refer to each other by index. What trax.hpp and the libraries inline is part of the
/// caller, and has no call or function of its own.
struct SourceProfile {
  struct Line {
    std::uint32_t file = 0;
    ProfileLine record;
  };
  struct Function {
    std::uint32_t file = 0;
    ProfileFunction record;
  };
  /// A function at the end of one chain of calls. Call 0 is the root, and has no function.
  struct Call {
    std::uint32_t parent = 0;  ///< always an earlier call
    std::uint32_t function = 0;
    std::uint32_t line = 0;   ///< where the parent calls it, unless the parent is the root
    std::uint64_t count = 0;  ///< how often; 0 if it is inlined
    Charge self = {};
    Charge total = {};
  };
  /// One instruction in one call.
  struct Sample {
    std::uint32_t call = 0;
    std::uint32_t address = 0;
    std::uint32_t line = 0;          ///< in the call's own function
    std::uint32_t charged_line = 0;  ///< the nearest in the user's code, if there is one
    Charge charge;
  };
  /// One instruction, over every call.
  struct Instruction {
    std::uint32_t word = 0;
    std::uint32_t line = 0;
    std::uint32_t function = 0;  ///< whose machine code it is part of
    Charge charge = {};
  };

  std::vector<SourceFile> files;
  std::vector<Line> lines;
  std::vector<Function> functions;
  std::vector<Call> calls;
  std::vector<Sample> samples;
  std::map<std::uint32_t, Instruction> instructions;  ///< by address; only those that cost anything
  /// Empty if no code is marked. An instruction's is the innermost on its chain of calls.
  std::vector<ProfilePart> parts;

  std::uint64_t thread_cycles() const { return calls.front().total.cycles(); }
  /// A library's line is not, unless no line of the user's called it.
  bool is_listed(const Line& line) const;
  ProfileRecord record() const;
};

/// `statistics` are those of the whole launch.
SourceProfile attribute_to_source(const sim::Profile& profile, const sim::Statistics& statistics,
                                  const isa::Program& program,
                                  const toolchain::CompiledProgram& compiled);

/// `described`, each with the cost of the part of its name in `measured`, and then the other
/// measured parts. Those may repeat, as when they come from several launches.
std::vector<ProfilePart> charge_parts(std::vector<ProfilePart> described,
                                      const std::vector<ProfilePart>& measured);

/// The word at that address; or 0, which is no instruction, if it is outside the code.
std::uint32_t instruction_word(const isa::Program& program, std::uint32_t address);

/// "tracer.cc:12"
std::string place_of(const ProfileLine& line);

/// The stall that costs the line most, such as "conflict: fpmul"; or "" if it has none.
std::string main_stall(const ProfileLine& line, WaitsGoTo waits);

}  // namespace traxlab::app
