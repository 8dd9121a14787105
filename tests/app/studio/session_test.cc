// What a page is told, and what becomes of the file.
#include "app/studio/session.hpp"

#include <nlohmann/json.hpp>

#include "support/files.hpp"
#include "tests/support/test_files.hpp"

namespace traxlab::studio {
namespace {

namespace fs = std::filesystem;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

constexpr const char* kNoiseGraph = "format: 1\nnodes:\n  a: {type: noise, scale: 1}\n";

class SessionTest : public testing::Test {
 protected:
  void open(const std::string& name, bool is_named = true) {
    const auto hear = [this](const std::string& text) {
      const Json message = Json::parse(text);
      last_[message["type"]] = message;
      for (const Json& node : message.value("nodes", Json::array())) nodes_[node["id"]] = node;
    };
    session_.emplace(SceneFile(folder_ / name, is_named, {}), "format: 1\nnodes:\n",
                     std::vector<fs::path>(),
                     Session::Hooks{hear, [this](const Document&) { ++previews_; }, {}});
    for (const std::string& message : session_->greeting()) hear(message);
  }

  void open_text(const std::string& text) {
    folder_.write("g.yaml", text);
    open("g.yaml");
  }

  Json ask(const std::string& type, const std::string& fields = "{}") {
    Json request = Json::parse(fields);
    request.update({{"type", type}, {"id", 7}});
    return Json::parse(session_->receive(request.dump()));
  }

  void set_scale(double scale) {
    ASSERT_EQ(ask("edit",
                  fmt::format(
                      R"({{"edits": [{{"op": "set", "node": "a", "key": "scale", "value": {}}}]}})",
                      scale))["ok"],
              true);
  }

  /// As another program would, and for long enough to be noticed.
  void change_on_disk(const std::string& name, const std::string& text) {
    write_file(folder_ / name, text);
    session_->look_at_disk();
    session_->look_at_disk();
  }

  Json attribute(const std::string& node, const std::string& key) {
    for (const Json& one : nodes_.at(node)["attributes"]) {
      if (one["key"] == key) return one;
    }
    return {};
  }

  static std::vector<std::string> paths_of(const Json& reply) {
    std::vector<std::string> paths;
    for (const Json& choice : reply["choices"]) {
      paths.push_back(choice.value("from", "") + '.' + choice.value("steps", "") +
                      (choice.contains("previous") ? "@" : ""));
    }
    return paths;
  }

  Json& file() { return last_["model"]["file"]; }
  std::string disk(const std::string& name = "g.yaml") const { return read_file(folder_ / name); }

