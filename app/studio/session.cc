#include "app/studio/session.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "compiler/mdl/search_paths.hpp"
#include "support/text.hpp"

namespace traxlab::studio {
namespace {

namespace fs = std::filesystem;

std::string text_to_edit(const SceneFile& file, const std::string& first_text) {
  return file.text() && !trim(*file.text()).empty() ? *file.text() : first_text;
}

Json refusal(const std::string& reason) { return {{"ok", false}, {"error", reason}}; }

bool only_moves(std::span<const Yaml> edits) {
  return std::ranges::all_of(edits,
                             [](const Yaml& edit) { return text_field(edit, "op") == "move"; });
}

}  // namespace

Session::Session(SceneFile file, std::string first_text, const std::vector<fs::path>& search_paths,
                 Hooks hooks)
    : file_(std::move(file)),
      first_text_(std::move(first_text)),
      document_(mdl::shown_path(file_.path()), text_to_edit(file_, first_text_), search_paths),
      hooks_(std::move(hooks)),
      clean_text_(document_.text()) {
  own_watch_.watch({file_.path()});
}

std::vector<std::string> Session::greeting() {
  if (is_behind_) catch_up();
  std::vector<const std::string*> nodes;
  for (const NodeView& node : document_.analysis().nodes())
    nodes.push_back(&nodes_.at(node.address.id()));
  return {library_, model(true, nodes, {})};
}

std::string Session::model(bool reset, const std::vector<const std::string*>& nodes,
                           const std::vector<std::string>& removed) {
  const Analysis& analysis = document_.analysis();
  const Json file = {{"name", file_.path().lexically_relative(file_.folder()).string()},
                     {"folder", file_.folder().string()},
                     {"named", file_.is_named()},
                     {"dirty", is_dirty()},
                     {"conflict", has_conflict_},
                     {"undo", document_.undo_label()},
                     {"redo", document_.redo_label()}};
  std::string text = json_text({{"type", "model"},
                                {"reset", reset},
                                {"revision", document_.revision()},
                                {"removed", removed},
                                {"scopes", scopes_json(analysis)},
                                {"problems", problems_json(analysis)},
                                {"readable", analysis.document() != nullptr},
                                {"file", file}});
  text.pop_back();
  text += R"(,"nodes":[)";
  for (const std::string* const& node : nodes) text += (&node == nodes.data() ? "" : ",") + *node;
  return text + "]}";
}

void Session::catch_up() {
  const Analysis& analysis = document_.analysis();
  import_watch_.watch(analysis.files());
  if (analysis.document() != nullptr || library_.empty()) {
    if (std::string library = json_text(library_json(analysis)); library != library_) {
      hooks_.broadcast(library_ = std::move(library));
    }
  }
  std::map<std::string, std::string> old = std::exchange(nodes_, {});
  std::vector<const std::string*> changed;
  for (const NodeView& node : analysis.nodes()) {
    const std::string id = node.address.id();
    const std::string& text = nodes_[id] =
        json_text(node_json(analysis, node, document_.positions()));
    if (old[id] != text) changed.push_back(&text);
    old.erase(id);
  }
  std::vector<std::string> removed;
  removed.reserve(old.size());
  for (const auto& entry : old) removed.push_back(entry.first);
  is_behind_ = false;
  hooks_.broadcast(model(false, changed, removed));
}

std::string Session::receive(std::string_view json) {
  std::optional<std::int64_t> id;
  Json reply;
  try {
    const Yaml request = parse_message(json);
    id = parse_number<std::int64_t>(optional_field(request, "id"));
    if (text_field(request, "type").starts_with("preview.")) {
      hooks_.preview(json);
      return "";
    }
    reply = answer(request);
  } catch (const std::exception& error) {
    // Whatever went wrong, the unsaved work must outlive it.
    if (!id) return json_text({{"type", "notice"}, {"text", error.what()}});
    reply = refusal(error.what());
  }
  Json message = {{"type", "reply"}, {"id", id.value_or(0)}, {"ok", true}};
  if (reply.is_object()) message.update(reply);
  return json_text(message);
}

Json Session::answer(const Yaml& request) {
  const std::string& type = text_field(request, "type");
  if (type == "edit") return edit(request);
  if (type == "save") return save(request);
  if (type == "resolve") {
    resolve(text_field(request, "keep"));
  } else if (type == "undo" || type == "redo") {
    type == "undo" ? document_.undo() : document_.redo();
    hooks_.changed(document_);
  } else {
    return query(type, request);
  }
  catch_up();
  return {};
}

Json Session::edit(const Yaml& request) {
  const std::vector<Yaml>& edits = field(request, "edits").items;
  const std::string gesture = optional_field(request, "gesture");
  const std::uint64_t revision = document_.revision();
  const std::vector<std::string> named = document_.edit(edits, gesture);
  if (document_.revision() != revision && !only_moves(edits)) hooks_.changed(document_);
  is_behind_ = true;
  if (gesture.empty() || document_.has_analysis()) catch_up();
  return {{"nodes", named}};
}

Json Session::query(const std::string& type, const Yaml& request) {
  if (type == "text") return {{"text", document_.text()}};
  if (type == "files") {
    std::vector<std::string> endings;
    for (const Yaml& ending : field(request, "endings").items) endings.push_back(ending.text);
    return {{"files", file_.neighbours(endings)}};
  }
  const Analysis& analysis = document_.analysis();
  const auto slot = [&] {
    return SlotName{text_field(request, "node"), text_field(request, "key")};
  };
  if (type == "sources") {
    Json found = choices_json(sources(analysis, slot()));
    return {{"choices", std::move(found)}, {"types", types_that_feed(analysis, slot())}};
  }
  if (type == "targets") {
    Json slots = Json::array();
    for (const SlotName& one : targets(analysis, text_field(request, "from"))) {
      slots.push_back({{"node", one.node}, {"key", one.key}});
    }
    return {{"slots", std::move(slots)},
            {"types", types_that_read(analysis, text_field(request, "from"))}};
  }
  if (type != "choices") throw InputError(fmt::format("unknown request '{:.40}'", type));
  std::vector<Choice> found = choices(analysis, text_field(request, "from"), slot());
  std::string reason;
  if (std::ranges::count(found, "", &Choice::steps) == 0) {
    Yaml connection = request;
    put(connection, "op", yaml_scalar("connect"));
    reason = document_.objection({&connection, 1});
    if (reason.empty() && found.empty()) reason = "nothing that this node gives fits there";
  }
  return {{"choices", choices_json(found)}, {"reason", reason}};
}

Json Session::save(const Yaml& request) {
  const std::string name = optional_field(request, "name");
  if (name.empty() && !file_.is_named()) throw InputError("give the file a name");
  const fs::path path = name.empty() ? file_.path() : file_.path_for(name);
  const bool is_same_file = file_.is_named() && path == file_.path();
  const bool may_overwrite = optional_field(request, "overwrite") == "true";
  if (is_same_file && !may_overwrite && fs::exists(path) && file_.differs_on_disk()) {
    has_conflict_ = true;
    catch_up();
    throw InputError(path.filename(), "this has changed on the disk; choose which text to keep");
  }
  if (!is_same_file && !may_overwrite && fs::exists(path)) {
    Json reply = refusal(path.filename().string() + " exists already");
    reply["exists"] = true;
    return reply;
  }
  const std::set<fs::path> used = document_.analysis().files();
  if (used.contains(path)) throw InputError(path.filename(), "this graph imports that file");
  if (path.parent_path() != file_.path().parent_path() && !used.empty()) {
    throw InputError(fmt::format("this graph finds {} from its own folder, so save it there",
                                 used.begin()->filename().string()));
  }
  file_.save(path, document_.text());
  clean_text_ = document_.text();
  has_conflict_ = false;
  own_watch_.watch({path});
  if (!is_same_file) reopen();
  catch_up();
  return {};
}

void Session::resolve(const std::string& keep) {
  if (keep != "disk" && keep != "ours") throw InputError("keep 'disk' or 'ours'");
  if (!has_conflict_) return;
  keep == "disk" ? take_disk_text() : note_disk_text();
}

void Session::note_disk_text() {
  file_.reload();
  clean_text_ = file_.text() ? std::optional(text_to_edit(file_, first_text_)) : std::nullopt;
  has_conflict_ = false;
}

void Session::take_disk_text() {
  note_disk_text();
  if (!clean_text_) return;
  document_.replace_text(*clean_text_, "reload the file");
  hooks_.changed(document_);
}

void Session::reopen() {
  document_.reopen_as(mdl::shown_path(file_.path()));
  hooks_.changed(document_);
}

void Session::check_file() {
  const std::string name = file_.path().filename();
  SceneFile now = file_;
  now.reload();
  if (!file_.differs_on_disk()) {
    if (!std::exchange(has_conflict_, false)) return;
  } else if (!now.text() || now.text() == document_.text()) {
    note_disk_text();
    if (!now.text()) notice(name + " is no longer on the disk. Saving writes it again.");
  } else if (is_dirty()) {
    has_conflict_ = true;
  } else {
    take_disk_text();
    notice(name + " changed on the disk, and was reloaded.");
  }
  catch_up();
}

void Session::look_at_disk() {
  try {
    if (own_watch_.has_changed()) check_file();
    if (!import_watch_.has_changed()) return;
    reopen();
    catch_up();
  } catch (const std::exception& error) {
    notice(error.what());
  }
}

void Session::notice(const std::string& text) const {
  hooks_.broadcast(json_text({{"type", "notice"}, {"text", text}}));
}

}  // namespace traxlab::studio
