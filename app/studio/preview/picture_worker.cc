// Draws a subject again and again, larger and with more samples.
#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "app/console/stopwatch.hpp"
#include "app/record/summary.hpp"
#include "app/studio/preview/jobs.hpp"
#include "app/workload/simulate.hpp"

namespace traxlab::studio {
namespace {

/// What the kernels of the first picture should take, and of a later one if it can skip steps.
constexpr double kFirstSeconds = 0.025;
constexpr double kLaterSeconds = 0.2;
/// A first picture goes on for this long though it is stale, or a drag would show none at all.
constexpr double kGraceSeconds = 0.5;
/// The next step of a drag comes within this time.
constexpr double kDragSeconds = 0.04;
/// A picture is given up if it takes this many times longer than the smaller ones foretold.
constexpr double kMostSurprise = 30;
constexpr double kDraftSlowness = 1.5;
constexpr std::uint32_t kMostFramesPlayed = 240;

constexpr const char* kSubjectNames[] = {"frame", "value", "ball", "standIn"};

std::string rgba_of(scene::Picture picture) {
  app::encode_as_srgb(picture);
  const std::vector<std::uint8_t> rgb = scene::to_bytes(picture);
  std::string rgba(rgb.size() / 3 * 4, '\xff');
  for (std::size_t pixel = 0; pixel < rgb.size() / 3; ++pixel) {
    std::copy_n(&rgb[3 * pixel], 3, &rgba[4 * pixel]);
  }
  return rgba;
}

class PictureJob {
 public:
  PictureJob(const Subject& subject, WorkerState& state)
      : subject_(subject),
        state_(state),
        inbox_(state.inbox),
        steps_(steps_towards(subject.full())) {}

  void refine() {
    if (!draw_first() || inbox_.current().view.playing || inbox_.has_newer(kDragSeconds)) return;
    const Shot last = subject_.prepare({steps_.back()});
    state_.programs.start(last.program());
    const Pace& pace = state_.pace;
    while (!has_final_) {
      const std::size_t next =
          pace.furthest(steps_, std::min(step_ + 1, steps_.size() - 1), kLaterSeconds);
      // A long draft would only delay the program that does it better.
      const bool drafts =
          state_.programs.find(last.program()) == nullptr && next > step_ &&
          (steps_[next].samples == 1 || pace.seconds_for(steps_[next]) < kLaterSeconds);
      if (!drafts && program_of(last) == nullptr) return;
      take_ = {steps_[step_ = next], drafts ? Take::Code::kDraft : Take::Code::kHost};
      if (inbox_.has_newer()) return;
      if (!(is_final() ? draw_later(last) : draw_later(subject_.prepare(take_)))) return;
    }
    say("done", 1);
  }

  /// One run draws frame after frame, for as long as each request only moves the time on. So a
  /// frame that depends on earlier ones does not draw them all again.
  void play() {
    const std::uint32_t end = subject_.frames() > 1 ? subject_.frames() : UINT32_MAX;
    wanted_frame_ = subject_.frame_at(inbox_.current().view.time);
    take_.frames = std::min(std::max(end, wanted_frame_ + 1) - wanted_frame_, kMostFramesPlayed);
    end_frame_ = wanted_frame_ + take_.frames;
    draw_first();
  }

 private:
  void say(std::string_view stage, double progress = 0, double seconds = 0) const {
    inbox_.send(status_message(WorkerRole::kPicture, stage, {}, progress, seconds));
  }

  bool is_final() const {
    return take_.code == Take::Code::kHost && take_.quality == steps_.back();
  }

  /// Null if a newer request comes before it is built.
  const toolchain::CompiledProgram* program_of(const Shot& shot) {
    if (state_.programs.find(shot.program()) == nullptr) say("compiling");
    return state_.programs.wait(shot.program(), inbox_);
  }

  // Each of these returns whether it has sent its picture.

  bool draw_first() {
    step_ = state_.pace.furthest(steps_, 0, kFirstSeconds);
    take_.quality = steps_[step_];
    take_.code = Take::Code::kDraft;
    Shot shot = subject_.prepare(take_);
    if (state_.programs.find(shot.program()) == nullptr) {
      state_.programs.start(shot.program());
      state_.pace = {};
      take_.quality = steps_.front();
      if (std::exchange(step_, 0) != 0) shot = subject_.prepare(take_);
    }
    const toolchain::CompiledProgram* const program = program_of(shot);
    return program != nullptr && draw(shot, *program, kGraceSeconds);
  }

