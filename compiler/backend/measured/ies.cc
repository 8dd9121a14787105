// IES LM-63, from 1986 to 2019: lines of text, a line that starts with TILT=, and then numbers.
#include <algorithm>
#include <numbers>

#include "compiler/backend/measured/light_profile.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace traxlab::backend {
namespace {

constexpr std::size_t kMostIesValues = 1 << 23;
constexpr double kMostCandelas = 1e18;
/// In degrees. Angles any nearer would be one float.
constexpr double kLeastIesStep = 1e-4;

enum class Photometry : std::uint8_t { kC = 1, kB = 2, kA = 3 };

class IesText {
 public:
  explicit IesText(const std::filesystem::path& file)
      : file_(file), text_(lower_case(read_text_file(file, {"an IES file", 256 << 20}))) {}

  /// Moves past the line of TILT=, and returns what follows the sign.
  std::string_view find_tilt() {
    while (next_ < text_.size()) {
      const std::string_view line = trim(take_until("\r\n"));
      next_ = std::min(next_ + 1, text_.size());
      if (!line.starts_with("tilt")) continue;
      const std::string_view rest = trim(line.substr(4));
      if (rest.starts_with('=')) return trim(rest.substr(1));
    }
    throw InputError(file_, "not an IES file: no line starts with TILT=");
  }

  /// From 1995 on, the first line names the standard.
  bool is_before_1995() const {
    return text_.substr(0, text_.find_first_of("\r\n")).find("lm-63") == std::string::npos;
  }

  double number(std::string_view meaning) {
    const std::string_view word = next_word();
    if (word.empty()) fail(fmt::format("the file ends where {} should be", meaning));
    const std::optional<double> value = parse_number<double>(word);
    if (!value)
      fail(fmt::format("'{}' is not a number, but {} must be", word.substr(0, 40), meaning));
    return *value;
  }

  std::size_t whole(std::string_view meaning, std::size_t least, std::size_t most) {
    const double value = number(meaning);
    if (value != std::floor(value) || value < static_cast<double>(least) ||
        value > static_cast<double>(most)) {
      fail(fmt::format("{} is {}, but must be a whole number from {} to {}", meaning, value, least,
                       most));
    }
    return static_cast<std::size_t>(value);
  }

  std::vector<double> angles(std::string_view meaning, std::size_t count, double least,
                             double most) {
    std::vector<double> angles;
    while (angles.size() < count) {
      const double angle = number(meaning);
      if (angle < least || angle > most) {
        fail(fmt::format("{} is {}, but must be from {} to {}", meaning, angle, least, most));
      }
      if (!angles.empty() && angle < angles.back() + kLeastIesStep) {
        fail(fmt::format("{} of {} follows {}, but they must rise", meaning, angle, angles.back()));
      }
      angles.push_back(angle);
    }
    return angles;
  }

  /// Some programs end a file with a word. A number there means that the counts are wrong.
  void finish() {
    if (parse_number<double>(next_word())) fail("there are more intensities than pairs of angles");
  }

  [[noreturn]] void fail(const std::string& cause) const {
    const std::string_view before = std::string_view(text_).substr(0, start_);
    throw InputError(file_, 1 + std::ranges::count(before, '\n'), cause);
  }

 private:
  std::string_view take_until(std::string_view ends) {
    const std::size_t first = next_;
    next_ = std::min(text_.find_first_of(ends, first), text_.size());
    if (next_ > first) start_ = first;
    return std::string_view(text_).substr(first, next_ - first);
  }

  std::string_view next_word() {
    constexpr std::string_view kDelimiters = " \t\r\n,\x1A";  // the last ends a DOS file
    next_ = std::min(text_.find_first_not_of(kDelimiters, next_), text_.size());
    return take_until(kDelimiters);
  }

