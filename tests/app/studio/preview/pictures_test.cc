// What the workers give is what the command line gives.
#include <fmt/core.h>

#include <set>

#include "support/files.hpp"
#include "tests/app/studio/preview/viewer.hpp"
#include "workloads/scene/picture.hpp"

namespace traxlab::test {
namespace {

using nlohmann::json;
using testing::EndsWith;
using testing::HasSubstr;

/// `lamp` is more attributes for the light, and `ball` for the object.
std::string lit_scene(const std::string& lamp = "", const std::string& ball = "") {
  return fmt::format(R"(
  grain: {{type: checker}}
  ball:
    type: object{}
    shader: {{type: lambert_shader, tint: $grain}}
  lamp:
    type: directional_light{}
  eye: {{type: camera, samples: 4}}
  post: {{type: post_stack, source: $eye, effects: [{{type: vignette}}]}}
  screen: {{type: screen, source: $post, size: [96, 64]}}
)",
                     ball, lamp);
}

constexpr const char* kMaterial = R"(
  shade: {code: "0.2 + 0.3 * $|time$"}
  paint: {type: diffuse, tint: $shade}
)";

std::size_t shades_in(const Viewer::Message& picture) {
  return std::set(picture.rgb.begin(), picture.rgb.end()).size();
}

void expect_as_saved(const Viewer& viewer, const Viewer::Message& picture) {
  EXPECT_GT(shades_in(picture), 1);
  EXPECT_TRUE(picture.rgb == viewer.saved_picture(picture)) << picture.fields;
}

TEST(Preview, RefinesAnUnsavedSceneToTheCommandsPicture) {
  Viewer viewer;
  viewer.edit(lit_scene());
  const json first = viewer.await({{"type", "preview.picture"}}).fields;
  EXPECT_EQ(first["width"], 48);
  EXPECT_EQ(first["samples"], 1);
  const Viewer::Message last = viewer.final_picture();
  EXPECT_EQ(last.fields["width"], 96);
  EXPECT_THAT(last.fields["command"].get<std::string>(), EndsWith("scene.yaml' --native"));
  expect_as_saved(viewer, last);
}

TEST(Preview, GivingAnAttributeCompilesNothingBeforeItShows) {
  Viewer viewer;
  viewer.edit(lit_scene());
  const Viewer::Message before = viewer.final_picture();
  viewer.messages.clear();
  viewer.view(json::object());
  viewer.edit(lit_scene("\n    intensity: 1"));
  viewer.await({{"type", "preview.picture"}});
  for (const Viewer::Message& message : viewer.messages) {
    EXPECT_NE(message.fields.value("state", ""), "compiling");
  }
  const Viewer::Message after = viewer.final_picture();
  EXPECT_FALSE(after.rgb == before.rgb);
  expect_as_saved(viewer, after);
}

TEST(Preview, ShowsAValueAndAnEffect) {
  Viewer viewer;
  viewer.edit(lit_scene());
  viewer.view({{"show", "ball/shader.tint"}});
  const Viewer::Message value = viewer.final_picture();
  EXPECT_EQ(value.fields["subject"], "value");
  expect_as_saved(viewer, value);

  viewer.view({{"show", "post/effects/0"}});
  const json effect =
      viewer.await({{"type", "preview.picture"}, {"show", "post/effects/0"}}).fields;
  EXPECT_THAT(effect["command"].get<std::string>(), HasSubstr("--show 'post[1]'"));
}

TEST(Preview, ShowsAnObjectALightAndWhatIsGone) {
  Viewer viewer;
  viewer.edit(lit_scene("", "\n    translate: [40, 0, 0]\n    scale: 6"));
  for (const char* show : {"ball", "lamp"}) {
    viewer.view({{"show", show}});
    const Viewer::Message picture = viewer.await({{"type", "preview.picture"}, {"show", show}});
    EXPECT_EQ(picture.fields["subject"], "standIn");
    EXPECT_GT(shades_in(picture), 20) << show;
  }
  viewer.view({{"show", "gone.tint"}});
  const json instead = viewer.await({{"type", "preview.picture"}, {"show", "gone.tint"}}).fields;
  EXPECT_EQ(instead["subject"], "frame");
  EXPECT_THAT(instead["warnings"].dump(), HasSubstr("'gone' is not in use"));
}

TEST(Preview, PutsAMaterialOnTheBallAtTheViewsTime) {
  Viewer viewer;
  viewer.view({{"scale", 0.125}});
  viewer.edit(kMaterial);
  const Viewer::Message early = viewer.final_picture();
  viewer.view({{"time", 2}});
  const Viewer::Message late = viewer.final_picture();
  EXPECT_EQ(late.fields["subject"], "ball");
  EXPECT_FALSE(late.rgb == early.rgb);
  expect_as_saved(viewer, late);
}

