#include "workloads/scene/view.hpp"

#include "support/error.hpp"
#include "workloads/scene/line_reader.hpp"

namespace traxlab::scene {
namespace {

/// A file of exactly so many numbers, on any number of lines.
class NumberFile {
 public:
  NumberFile(const std::filesystem::path& path, std::size_t count, std::string_view meaning)
      : path_(path) {
    const std::string needs = fmt::format("the file needs {} numbers ({})", count, meaning);
    LineReader reader(path, {"a view or light file", 1 << 20});
    while (reader.next_line()) {
      while (reader.more()) {
        numbers_.push_back({reader.number(), reader.line()});
        if (numbers_.size() > count) reader.fail(needs + ", and has more");
      }
    }
    if (numbers_.size() < count) {
      throw InputError(path, numbers_.empty() ? 1 : numbers_.back().line,
                       fmt::format("{}, and ends after {}", needs, numbers_.size()));
    }
  }

  float number() { return numbers_[next_++].value; }
  Vec3 vector() { return {number(), number(), number()}; }

  /// A failure names the line of the last number taken.
  void require(bool condition, const char* cause) const {
    if (!condition) throw InputError(path_, numbers_[next_ - 1].line, cause);
  }

 private:
  struct Number {
    float value;
    std::size_t line;
  };

  std::filesystem::path path_;
  std::vector<Number> numbers_;
  std::size_t next_ = 0;
};

}  // namespace

View read_view(const std::filesystem::path& path) {
  NumberFile file(path, 15,
                  "eye x y z, gaze x y z, up x y z, aperture, left right bottom top, distance");
  View view;
  view.eye = file.vector();
  view.gaze = file.vector();
  file.require(view.gaze != Vec3{}, "the gaze is 0 0 0; it is a direction, not a point to look at");
  view.up = file.vector();
  file.require(length(cross(unit(view.gaze), unit(view.up))) > 1e-6F,
               "up is zero, or parallel to the gaze");
  view.aperture = file.number();
  view.left = file.number();
  view.right = file.number();
  file.require(view.left != view.right, "left equals right, so the view has no width");
  view.bottom = file.number();
  view.top = file.number();
  file.require(view.bottom != view.top, "bottom equals top, so the view has no height");
  view.distance = file.number();
  file.require(view.distance > 0, "the distance must be positive");
  return view;
}

Vec3 read_light(const std::filesystem::path& path) { return NumberFile(path, 3, "x y z").vector(); }

}  // namespace traxlab::scene