  std::filesystem::path file_;
  std::string text_;
  std::size_t start_ = 0;  // of what was read last
  std::size_t next_ = 0;
};

/// The intensities at one horizontal angle, in degrees.
struct IesPlane {
  double angle;
  std::size_t source;  // which of the file's lists
};
using IesPlanes = std::vector<IesPlane>;

void mirror_in_last(IesPlanes& planes) {
  const double axis = planes.back().angle;
  for (std::size_t i = planes.size() - 1; i-- > 0;) {
    planes.push_back({2 * axis - planes[i].angle, planes[i].source});
  }
}

void reverse_angles(IesPlanes& planes) {
  std::ranges::reverse(planes);
  for (IesPlane& plane : planes) plane.angle = -plane.angle;
}

/// To a whole turn, from one plane, a quadrant, a half, or most of a turn.
void unfold_type_c(IesPlanes& planes, const IesText& text) {
  const auto span = [&] { return planes.back().angle - planes.front().angle; };
  if (span() == 90) mirror_in_last(planes);
  if (span() == 180) mirror_in_last(planes);
  if ((span() > 0 && span() < 180) || span() > 360) {
    text.fail(
        fmt::format("the horizontal angles span {} degrees, but in type C photometry they "
                    "must span 0, 90, or 180 to 360",
                    span()));
  }
  if (span() < 360 - kLeastIesStep) planes.push_back({planes.front().angle + 360, 0});
  const double shift = 360 * std::round(planes.front().angle / 360);
  for (IesPlane& plane : planes) plane.angle -= shift;
}

/// In types A and B, angles run clockwise, and those that start at 0 are one of two equal halves.
IesPlanes unfolded_planes(const std::vector<double>& angles, Photometry type, const IesText& text) {
  IesPlanes planes;
  for (const double angle : angles) planes.push_back({angle, planes.size()});
  if (type == Photometry::kC) {
    unfold_type_c(planes, text);
  } else if (type == Photometry::kA || angles.front() == 0) {
    reverse_angles(planes);
    if (angles.front() == 0) mirror_in_last(planes);
  }
  return planes;
}

double radians_of(double degrees) { return degrees * std::numbers::pi / 180; }

LightProfile profile_of(Photometry type, const std::vector<double>& vertical,
                        const IesPlanes& planes, const std::vector<double>& candelas) {
  LightProfile profile;
  const bool is_b = profile.has_pole_along_y = type == Photometry::kB;
  for (const double angle : vertical) {
    (is_b ? profile.azimuths : profile.polar_angles)
        .push_back(radians_of(type == Photometry::kA ? angle + 90 : angle));
  }
  for (const IesPlane& plane : planes) {
    (is_b ? profile.polar_angles : profile.azimuths)
        .push_back(radians_of(is_b ? plane.angle + 90 : plane.angle));
  }
  profile.candelas.resize(planes.size() * vertical.size());
  for (std::size_t h = 0; h < planes.size(); ++h) {
    for (std::size_t v = 0; v < vertical.size(); ++v) {
      profile.candelas[is_b ? v * planes.size() + h : h * vertical.size() + v] =
          candelas[planes[h].source * vertical.size() + v];
    }
  }
  return profile;
}

/// It says how the lamp dims when the luminaire is tilted, which MDL has no way to tell.
void skip_tilt(IesText& text) {
  if (text.find_tilt() != "include") return;
  text.number("the lamp's geometry");
  const std::size_t pairs = text.whole("the number of tilt angles", 0, kMostIesValues);
  for (std::size_t i = 0; i < 2 * pairs; ++i) text.number("a tilt angle or factor");
}

struct IesHeader {
  double scale;
  std::size_t vertical_count, horizontal_count;
  Photometry type;
};

IesHeader read_ies_header(IesText& text) {
  IesHeader header{};
  text.number("the number of lamps");
  text.number("the lumens of a lamp");
  header.scale = text.number("the candela multiplier");
  if (header.scale < 0) text.fail("the candela multiplier is negative");
  header.vertical_count = text.whole("the number of vertical angles", 2, kMostIesValues);
  header.horizontal_count =
      text.whole("the number of horizontal angles", 1, kMostIesValues / header.vertical_count);
  header.type = static_cast<Photometry>(text.whole("the photometric type", 1, 3));
  if (header.type != Photometry::kC && header.horizontal_count < 2) {
    text.fail("types A and B need two or more horizontal angles");
  }
  for (const char* unused : {"the type of units", "the width", "the length", "the height"}) {
    text.number(unused);
  }
  // A factor that was not measured is often left 0. Later standards put the second to other uses.
  const double ballast = text.number("the ballast factor");
  const double ballast_lamp = text.number("the ballast-lamp factor");
  if (ballast > 0) header.scale *= ballast;
  if (ballast_lamp > 0 && text.is_before_1995()) header.scale *= ballast_lamp;
  text.number("the input watts");
  return header;
}

}  // namespace

LightProfile read_ies(const std::filesystem::path& file) {
  IesText text(file);
  skip_tilt(text);
  const auto [scale, vertical_count, horizontal_count, type] = read_ies_header(text);
  const bool is_b = type == Photometry::kB, is_c = type == Photometry::kC;
  const double most_vertical = type == Photometry::kA ? 90 : 180;
  const double most_horizontal = is_c ? 360 : is_b ? 90 : 180;
  const std::vector<double> vertical =
      text.angles("a vertical angle", vertical_count, is_c ? 0 : -most_vertical, most_vertical);
  const IesPlanes planes = unfolded_planes(
      text.angles("a horizontal angle", horizontal_count, -most_horizontal, most_horizontal), type,
      text);

  std::vector<double> candelas;
  while (candelas.size() < vertical_count * horizontal_count) {
    // A goniophotometer's noise can be negative.
    candelas.push_back(std::max(text.number("an intensity"), 0.0) * scale);
    if (!(candelas.back() < kMostCandelas)) {
      text.fail(fmt::format("an intensity is over {} candelas", kMostCandelas));
    }
  }
  text.finish();
  return profile_of(type, vertical, planes, candelas);
}

}  // namespace traxlab::backend
