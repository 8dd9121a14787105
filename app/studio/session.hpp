// One graph, and its conversation with any number of pages. It knows nothing of sockets or timers.
// page/src/protocol.ts has the messages.
#pragma once

#include <functional>

#include "app/studio/document/document.hpp"
#include "app/studio/model.hpp"
#include "app/studio/scene_file.hpp"

namespace traxlab::studio {

class Session {
 public:
  struct Hooks {
    /// A message for every page.
    std::function<void(std::string)> broadcast;
    /// What the graph renders may have changed.
    std::function<void(const Document&)> changed;
    /// A page's message whose type starts with "preview.". It may throw InputError.
    std::function<void(std::string_view)> preview;
  };

  /// `first_text` stands in for a file that is missing or blank.
  Session(SceneFile file, std::string first_text,
          const std::vector<std::filesystem::path>& search_paths, Hooks hooks);

  const Document& document() const { return document_; }
  const SceneFile& file() const { return file_; }
  bool is_dirty() const { return document_.text() != clean_text_; }

  /// All that a page needs to be told when it connects.
  std::vector<std::string> greeting();
  /// Gives what that page alone is to be sent, after all that was broadcast; it may be nothing.
  std::string receive(std::string_view json);

  /// Whether the pages have yet to hear of a drag's last steps.
  bool is_behind() const { return is_behind_; }
  /// Broadcasts what has changed.
  void catch_up();
  /// Call it a few times a second.
  void look_at_disk();

 private:
  Json answer(const Yaml& request);
  Json edit(const Yaml& request);
  Json save(const Yaml& request);
  Json query(const std::string& type, const Yaml& request);
  void resolve(const std::string& keep);
  void check_file();
  void take_disk_text();
  void note_disk_text();
  void reopen();
  void notice(const std::string& text) const;
  std::string model(bool reset, const std::vector<const std::string*>& nodes,
                    const std::vector<std::string>& removed);

  SceneFile file_;
  std::string first_text_;
  Document document_;
  Hooks hooks_;
  /// What no one would miss: the file's text, or the first. Nothing once the file has gone.
  std::optional<std::string> clean_text_;
  bool has_conflict_ = false;
  bool is_behind_ = true;
  FileWatch own_watch_;
  FileWatch import_watch_;
  // As the pages have them.
  std::string library_;
  std::map<std::string, std::string> nodes_;
};

}  // namespace traxlab::studio
