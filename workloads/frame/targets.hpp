// The targets of a sequence in global memory. Each is an image of the built-in texture runtime,
// whose size and format are data, so any kernel reads any target and nothing is compiled for
// either.
#pragma once

#include <map>
#include <span>

#include "workloads/frame/plan.hpp"
#include "workloads/scene/picture.hpp"
#include "workloads/scene/scene_layout.hpp"

namespace traxlab::frame {

using Memory = std::span<std::uint32_t>;

class Targets {
 public:
  // Before they are placed, for every pass of every frame.
  /// Returns how many more words they need for it.
  std::uint64_t expect(const Target& target);
  void expect_previous(const std::string& name) { targets_[name].is_remembered = true; }

  /// The first takes what follows the texture pack at `resources`; the second, the texels.
  void place_descriptions(std::uint32_t resources, scene::AddressCounter& addresses);
  void place_texels(scene::AddressCounter& addresses);

  /// Empties all of them.
  void start(Memory memory);
  /// What each holds becomes its previous picture.
  void begin_frame();
  /// For the pass that is about to fill it.
  pass_format::Target open(const Target& target);
  /// As a texture; 0, the invalid one, if it holds nothing.
  std::uint32_t number(const std::string& name, bool previous) const;
  /// Where its texels are; likewise.
  std::uint32_t texels(const std::string& name, bool previous) const;
  /// In linear light, with a cube's faces one above another. Black if it holds nothing.
  scene::Picture picture(const Target& target) const;

 private:
  struct Storage {
    std::uint64_t words = 0;
    std::uint32_t address = 0;
  };
  struct Filled {
    Target target;
    std::uint32_t texels = 0;
  };
  struct Entry {
    bool is_remembered = false;  ///< then its storage has room for two, which take turns
    std::uint32_t descriptions = 0;
    std::optional<Filled> now, before;
  };

  void describe(std::uint32_t address, const Filled& filled);

  std::map<std::string, Entry> targets_;
  std::map<std::string, Storage> storages_;
  std::uint32_t resources_ = 0;
  std::uint32_t decodings_ = 0;
  Memory memory_;
};

/// Takes them from the start of a cache line.
std::uint32_t take_aligned(scene::AddressCounter& addresses, std::uint64_t words);

}  // namespace traxlab::frame
