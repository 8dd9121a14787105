#pragma once

#include <array>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <tuple>
#include <vector>

#include "isa/execute.hpp"
#include "sim/core/address_space.hpp"
#include "sim/core/launch.hpp"
#include "sim/memory/uncore.hpp"
#include "sim/units/walk_recorder.hpp"

namespace traxlab::test {

using Line = std::tuple<sim::Cycle, sim::ThreadId, std::string>;

/// What the plain TMs write.
struct PlainRecord {
  sim::Statistics statistics;
  std::map<std::uint32_t, sim::Profile::Entry> profile;  ///< by address, whatever the context
  std::vector<sim::PipelineCell> pipeline;               ///< of TM 0
  std::vector<sim::Request> requests;
  std::vector<Line> lines;
  std::optional<sim::Fault> fault;
  std::uint32_t halted = 0;
  sim::Cycle after_last_halt = 0;
};

/// The timing rules of a TM, as plainly as they can be put: every thread is visited in every
/// cycle, and an instruction is executed when it issues. The engine must agree with it exactly.
class PlainTm {
 public:
  PlainTm(const sim::Machine& machine, const isa::Program& program, const sim::AddressSpace& space,
          std::uint32_t number, sim::CacheTags& l1, PlainRecord& record);

  void receive(const sim::Reply& reply) { inbox_.push_back(reply); }
  void begin_epoch() { own_stores_.clear(); }
  void run_cycle(sim::Cycle now);
  void flush_lines(sim::Cycle now);

 private:
  class ThreadBus;

  struct Result {
    sim::Cycle ready = 0;
    sim::Cycle issued = 0;
    isa::Unit unit = isa::Unit::kNone;
    std::uint32_t producer = 0;
    std::uint32_t shared_line = 0;
  };
  struct Walk {
    std::vector<sim::WalkStep> steps = {};
    std::size_t step = 0;
    sim::Cycle ready = 0;  ///< for that step, or for the end
    std::uint32_t words_read = 0;
    std::vector<sim::Request> missing = {};
  };
  /// Those in use, each with its word if another load may share it.
  using Banks = std::map<std::uint32_t, std::optional<std::uint32_t>>;

  struct Thread {
    std::uint32_t number = 0;
    isa::ThreadState state;
    std::vector<std::uint8_t> local;
    std::array<Result, isa::kRegisterCount> results;
    std::multiset<sim::Cycle> writes;
    std::optional<sim::Cycle> operands_read;
    bool holding = false;
    std::uint32_t missing_line = 0;
    sim::Cycle fetch_from = 0;
    std::optional<sim::Activity> blocked;  ///< halted, at a global register, or walking
    std::optional<Walk> walk;
    std::uint32_t last_pc = 0;
    std::string line;
    std::map<std::uint32_t, sim::Cycle> open_regions;

    // In this cycle.
    std::optional<sim::PipelineCell> cell;
    isa::Instruction instruction;
    isa::Unit unit = isa::Unit::kNone;
  };

  void take_replies();
  void take_line(const sim::Request& request);
  void fetch(Thread& thread, std::map<std::pair<unsigned, unsigned>, unsigned>& fetches);
  void check_icache(Thread& thread);
  void check_operands(Thread& thread);
  void check_ports(Thread& thread);
  /// When the first of those units is free.
  sim::Cycle& first_free(isa::Unit unit);
  bool take_unit(Thread& thread);
  bool access_memory(Thread& thread, Banks& banks);
  std::optional<Result> load(const sim::Request& request);
  bool send(const sim::Request& request);
  void issue(Thread& thread);
  void operate_chip(Thread& thread);
  void fault(Thread& thread, std::string cause);
  void halt(Thread& thread);
  void print(Thread& thread, char byte);
  void charge(Thread& thread, sim::Activity activity, std::uint32_t address);
  bool takes_write_port(const Thread& thread) const;
  sim::Request request_from(const Thread& thread, sim::Request::Kind kind,
                            std::uint32_t address) const;

  bool admit_walk(Thread& thread);
  void operate_plug_in(Thread& thread);
  void take_line_for_walks(const sim::Request& request);
  void run_walker(isa::Unit unit, Banks& banks);
  bool read_for_walk(const Thread& thread, Walk& walk, Banks& banks);
  void finish_step_if_whole(const Thread& thread, Walk& walk);

  const sim::Machine& machine_;
  const sim::TmConfig& config_;
  const sim::AddressSpace& space_;
  std::uint32_t number_;
  sim::CacheTags& l1_;
  PlainRecord& record_;
  sim::Statistics& counts_;

  sim::Cycle now_ = 0;
  std::vector<Thread> threads_;
  std::vector<sim::CacheTags> icaches_;
  std::map<isa::Unit, std::vector<sim::Cycle>> units_free_at_;
  std::vector<sim::Reply> inbox_;
  std::uint64_t link_bytes_ = 0;  ///< of the line that is coming in
  std::vector<sim::Request> own_stores_;
  std::multiset<std::uint32_t> missing_lines_;
  std::uint32_t stores_in_flight_ = 0;
  std::uint32_t requests_this_cycle_ = 0;
};

}  // namespace traxlab::test
