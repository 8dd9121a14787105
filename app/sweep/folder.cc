#include "app/sweep/folder.hpp"

#include <algorithm>

#include "app/record/record_json.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace traxlab::app {
namespace {

namespace fs = std::filesystem;

constexpr const char* kFormatFile = "sweep-format";
constexpr std::string_view kFolderFormat = "1";

constexpr const char* kResultFiles[] = {SweepFolder::kTable, SweepFolder::kPage,
                                        SweepFolder::kSearch, SweepFolder::kBestMachine};

bool is_there(const fs::path& path) {
  std::error_code ignored;
  return fs::exists(path, ignored);
}

void make_folder(const fs::path& path) {
  std::error_code error;
  fs::create_directories(path, error);
  if (error) throw InputError(path, "cannot make this folder: " + error.message());
}

}  // namespace

SweepFolder::SweepFolder(fs::path path, bool pictures)
    : path_(std::move(path)), pictures_(pictures) {
  if (is_there(path_ / kFormatFile)) {
    if (trim(read_text_file(path_ / kFormatFile)) == kFolderFormat) return;
    throw InputError(path_ / kFormatFile,
                     fmt::format("this release reads sweep folders of format {}", kFolderFormat));
  }
  for (const char* name : kResultFiles) {
    if (is_there(path_ / name)) {
      throw InputError(path_ / name,
                       "no sweep wrote this, so none will replace it; "
                       "choose another folder with --out");
    }
  }
}

bool SweepFolder::is_own_name(const fs::path& name) {
  return name == kFormatFile || std::ranges::count(kResultFiles, name.native()) > 0;
}

void SweepFolder::create() const {
  make_folder(path_);
  if (!is_there(path_ / kFormatFile)) {
    write_file(path_ / kFormatFile, fmt::format("{}\n", kFolderFormat));
  }
  make_folder(path_ / "points");
  check_writable(path_ / kTable);
  check_writable(path_ / kPage);
}

fs::path SweepFolder::refusal_path(const std::string& key) const {
  return path_ / "points" / (key + ".txt");
}

bool SweepFolder::has(const std::string& key) const {
  if (!is_there(path_ / record_name(key))) return is_there(refusal_path(key));
  return !pictures_ || is_there(path_ / picture_name(key));
}

std::optional<PointResult> SweepFolder::find(const std::string& key) const {
  if (!has(key)) return std::nullopt;
  try {
    if (!is_there(refusal_path(key))) return result_of(record(key), key);
    std::string reason = read_text_file(refusal_path(key));
    if (!reason.empty()) return PointResult{PointStatus::kInvalid, std::move(reason)};
  } catch (const InputError&) {
    // A power cut can leave a file empty. The point is simply run again.
  }
  return std::nullopt;
}

Record SweepFolder::record(const std::string& key) const {
  return read_record(path_ / record_name(key));
}

void SweepFolder::store(const std::string& key, const Outcome& outcome) const {
  if (pictures_) scene::write_image(path_ / picture_name(key), outcome.picture);
  write_file(path_ / record_name(key), record_text(outcome.record));
}

void SweepFolder::store_refusal(const std::string& key, const std::string& reason) const {
  write_file(refusal_path(key), reason);
}

}  // namespace traxlab::app
