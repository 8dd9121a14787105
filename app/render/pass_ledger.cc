#include "app/render/pass_ledger.hpp"

#include "app/profile/source_profile.hpp"
#include "support/srgb.hpp"

namespace traxlab::app {
namespace {

/// In the order of pass_format::Format.
constexpr std::array<const char*, 3> kFormatNames = {"rgba32f", "rgba8", "srgba8"};
constexpr std::size_t kMostThumbnails = 40;
constexpr std::uint32_t kThumbnailSide = 96;

std::uint64_t rays_in(const std::map<std::string, std::uint64_t>& counters) {
  const auto found = counters.find("rays");
  return found == counters.end() ? 0 : found->second;
}

/// Depths become white at the nearest, and fade to black where there is nothing.
void show_depths(scene::Picture& picture) {
  const float nearest = std::max(std::ranges::min(picture.rgb), 1e-6F);
  for (float& value : picture.rgb) value = nearest / value * (nearest / value);
}

/// Ready for a screen. A cube's faces lie side by side.
scene::Picture thumbnail_of(const frame::Pass& pass, scene::Picture whole) {
  if (pass.record.kind == pass_format::Kind::kShadowMap) show_depths(whole);
  const frame::Target& target = pass.target;
  const std::uint32_t block = (std::max(target.width, target.height) - 1) / kThumbnailSide + 1;
  const std::uint32_t width = (target.width - 1) / block + 1;
  scene::Picture small{width * target.faces, (target.height - 1) / block + 1, {}};
  for (std::size_t y = 0; y < small.height; ++y) {
    for (std::size_t x = 0; x < small.width; ++x) {
      const std::size_t row = x / width * target.height + y * block;
      const float* const pixel = &whole.rgb[3 * (row * target.width + x % width * block)];
      small.rgb.insert(small.rgb.end(), pixel, pixel + 3);
    }
  }
  std::ranges::transform(small.rgb, small.rgb.begin(), linear_to_srgb);
  return small;
}

}  // namespace

void PassLedger::begin_frame(std::uint32_t number) {
  frames_.push_back({number, renderer_.time_of(number)});
  pixel_cycles_.clear();
}

PassLedger::Account& PassLedger::charge(const frame::Pass& pass, const PassCost& cost) {
  const auto [place, is_new] = places_.try_emplace({pass.name, pass.type}, accounts_.size());
  if (is_new) accounts_.push_back({{pass.name, pass.type}});
  Account& account = accounts_[place->second];
  PassRecord& record = account.record;
  if (const frame::Target& target = pass.target; target.texels() != 0) {
    record.width = target.width;
    record.height = target.height * target.faces;
    record.format = kFormatNames.at(static_cast<std::size_t>(target.format));
  }
  ++record.launches;
  record.cost += cost;
  frames_.back().cost += cost;
  frames_.back().passes.push_back({pass.name, cost});
  return account;
}

void PassLedger::add(const frame::Pass& pass, const toolchain::NativeResult& result) {
  PassCost cost;
  cost.rays = rays_in(result.counters);
  charge(pass, cost);
}

void PassLedger::add(const frame::Pass& pass, const sim::Machine& machine,
                     const sim::LaunchResult& result) {
  const sim::Statistics& counts = result.statistics;
  Account& account = charge(pass, {counts.cycles, counts.thread_cycles, rays_in(counts.counters),
                                   counts.l1.loads, counts.l1.hits, counts.dram.reads,
                                   counts.dram.writes, sim::energy(machine, counts).total_j()});
  const sim::Observations& observed = result.observations;
  if (!observed.profile.entries.empty()) {
    Names names = renderer_.renamed_parts(pass);
    names[ProfilePart::kRest] = pass.node != nullptr ? pass.node->name : pass.name;
    Profiled& profiled = account.profiles[names];
    profiled.profile.add(observed.profile);
    profiled.statistics += counts;
  }
  if (observed.work_item_cycles.empty()) return;
  std::vector<std::uint64_t>& sums = pixel_cycles_[{account.record.width, account.record.height}];
  sums.resize(observed.work_item_cycles.size());
  std::ranges::transform(sums, observed.work_item_cycles, sums.begin(), std::plus());
  if (&account - accounts_.data() < std::ptrdiff_t{kMostThumbnails}) {
    account.thumbnail = thumbnail_of(pass, renderer_.picture(pass.target));
  }
}

void PassLedger::finish(Outcome& outcome, const Workload& workload) && {
  for (Account& account : accounts_) {
    std::vector<ProfilePart> measured;
    for (const auto& [names, profiled] : account.profiles) {
      SourceProfile source = attribute_to_source(profiled.profile.sum(), profiled.statistics,
                                                 workload.program, workload.compiled);
      const Charge all = source.calls.front().total;
      if (source.parts.empty())
        source.parts = {{.name = ProfilePart::kRest, .self = all, .total = all}};
      for (ProfilePart& part : source.parts) {
        if (const auto own = names.find(part.name); own != names.end()) part.name = own->second;
        measured.push_back(std::move(part));
      }
    }
    account.record.parts = charge_parts({}, measured);
    std::ranges::copy(account.record.parts, std::back_inserter(outcome.parts));
    outcome.record.passes.push_back(std::move(account.record));
    outcome.pass_pictures.push_back(std::move(account.thumbnail));
  }
  outcome.record.frames = std::move(frames_);
  const scene::Picture& picture = outcome.picture = renderer_.picture();
  std::vector<std::uint64_t>& cycles = outcome.observations.work_item_cycles;
  cycles = std::move(pixel_cycles_[{picture.width, picture.height}]);
  cycles.resize(std::size_t{picture.width} * picture.height);
}

}  // namespace traxlab::app
