// Every target of every frame of a graph in this folder, from one run on the host. Tests share a
// few graphs, since each that differs costs a run of clang.
#pragma once

#include <gmock/gmock.h>

#include <functional>
#include <map>

#include "workloads/frame/renderer.hpp"

namespace traxlab::frame {

class Rendered {
 public:
  explicit Rendered(const std::string& file, const std::vector<std::string>& settings = {},
                    const Options& options = {});

  /// What the pass left; it must have run in that frame.
  const scene::Picture& of(const std::string& pass, std::uint32_t frame = 0) const {
    return targets_.at({pass, frame});
  }
  bool ran(const std::string& pass, std::uint32_t frame) const {
    return targets_.contains({pass, frame});
  }

 private:
  std::map<std::pair<std::string, std::uint32_t>, scene::Picture> targets_;
};

/// Beyond the edge lies the edge again.
Vec3 pixel(const scene::Picture& picture, int x, int y);

using Expected = std::function<Vec3(int x, int y)>;
/// The largest in any channel of any pixel; infinite for a NaN.
float largest_error(const scene::Picture& picture, const Expected& expected);
float largest_error(const scene::Picture& picture, const scene::Picture& expected);

inline Vec3 grey(double level) { return Vec3{1, 1, 1} * static_cast<float>(level); }
/// Of pixel `index` among `count`, from -1 to 1.
inline float centre_of(int index, std::uint32_t count) {
  return (2 * static_cast<float>(index) + 1) / static_cast<float>(count) - 1;
}

}  // namespace traxlab::frame
