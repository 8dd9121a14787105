// The text that is being edited, and its history.
#pragma once

#include <deque>

#include "app/studio/document/editing.hpp"

namespace traxlab::studio {

class Document {
 public:
  /// The text has no byte-order mark. The file need not exist: it says where imports are.
  Document(std::filesystem::path file, std::string text,
           std::vector<std::filesystem::path> search_paths = {});

  const std::filesystem::path& file() const { return file_; }
  const std::string& text() const { return text_; }
  /// Rises with every change of the text, or of what it means.
  std::uint64_t revision() const { return revision_; }
  const Positions& positions() const { return positions_; }

  /// Of the present text. The steps of a drag leave it to be made when it is asked for.
  const Analysis& analysis();
  bool has_analysis() const { return analysis_ != nullptr; }

  /// Makes all of page/src/protocol.ts's edits, or throws InputError and makes none. Gives the
  /// nodes that were added or renamed.
  std::vector<std::string> edit(std::span<const Yaml> edits, const std::string& gesture = "");
  /// Why `edit` would refuse; empty if it would not.
  std::string objection(std::span<const Yaml> edits);
  /// As one step that can be undone.
  void replace_text(std::string text, const std::string& label);

  /// These throw InputError if there is nothing to undo or redo.
  void undo() { travel(done_, undone_, "undo"); }
  void redo() { travel(undone_, done_, "redo"); }
  std::string undo_label() const { return done_.empty() ? "" : done_.back().label; }
  std::string redo_label() const { return undone_.empty() ? "" : undone_.back().label; }

  /// Reads the imports again, now for a file of that name.
  void reopen_as(std::filesystem::path file);

 private:
  /// What takes the text to another: `size` bytes at `begin` become `text`.
  struct Change {
    std::string label;
    std::size_t begin = 0;
    std::size_t size = 0;
    std::string text = {};
  };

  struct Gesture {
    std::string name;
    bool has_step = false;  ///< the last of `done_`
    /// What its last request set, and the text that it was applied to.
    std::string slots = {};
    std::shared_ptr<const Analysis> base = nullptr;
  };

  const std::shared_ptr<const Analysis>& readable_analysis();
  void set_text(std::string text);
  void record(std::string text, const std::string& label, const std::string& gesture);
  void travel(std::deque<Change>& from, std::deque<Change>& to, std::string_view verb);

  std::filesystem::path file_;
  std::string text_;
  std::vector<std::filesystem::path> search_paths_;
  std::unique_ptr<mdl::Loader> loader_;
  std::shared_ptr<const Analysis> analysis_;
  std::uint64_t revision_ = 1;
  Positions positions_;
  std::deque<Change> done_;
  std::deque<Change> undone_;
  Gesture gesture_;
};

}  // namespace traxlab::studio
