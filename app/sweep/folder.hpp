// A sweep's folder. docs/sweeps.md lists what it holds. Any number of processes, on any number of
// computers, may use one at once.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "app/sweep/point_result.hpp"
#include "app/workload/simulate.hpp"

namespace traxlab::app {

class SweepFolder {
 public:
  static constexpr const char* kTable = "results.csv";
  static constexpr const char* kPage = "index.html";
  static constexpr const char* kSearch = "search.json";
  static constexpr const char* kBestMachine = "best.yaml";

  /// Throws InputError if it has another format, or is no sweep's and has files that one would
  /// overwrite. With `pictures`, a point is stored with its picture.
  explicit SweepFolder(std::filesystem::path path, bool pictures = false);

  /// Whether a study writes a file of that name in its folder.
  static bool is_own_name(const std::filesystem::path& name);

  /// Before the first thing is stored. Throws InputError if nothing can be.
  void create() const;

  const std::filesystem::path& path() const { return path_; }
  // From the folder.
  static std::string record_name(const std::string& key) { return "points/" + key + ".json"; }
  static std::string picture_name(const std::string& key) { return "points/" + key + ".png"; }
  bool has_pictures() const { return pictures_; }

  /// Whether `find` is worth calling.
  bool has(const std::string& key) const;
  /// Nothing if it was never stored, or is damaged.
  std::optional<PointResult> find(const std::string& key) const;
  Record record(const std::string& key) const;

  void store(const std::string& key, const Outcome& outcome) const;
  /// For a job that the machine cannot start.
  void store_refusal(const std::string& key, const std::string& reason) const;

 private:
  std::filesystem::path refusal_path(const std::string& key) const;

  std::filesystem::path path_;
  bool pictures_;
};

}  // namespace traxlab::app
