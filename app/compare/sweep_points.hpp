// A sweep's points, which are stored under hashes, by the values that people know them by.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace traxlab::app {

/// The records of the finished points in a folder's results.csv, in its order. None if it is no
/// sweep's folder.
std::vector<std::filesystem::path> sweep_records_in(const std::filesystem::path& folder);

class RecordNames {
 public:
  /// A point's folder and values, such as "l1/4KiB,8"; any other file's path without its ending.
  std::string of(const std::filesystem::path& record);

 private:
  /// By folder, and then by the record's path in it.
  std::map<std::filesystem::path, std::map<std::string, std::string>> values_;
};

}  // namespace traxlab::app