  bool draw_later(const Shot& shot) {
    const toolchain::CompiledProgram* const program = program_of(shot);
    if (program == nullptr) return false;
    say("running", static_cast<double>(step_ + 1) / static_cast<double>(steps_.size()),
        state_.pace.seconds_for(take_.quality));
    const auto humbly = [&] {
      lower_priority(Priority::kRefining);
      return draw(shot, *program, 0);
    };
    return std::async(std::launch::async, humbly).get();
  }

  bool draw(const Shot& shot, const toolchain::CompiledProgram& program, double grace) {
    constexpr double kLaunchesInPatience = 100;
    const double launches = shot.renderer ? static_cast<double>(shot.renderer->launch_count()) : 1;
    limit_ = inbox_.current().settings.patience_seconds * (1 + launches / kLaunchesInPatience) +
             kMostSurprise * state_.pace.seconds_for(take_.quality);
    app::Workload workload = app::prepare_workload(shot.run.workload, std::nullopt, program);
    app::Watchers watchers = {.interrupt = &inbox_.interrupt()};
    watchers.on_frame = [&](std::uint32_t frame, scene::Picture picture) {
      if (frame == wanted_frame_) show_and_wait(shot, std::move(picture));
    };
    const app::Stopwatch stopwatch;
    inbox_.allow(grace, limit_);
    app::Outcome outcome = app::run_on_host(std::move(workload), machine_, 0, watchers);
    const double as_draft =
        stopwatch.seconds() * (take_.code == Take::Code::kDraft ? 1 : kDraftSlowness);
    if (take_.frames == 1) state_.pace.note(take_.quality, as_draft);
    if (outcome.record.fault) {
      throw InputError("The kernel crashed: " + outcome.record.fault->cause + ".");
    }
    if (!outcome.record.partial()) {
      send(shot, std::move(outcome.picture));
      return true;
    }
    if (inbox_.has_newer()) return false;
    state_.pace = {};
    throw InputError(
        fmt::format("The kernel was stopped after {:.0f} s on a {} x {} picture. Is there a loop "
                    "that never ends?",
                    limit_, take_.quality.width, take_.quality.height));
  }

  void show_and_wait(const Shot& shot, scene::Picture picture) {
    send(shot, std::move(picture));
    const WorkRequest &now = inbox_.current(), next = inbox_.newer();
    PreviewView then = next.view;
    then.time = now.view.time;
    const std::uint32_t frame = subject_.frame_at(next.view.time);
    const bool goes_on = then == now.view && next.source.text == now.source.text &&
                         next.generation == now.generation && frame > wanted_frame_ &&
                         frame < end_frame_;
    if (!goes_on || !inbox_.take_if(next.job)) return inbox_.stop();
    wanted_frame_ = frame;
    inbox_.allow(kGraceSeconds, limit_);
  }

  void send(const Shot& shot, scene::Picture picture) {
    has_final_ = is_final();
    std::vector<std::string> warnings = subject_.warnings();
    if (shot.renderer) std::ranges::copy(shot.renderer->warnings(), std::back_inserter(warnings));
    nlohmann::json header = {{"type", "preview.picture"},
                             {"subject", kSubjectNames[static_cast<int>(subject_.kind())]},
                             {"width", picture.width},
                             {"height", picture.height},
                             {"samples", take_.quality.samples},
                             {"final", has_final_},
                             {"command", subject_.command({steps_.back()})},
                             {"seconds", inbox_.seconds()},
                             {"frames", subject_.frames()},
                             {"fps", subject_.fps()},
                             {"warnings", warnings}};
    inbox_.send(std::move(header), rgba_of(std::move(picture)));
  }

  const Subject& subject_;
  WorkerState& state_;
  Inbox& inbox_;
  const std::vector<Quality> steps_;
  const sim::Machine machine_ = app::MachineOptions().draft().finish();
  std::size_t step_ = 0;
  Take take_;
  double limit_ = 0;
  bool has_final_ = false;
  std::uint32_t wanted_frame_ = 0, end_frame_ = 0;  // while it plays
};

}  // namespace

void draw_pictures(const Subject& subject, WorkerState& state) {
  PictureJob job(subject, state);
  const bool plays = state.inbox.current().view.playing && subject.kind() != Subject::Kind::kBall;
  plays ? job.play() : job.refine();
}

}  // namespace traxlab::studio