  test::ScratchFolder folder_;
  std::optional<Session> session_;
  std::map<std::string, Json> last_;
  std::map<std::string, Json> nodes_;
  int previews_ = 0;
};

TEST_F(SessionTest, AttributesHaveTheirAnnotationsValuesAndLinks) {
  folder_.write("m.mdl", R"(mdl 1.8; import ::anno::*;
    export enum finish { matte, gloss };
    export color own(float k = 0.1 [[ anno::hard_range(0.0, 2.0), anno::display_name("Kay"),
        anno::in_group("A", "B") ]], finish f = gloss, color c = color(1.0)) { return c * k; })");
  open_text(R"(format: 1
import: m.mdl
nodes:
  a: {type: own, c: "#ff0000", c.g: $b.scale}
  b: {type: noise, position: [{code: "$|time$"}, $a.k, 0]}
)");
  const Json k = attribute("a", "k");
  EXPECT_EQ(Json::array({k["value"], k["hardRange"], k["label"], k["group"], k["given"]}).dump(),
            R"([0.1,[0.0,2.0],"Kay",["A","B"],"default"])");
  EXPECT_EQ(attribute("a", "f")["type"]["choices"].dump(), R"(["matte","gloss"])");
  EXPECT_EQ(attribute("a", "c")["value"].dump(), "[1.0,0.0,0.0]");
  EXPECT_EQ(attribute("a", "c")["links"].dump(),
            R"([{"from":"b","steps":"","path":"b.scale","attribute":"scale","key":"c.g"}])");
  EXPECT_EQ(attribute("b", "position")["links"][1]["from"], "b/position/0");
  EXPECT_EQ(nodes_["b/position/0"]["codeLinks"][0]["from"], "time");
  EXPECT_EQ(last_["model"]["problems"].dump(), "[]");
}

TEST_F(SessionTest, AGraphWithErrorsShowsAllItsNodesAndTheirTypes) {
  open_text(R"(format: 1
import: [gone.mdl]
nodes:
  twist: {type: twist_field, amount: {type: one_minus}}
  both: {type: combine_sdf, fields: [$twist, $nobody]}
  odd: {type: nosie, scale: 2}
  solid: {type: raymarch_field, field: $both}
  paint: {type: plastic, tnt: {type: noise}}
inputs:
  gain: {float: loud}
)");
  std::vector<std::string> places;
  for (const Json& one : last_["model"]["problems"]) {
    places.push_back(fmt::format("{} {}.{}", one["line"].get<int>(), one.value("node", ""),
                                 one.value("key", "")));
  }
  EXPECT_THAT(places, testing::UnorderedElementsAre("2 .", "4 twist/amount.value", "5 both.fields",
                                                    "6 odd.type", "8 paint.tnt", "10 gain.value"));
  EXPECT_EQ(nodes_["both"]["output"]["name"], "Field");
  EXPECT_EQ(nodes_["odd"]["kind"], "unknown");
  EXPECT_EQ(attribute("odd", "scale")["text"], "2");
  EXPECT_EQ(attribute("solid", "field")["links"][0]["from"], "both");
}

TEST_F(SessionTest, ThePickerOffersOnlyWhatCanConnect) {
  open_text(R"(format: 1
nodes:
  grain: {type: noise}
  tint: {type: ramp, t: $grain, colors: [0, 1]}
  paint: {type: plastic, tint: $tint}
  ball: {type: object, material: $paint}
  eye: {type: camera}
  post: {type: blit, source: $eye}
  again: {type: blit, source: $post}
)");
  EXPECT_THAT(paths_of(ask("choices", R"({"from": "tint", "node": "paint", "key": "roughness"})")),
              ElementsAre("tint.r", "tint.g", "tint.b", "tint.t"));
  EXPECT_THAT(ask("choices", R"({"from": "paint", "node": "grain", "key": "detail"})")["reason"],
              HasSubstr("cycle"));
  EXPECT_THAT(ask("choices", R"({"from": "tint", "node": "paint", "key": "ior"})")["reason"],
              HasSubstr("take a component"));
  EXPECT_THAT(paths_of(ask("sources", R"({"node": "ball", "key": "material"})")),
              Contains("paint."));
  EXPECT_THAT(paths_of(ask("sources", R"({"node": "eye", "key": "target"})")),
              Contains("ball.translate"));
  const Json textures = ask("sources", R"({"node": "post", "key": "source"})");
  EXPECT_THAT(paths_of(textures),
              testing::AllOf(Contains("eye."), Contains("again.@"), Not(Contains("grain."))));
  EXPECT_THAT(textures["types"], testing::AllOf(Contains("camera"), Not(Contains("noise"))));
  const Json slots = ask("targets", R"({"from": "tint"})")["slots"];
  EXPECT_THAT(slots, Contains(Json{{"node", "paint"}, {"key", "roughness"}}));
  EXPECT_THAT(slots, Not(Contains(Json{{"node", "grain"}, {"key", "scale"}})));
  EXPECT_THAT(slots, Not(Contains(Json{{"node", "ball"}, {"key", "material"}})));
}

TEST_F(SessionTest, OnlyWhatChangedIsSentAndAMoveRestartsNoPreview) {
  open_text(std::string(kNoiseGraph) + "  b: {type: noise}\n");
  set_scale(0.1 + 0.2);
  EXPECT_EQ(last_["model"]["nodes"].size(), 1);
  EXPECT_THAT(session_->document().text(), HasSubstr("scale: 0.3}"));
  ask("edit", R"({"edits": [{"op": "move", "node": "b", "at": [1, 2]}]})");
  EXPECT_EQ(previews_, 1);
  EXPECT_THAT(session_->greeting().at(1),
              testing::AllOf(HasSubstr(R"("dirty":true)"), HasSubstr(R"("at":[1.0,2.0])")));
}

TEST_F(SessionTest, AnAliasHasAPlaceOfItsOwn) {
  open_text("format: 1\nnodes:\n  a: &same {type: noise, at: [1, 2]}\n  b: *same\n");
  EXPECT_FALSE(nodes_["b"].contains("at"));
  ask("edit", R"({"edits": [{"op": "move", "node": "b", "at": [3, 4]}]})");
  EXPECT_EQ(nodes_["a"]["at"].dump() + nodes_["b"]["at"].dump(), "[1.0,2.0][3.0,4.0]");
}

TEST_F(SessionTest, ABadMessageIsAnsweredAndChangesNothing) {
  open_text(kNoiseGraph);
  for (const std::string& text :
       {std::string("{"), std::string("[]"), std::string("{}"),
        R"({"a":)" + std::string(99'999, '[') + std::string(99'999, ']') + '}'}) {
    EXPECT_EQ(Json::parse(session_->receive(text))["type"], "notice");
  }
  for (const char* edits :
       {"[1]", "[{}]", R"([{"op": "set"}])", R"([{"op": "move", "node": "a", "at": 1}])",
        R"([{"op": "set", "node": "time", "key": "a", "value": 1}])"}) {
    EXPECT_EQ(ask("edit", fmt::format(R"({{"edits": {}}})", edits))["ok"], false) << edits;
  }
  EXPECT_FALSE(session_->is_dirty());
}

TEST_F(SessionTest, SavingKeepsTheMarkLineEndsPermissionsAndLink) {
  const fs::path real = folder_.write("real/g.yaml",
                                      "\xEF\xBB\xBF"
                                      "format: 1\r\nnodes:\r\n  a: {type: noise} # caf\xE9");
  fs::permissions(real, fs::perms(0640));
  fs::create_symlink(real, folder_ / "g.yaml");
  open("g.yaml");
  set_scale(2);
  EXPECT_EQ(ask("save")["ok"], true);
  EXPECT_EQ(read_file(real),
            "\xEF\xBB\xBF"
            "format: 1\r\nnodes:\r\n  a: {type: noise, scale: 2} # caf\xE9");
  EXPECT_EQ(fs::status(real).permissions(), fs::perms(0640));
  EXPECT_TRUE(fs::is_symlink(folder_ / "g.yaml"));
  EXPECT_EQ(file()["dirty"], false);
}

TEST_F(SessionTest, AFileThatChangesOnDiskIsReloadedAndThatCanBeUndone) {
  open_text(kNoiseGraph);
  change_on_disk("g.yaml", "format: 1\nnodes:\n  b: {type: noise}\n");
  EXPECT_EQ(last_["model"]["removed"].dump(), R"(["a"])");
  EXPECT_THAT(last_["notice"]["text"], HasSubstr("reloaded"));
  ask("undo");
  EXPECT_EQ(session_->document().text(), kNoiseGraph);
}

TEST_F(SessionTest, WithUnsavedEditsTooNeitherTextIsOverwrittenUnasked) {
  open_text(kNoiseGraph);
  set_scale(2);
  const std::string theirs = std::string(kNoiseGraph) + "# theirs\n";
  write_file(folder_ / "g.yaml", theirs);
  EXPECT_THAT(ask("save")["error"], HasSubstr("changed on the disk"));
  EXPECT_EQ(disk(), theirs);
  ask("resolve", R"({"keep": "ours"})");
  EXPECT_EQ(ask("save")["ok"], true);
  EXPECT_THAT(disk(), HasSubstr("scale: 2"));

  set_scale(3);
  change_on_disk("g.yaml", theirs);
  EXPECT_EQ(file()["conflict"], true);
  EXPECT_THAT(session_->document().text(), HasSubstr("scale: 3"));
  ask("resolve", R"({"keep": "disk"})");
  EXPECT_EQ(session_->document().text(), theirs);
  EXPECT_EQ(file()["conflict"], false);
}

TEST_F(SessionTest, AFileThatIsDeletedIsUnsavedWork) {
  open_text(kNoiseGraph);
  fs::remove(folder_ / "g.yaml");
  change_on_disk("other.txt", "");
  EXPECT_EQ(file()["dirty"], true);
  ask("save");
  EXPECT_EQ(disk(), kNoiseGraph);
}

TEST_F(SessionTest, AnImportIsPickedUpWhenItAppearsAndWhenItChanges) {
  open_text("format: 1\nimport: m.mdl\nnodes:\n  a: {type: own}\n");
  change_on_disk("m.mdl", "mdl 1.8; export float own(float k = 1.0) { return k; }");
  EXPECT_EQ(attribute("a", "k")["value"], 1.0);
  change_on_disk("m.mdl", "mdl 1.8; export float own(");
  EXPECT_EQ(last_["model"]["problems"][0]["file"], "m.mdl");
  change_on_disk("m.mdl", "mdl 1.8; export float own(float k = 2.0) { return k; }");
  EXPECT_EQ(attribute("a", "k")["value"], 2.0);
  EXPECT_EQ(previews_, 3);
}

TEST_F(SessionTest, SaveAsAsksBeforeOverwritingAndStaysInTheFolder) {
  const test::ScratchFolder outside;
  folder_.write("scene/taken.yaml", "theirs");
  fs::create_directory_symlink(outside.path(), folder_ / "scene/door");
  fs::create_symlink(outside.write("x.yaml", "theirs"), folder_ / "scene/link.yaml");
  fs::create_symlink(outside / "new.yaml", folder_ / "scene/dangling.yaml");
  open("scene/untitled.yaml", false);
  EXPECT_THAT(ask("save")["error"], HasSubstr("a name"));
  EXPECT_EQ(ask("save", R"({"name": "taken"})")["exists"], true);
  for (const char* name : {"../up.yaml", "door/a.yaml", "none/../door/a.yaml", "link.yaml",
                           "dangling.yaml", "run.sh", "../scene2/a.yaml", ""}) {
    EXPECT_EQ(ask("save", Json{{"name", name}, {"overwrite", true}}.dump())["ok"], false) << name;
  }
  EXPECT_EQ(ask("save", Json{{"name", (outside / "a.yaml").string()}}.dump())["ok"], false);
  EXPECT_EQ(std::distance(fs::directory_iterator(outside.path()), {}), 1);
  EXPECT_EQ(read_file(outside / "x.yaml"), "theirs");
  EXPECT_EQ(ask("files", R"({"endings": [".YAML"]})")["files"].dump(), R"(["taken.yaml"])");
  EXPECT_EQ(ask("save", R"({"name": "my scene"})")["ok"], true);
  EXPECT_EQ(disk("scene/my scene.yaml"), "format: 1\nnodes:\n");
  EXPECT_EQ(file()["name"], "my scene.yaml");
}

}  // namespace
}  // namespace traxlab::studio
