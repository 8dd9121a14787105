#include "app/studio/document/document.hpp"

#include <algorithm>

namespace traxlab::studio {
namespace {

constexpr std::size_t kMostUndoSteps = 1000;
constexpr std::size_t kMostUndoBytes = 256 << 20;

/// Names the slots, if the edits only overwrite them. The next such request of a drag can then be
/// applied to the text from before this one, which is parsed already.
std::string overwritten_slots(std::span<const Yaml> edits) {
  std::string slots;
  for (const Yaml& edit : edits) {
    const std::string& op = text_field(edit, "op");
    const std::string key = optional_field(edit, "key");
    const bool overwrites =
        op == "set" || op == "move" || op == "keys" || op == "preset" || op == "code";
    if (!overwrites || key.ends_with('+') || edit.find("text") != nullptr) return "";
    slots += fmt::format("{} {} {}\n", op, optional_field(edit, "node"), key);
  }
  return slots;
}

/// A browser's text box has only line feeds.
std::string with_line_endings_of(const std::string& old, const std::string& typed) {
  const std::size_t first = old.find_first_of("\r\n");
  if (first == std::string::npos || old[first] == '\n' || typed.find('\r') != std::string::npos) {
    return typed;
  }
  const std::string_view ending = old[first + 1] == '\n' ? "\r\n" : "\r";
  std::string text;
  for (const char& c : typed) text += c == '\n' ? ending : std::string_view(&c, 1);
  return text;
}

}  // namespace

Document::Document(std::filesystem::path file, std::string text,
                   std::vector<std::filesystem::path> search_paths)
    : file_(std::move(file)),
      text_(std::move(text)),
      search_paths_(std::move(search_paths)),
      loader_(std::make_unique<mdl::Loader>(search_paths_)) {}

const Analysis& Document::analysis() {
  if (!analysis_) analysis_ = std::make_shared<const Analysis>(file_, text_, *loader_);
  return *analysis_;
}

const std::shared_ptr<const Analysis>& Document::readable_analysis() {
  if (analysis().document() != nullptr) return analysis_;
  throw InputError("the text must be put right first: " +
                   analysis_->problems().front().diagnostic.message);
}

std::vector<std::string> Document::edit(std::span<const Yaml> edits, const std::string& gesture) {
  if (edits.empty()) return {};
  if (edits.size() == 1 && text_field(edits[0], "op") == "text") {
    record(with_line_endings_of(text_, text_field(edits[0], "text")), "edit the text", gesture);
    gesture_.slots.clear();
    return {};
  }
  const std::string slots = gesture.empty() ? "" : overwritten_slots(edits);
  const bool is_dragged = !slots.empty() && gesture == gesture_.name && slots == gesture_.slots;
  const std::shared_ptr<const Analysis> base = is_dragged ? gesture_.base : readable_analysis();
  Positions positions = positions_;
  Editing work(base, *loader_, positions);
  apply_edits(work, edits);
  if (!is_dragged) check_edits(work, *base);
  record(work.yaml.text(), label_of(edits), gesture);
  if (!is_dragged) analysis_ = work.analysis();
  positions_ = std::move(positions);
  gesture_.slots = slots;
  gesture_.base = slots.empty() ? nullptr : base;
  return work.named;
}

std::string Document::objection(std::span<const Yaml> edits) {
  try {
    Positions positions;
    Editing work(readable_analysis(), *loader_, positions);
    apply_edits(work, edits);
    check_edits(work, *analysis_);
    return "";
  } catch (const InputError& error) {
    return error.what();
  }
}

void Document::replace_text(std::string text, const std::string& label) {
  record(std::move(text), label, "");
}

void Document::set_text(std::string text) {
  if (text == text_) return;
  text_ = std::move(text);
  analysis_ = nullptr;
  ++revision_;
}

void Document::record(std::string text, const std::string& label, const std::string& gesture) {
  if (gesture.empty() || gesture != gesture_.name) gesture_ = {gesture};
  if (text == text_) return;
  std::string before = text_;
  Change back{label};
  if (gesture_.has_step) {
    before.replace(done_.back().begin, done_.back().size, done_.back().text);
    back.label = done_.back().label;
    done_.pop_back();
  }
  back.begin = std::ranges::mismatch(before, text).in1 - before.begin();
  const std::string_view old_rest = std::string_view(before).substr(back.begin);
  const std::string_view new_rest = std::string_view(text).substr(back.begin);
  const std::size_t common_end =
      std::mismatch(old_rest.rbegin(), old_rest.rend(), new_rest.rbegin(), new_rest.rend()).first -
      old_rest.rbegin();
  back.size = new_rest.size() - common_end;
  back.text = old_rest.substr(0, old_rest.size() - common_end);
  gesture_.has_step = before != text;
  if (gesture_.has_step) done_.push_back(std::move(back));
  undone_.clear();
  std::size_t bytes = 0;
  for (const Change& change : done_) bytes += change.text.size();
  for (; done_.size() > kMostUndoSteps || bytes > kMostUndoBytes; done_.pop_front()) {
    bytes -= done_.front().text.size();
  }
  set_text(std::move(text));
}

void Document::travel(std::deque<Change>& from, std::deque<Change>& to, std::string_view verb) {
  if (from.empty()) throw InputError(fmt::format("there is nothing to {}", verb));
  const Change change = std::move(from.back());
  from.pop_back();
  to.push_back(
      {change.label, change.begin, change.text.size(), text_.substr(change.begin, change.size)});
  gesture_ = {};
  set_text(std::string(text_).replace(change.begin, change.size, change.text));
}

void Document::reopen_as(std::filesystem::path file) {
  auto loader = std::make_unique<mdl::Loader>(search_paths_);
  file_ = std::move(file);
  analysis_ = gesture_.base = nullptr;
  gesture_.slots.clear();
  loader_ = std::move(loader);
  ++revision_;
}

}  // namespace traxlab::studio