TEST(Preview, FindsALoneFieldWhereverItIs) {
  Viewer viewer;
  viewer.view({{"scale", 0.125}});
  viewer.edit(
      "\n  far: {type: translate_field, field: {type: sphere_sdf, radius: 9}, "
      "translation: [300, 0, 0]}");
  const Viewer::Message picture = viewer.final_picture();
  const auto red_at = [&](int x, int y) { return picture.rgb.at(3 * (32 * y + x)); };
  EXPECT_GT(red_at(16, 16), 2 * red_at(0, 0));
  EXPECT_EQ(red_at(31, 31), red_at(0, 0));
  expect_as_saved(viewer, picture);
}

TEST(Preview, PlaysFramesThatDependOnEarlierOnes) {
  Viewer viewer;
  viewer.edit(R"(
  sum:
    type: processor
    shader:
      code: tex::lookup_float4($|sum@previous$, float2(0.5)) + float4(0.1, 0.0, 0.0, 0.0)
  screen: {type: screen, source: $sum, size: [4, 4], frames: 8, fps: 4}
)");
  viewer.view({{"time", 1}});
  const Viewer::Message alone = viewer.final_picture();
  EXPECT_EQ(alone.rgb.front(), 188);  // 5 x 0.1, as sRGB
  expect_as_saved(viewer, alone);

  // Forwards, with a gap, and back.
  for (const auto& [time, red] : {std::pair{0.0, 89}, {0.25, 124}, {1.0, 188}, {0.25, 124}}) {
    viewer.view({{"time", time}, {"playing", true}});
    EXPECT_EQ(viewer.await({{"type", "preview.picture"}, {"time", time}}).rgb.front(), red);
  }
}

TEST(Preview, ReadsChangedFilesAgain) {
  Viewer viewer;
  viewer.view({{"scale", 0.05}});
  for (const auto& [level, byte] : {std::pair{"0.5", 188}, {"0.1", 89}}) {
    viewer.folder.write("own.mdl",
                        fmt::format("mdl 1.8; export float level() {{ return {}; }}", level));
    viewer.edit("\n  grey: {type: level}\nimport: [own.mdl]");
    EXPECT_EQ(viewer.await({{"type", "preview.picture"}}).rgb.front(), byte);
  }
}

TEST(Preview, KeepsNoModelOrTextureThatHasChanged) {
  Viewer viewer;
  viewer.view({{"scale", 0.125}});
  const auto middle = [&](const char* corner, float level, int edit) {
    viewer.folder.write("a.obj", fmt::format("v -2 -2 0\nv 2 -2 0\nv {} 0\nf 1 2 3\n", corner));
    scene::write_image(viewer.folder / "a.png", {1, 1, {level, level, level}});
    // With another text, the worker is not told that files have changed.
    viewer.edit(fmt::format(R"(
  a: {{type: object, model: a.obj, shader: {{type: image, texture: a.png}}}}
  eye: {{type: camera, near: 0.{}}})",
                            edit));
    return viewer.await({{"type", "preview.picture"}}).rgb.at(3 * (16 * 8 + 8));
  };
  EXPECT_EQ(middle("0 2", 1, 1), 255);
  EXPECT_EQ(middle("0 2", 0.5, 2), 127);
  EXPECT_EQ(middle("0 -1.5", 0.5, 3), 0);
}

void expect_cost_as_saved(const Viewer& viewer, const json& cost) {
  viewer.run_saved(cost, "--json saved.json");
  const json record = json::parse(read_file(viewer.folder / "saved.json"));
  EXPECT_EQ(cost["cycles"], record["cycles"]);
  EXPECT_EQ(cost["threads"], record["threads"]);
  for (const json& stall : cost["stalls"]) {
    EXPECT_EQ(stall["threadCycles"], record["thread_cycles"][stall["name"].get<std::string>()]);
  }
  std::map<std::string, std::uint64_t> ours, theirs;
  std::uint64_t sum = 0;
  for (const json& node : cost["nodes"]) sum += ours[node["name"]] = node["self"];
  for (const json& part : record["profile"]["parts"]) theirs[part["name"]] = part["thread_cycles"];
  EXPECT_EQ(ours, theirs);
  EXPECT_EQ(sum, cost["cycles"].get<std::uint64_t>() * cost["threads"].get<std::uint64_t>());
}

TEST(Cost, OfASceneIsTheCommandsOnEachMachine) {
  Viewer viewer;
  viewer.view({{"simulate", true}, {"costPixels", 96}});
  viewer.edit(lit_scene());
  const json usual = viewer.cost();
  EXPECT_EQ(usual["width"], 12);
  EXPECT_EQ(usual["passes"].size(), 2);
  expect_cost_as_saved(viewer, usual);

  viewer.view({{"machine", "chip-4"}});
  const json larger = viewer.cost();
  EXPECT_EQ(larger["threads"], 128);
  expect_cost_as_saved(viewer, larger);
}

TEST(Cost, OfAMaterialIsTheCommands) {
  Viewer viewer;
  viewer.view({{"simulate", true}, {"costPixels", 0}, {"scale", 1.0 / 64}});
  viewer.edit(kMaterial);
  const json cost = viewer.cost();
  EXPECT_EQ(cost["samples"], 16);
  expect_cost_as_saved(viewer, cost);
}

}  // namespace
}  // namespace traxlab::test
