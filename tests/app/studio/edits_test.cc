// Each edit, as the text that it leaves.
#include "app/studio/document/document.hpp"
#include "tests/support/test_files.hpp"

namespace traxlab::studio {
namespace {

using test::RefusesWith;
using testing::ElementsAre;

class EditsTest : public testing::Test {
 protected:
  void open(const std::string& text) { document_.emplace(folder_ / "g.yaml", kHead + text); }
  std::string text() const { return document_->text().substr(kHead.size()); }

  /// The edits are written as YAML, with commas between them. Gives the text.
  std::string edit(const std::string& edits, const std::string& gesture = "") {
    named_ = document_->edit(parse_value('[' + edits + ']').items, gesture);
    return text();
  }

  void expect_refusal(const std::string& edits, const std::string& reason) {
    const std::string before = text();
    EXPECT_THAT([&] { edit(edits); }, RefusesWith(reason));
    EXPECT_EQ(text(), before);
  }

  std::vector<std::string> errors() {
    std::vector<std::string> messages;
    for (const Problem& problem : document_->analysis().problems()) {
      if (problem.is_error()) messages.push_back(problem.diagnostic.message);
    }
    return messages;
  }

  const std::string kHead = "format: 1\n";
  test::ScratchFolder folder_;
  std::optional<Document> document_;
  std::vector<std::string> named_;
};

TEST_F(EditsTest, AValueKeepsItsCommentQuotesAndStyle) {
  open(R"(nodes:
  # The paint
  paint:
    type: plastic
    tint: '#ff0000'  # red
    roughness:   0.50
  ball:
    type: object
    translate:
      - 1.0  # x
      - 2    # y
      - 3
)");
  EXPECT_EQ(edit(R"({op: set, node: paint, key: tint, value: "#00ff00"},
                    {op: set, node: paint, key: roughness, value: 0.5},
                    {op: set, node: ball, key: translate, value: [1, 5, 3]},
                    {op: set, node: ball, key: scale, value: 2})"),
            R"(nodes:
  # The paint
  paint:
    type: plastic
    tint: '#00ff00'  # red
    roughness:   0.50
  ball:
    type: object
    translate:
      - 1.0  # x
      - 5    # y
      - 3
    scale: 2
)");
}

TEST_F(EditsTest, BuildsAMaterialFromNothing) {
  open("nodes:\n");
  edit("{op: add, type: plastic, at: [10.4, -20]}");
  edit("{op: add, type: ramp, feeds: {node: plastic, key: tint}}");
  edit("{op: add, type: noise}, {op: connect, from: noise, node: ramp, key: t}");
  EXPECT_THAT(named_, ElementsAre("noise"));
  edit(
      "{op: addInput, type: float, name: size}, {op: connect, from: size, node: noise, key: "
      "scale}");
  EXPECT_EQ(edit("{op: add, type: code, reads: noise}"), R"(inputs:
  size: {float: 0.5}
nodes:
  ramp: {type: ramp, t: $noise, colors: ["#000000", "#ffffff"]}
  noise: {type: noise, scale: $size}
  code:
    code: value
    value: $noise
  plastic: {type: plastic, at: [10, -20], tint: $ramp}
)");
  EXPECT_THAT(errors(), ElementsAre());
}

TEST_F(EditsTest, ConnectingToAnArrayAppendsAndDisconnectingTakesOut) {
  open(
      "nodes:\n  a: {type: sphere_sdf}\n  b: {type: box_sdf}\n  c: {type: combine_sdf, fields: "
      "$a}\n");
  EXPECT_THAT(edit("{op: connect, from: b, node: c, key: fields}"),
              testing::HasSubstr("fields: [$a, $b]}"));
  EXPECT_THAT(edit("{op: disconnect, node: c, key: fields/0}"),
              testing::HasSubstr("fields: [$b]}"));
  EXPECT_THAT(edit("{op: remove, node: b}"), testing::EndsWith("c: {type: combine_sdf}\n"));
}

TEST_F(EditsTest, RefusesMismatchesAndCyclesWithTheReason) {
  open(R"(nodes:
  grain: {type: noise}
  tint: {type: ramp, t: $grain, colors: [0, 1]}
  paint: {type: plastic, tint: $tint}
)");
  expect_refusal("{op: connect, from: tint, node: paint, key: roughness}", "take a component");
  expect_refusal("{op: connect, from: tint, steps: r, node: grain, key: scale}",
                 "grain -> tint -> grain");
  expect_refusal("{op: set, node: grain, key: scale, text: big}", "expected a float");
  expect_refusal("{op: set, node: grain, key: scael, value: 1}", "did you mean 'scale'");
  expect_refusal("{op: set, node: grain, key: scale, value: 2}, {op: add, type: nosie}", "'noise'");
  expect_refusal("{op: rename, node: grain, name: tint}", "there is already");
  expect_refusal("{op: rename, node: grain, name: 'a: b'}", "cannot be a name");
  expect_refusal("{op: import, name: absent.mdl}", "absent.mdl");
  expect_refusal("{op: remove, node: nobody}", "no node 'nobody'");
}

TEST_F(EditsTest, FindsACycleBehindOtherErrors) {
  open(
      "nodes:\n  a: {type: twist_field}\n  bad: {code: '1 +'}\n  b: {type: mix, a: $bad, b: "
      "$a.distance}\n");
  expect_refusal("{op: connect, from: b, node: a, key: amount}", "form a cycle");
}

TEST_F(EditsTest, RenamingFollowsEveryKindOfReference) {
  const std::string graph = R"(subgraphs:
  dim:
    inputs: {@L: 1}
    nodes:
      @I: {type: multiply, a: $@L, b: $@N}
  own:
    nodes:
      grain: {type: noise}
      out: {type: add, a: $grain, b: 1}
nodes:
  @N: {type: noise}  # grain
  grains: {type: dim, @L: $@N.scale}
  sum:
    code: |
      // $|grain$ stays
      return $|@N$ + $| grains|@I $ + $|grains.@L$;
  both: {type: add, a: ["$@N", 0], b: "$|@N$ * 2.0"}
output: @N
)";
  const auto with = [&](const char* node, const char* inner, const char* level) {
    std::string text;
    for (std::size_t i = 0; i < graph.size(); ++i) {
      const char mark = graph[i] == '@' ? graph[++i] : '\0';
      text += mark == 'N' ? node : mark == 'I' ? inner : mark == 'L' ? level : graph.substr(i, 1);
    }
    return text;
  };
  open(with("grain", "product", "level"));
  ASSERT_THAT(errors(), ElementsAre());
  expect_refusal("{op: rename, node: grain, name: product}", "already a 'product' in dim");
  expect_refusal("{op: rename, node: dim|product, name: grain}", "would hide");
  EXPECT_EQ(edit("{op: rename, node: grain, name: n}, {op: rename, node: dim|product, name: p},"
                 "{op: rename, node: dim|level, name: gain}"),
            with("n", "p", "gain"));
}

TEST_F(EditsTest, ANodeWrittenInPlaceOutlivesItsConnection) {
  open(R"(nodes:
  paint:
    type: plastic
    roughness:
      type: noise
      # coarse
      scale: 4  # units
    tint: {type: mix,  a: "#fff", t: {type: noise}}
)");
  edit("{op: disconnect, node: paint, key: roughness}");
  EXPECT_EQ(edit("{op: connect, from: paint/tint/t, node: paint, key: roughness}"), R"(nodes:
  noise:
    type: noise
    # coarse
    scale: 4  # units
  noise2: {type: noise}
  paint:
    type: plastic
    tint: {type: mix,  a: "#fff", t: $noise2}
    roughness: $noise2
)");
}

TEST_F(EditsTest, AnAnchorIsSharedAndAnAliasIsWrittenOutWhenItMustBe) {
  open(R"(nodes:
  a: &first {type: noise, scale: &size 4}
  b: *first
  c: {type: noise, scale: *size}
)");
  EXPECT_EQ(edit("{op: set, node: a, key: scale, value: 5}, {op: move, node: b, at: [1, 2]}"),
            R"(nodes:
  a: &first {type: noise, scale: &size 5}
  b: *first
  c: {type: noise, scale: *size}
)");
  EXPECT_THAT(document_->positions().at("b"), ElementsAre(1, 2));
  EXPECT_EQ(edit("{op: set, node: b, key: detail, value: 1}, {op: remove, node: a}"), R"(nodes:
  b: {type: noise, scale: 5, detail: 1}
  c: {type: noise, scale: 5}
)");
}

TEST_F(EditsTest, CodeIsKeptExactlyAndItsErrorsAreNoRefusal) {
  open("nodes:\n  f:\n    code: \"1.0\"  # why\n    k: 2\n");
  EXPECT_EQ(edit(R"({op: code, node: f, code: "float a = k;\n\n  return a + oops;\n"})"),
            "nodes:\n  f:\n    code: |  # why\n      float a = k;\n\n        return a + oops;\n    "
            "k: 2\n");
  const Problem& problem = document_->analysis().problems().at(0);
  EXPECT_EQ(std::tie(problem.node, problem.key, problem.code_line, problem.code_column),
            std::tuple("f", "code", 3, 14));
  for (const char* code : {"a\n\tb", " a\nb", "a\n\n", "", "# no: comment", "'\"\\", "é\u00A0\nb",
                           "a \n  \nb", "null"}) {
    const Yaml change = yaml_map(
        {{"op", yaml_scalar("code")}, {"node", yaml_scalar("f")}, {"code", yaml_scalar(code)}});
    document_->edit({&change, 1});
    EXPECT_EQ(document_->analysis().node("f").yaml->find("code")->text, code);
    EXPECT_THAT(text(),
                testing::AllOf(testing::HasSubstr("# why"), testing::EndsWith("\n    k: 2\n")));
  }
}

TEST_F(EditsTest, AnInputKeepsItsType) {
  open("inputs:\n  gain: 0.5\n  tint: '#fff'\n  v: float3\nnodes:\n");
  EXPECT_EQ(
      edit("{op: set, node: gain, key: value, value: 2}, {op: set, node: v, key: value, value: 1},"
           "{op: set, node: tint, key: value, value: [1, 0, 0]}"),
      "inputs:\n  gain: 2\n  tint: {color: [1, 0, 0]}\n  v: {float3: 1}\nnodes:\n");
  EXPECT_THAT(edit("{op: set, node: gain, key: range, value: [0, 4]}"),
              testing::HasSubstr("gain: {float: 2, range: [0, 4]}"));
  expect_refusal("{op: set, node: gain, key: value, value: red}", "expected a float");
}

TEST_F(EditsTest, KeysStatesAndPresets) {
  open("nodes:\n  s: {type: sphere_sdf}\n");
  EXPECT_EQ(
      edit("{op: keys, node: s, key: radius, keys: [{time: 2, value: 3}, {time: 0, value: 1}],"
           " interpolation: smooth, repeat: hold}, {op: state, node: s, state: blocking}"),
      "nodes:\n  s: {type: sphere_sdf, radius: {keys: {0: 1, 2: 3}, interpolation: smooth}, state: "
      "blocking}\n");
  edit("{op: state, node: s, state: normal}, {op: set, node: s, key: radius, value: 1}");
  edit("{op: savePreset, node: s, name: small}, {op: set, node: s, key: radius, value: 3}");
  edit("{op: savePreset, node: s, name: big}");
  edit("{op: preset, node: s, preset: {from: small, to: big, blend: 0.25}}");
  EXPECT_EQ(document_->analysis().node("s").find("radius")->values.at(0).as_float(), 1.5F);
  expect_refusal("{op: preset, node: s, preset: huge}", "unknown preset");
  EXPECT_EQ(
      edit("{op: removePreset, node: s, name: big}, {op: removePreset, node: s, name: small}"),
      "nodes:\n  s: {type: sphere_sdf, radius: 3}\n");
}

TEST_F(EditsTest, GroupsNodesIntoASubgraphAndCopiesThem) {
  open(R"(nodes:
  grain: {type: noise}
  low: {type: multiply, a: $grain, b: 0.5}  # half
  high: {type: add, a: $low, b: 0.5}
  paint: {type: plastic, tint: $high, roughness: $low.in.b}
)");
  EXPECT_THAT(edit("{op: duplicate, nodes: [low, high]}"),
              testing::HasSubstr("  high2: {type: add, a: $low2, b: 0.5}\n  paint:"));
  document_->undo();
  edit("{op: set, node: paint, key: roughness, value: $grain}");
  EXPECT_EQ(edit("{op: group, nodes: [low, high], name: lift}"), R"(subgraphs:
  lift:
    inputs: {grain: float}
    nodes:
      low: {type: multiply, a: $grain, b: 0.5}  # half
      high: {type: add, a: $low, b: 0.5}
    output: high
nodes:
  grain: {type: noise}
  lift_1: {type: lift, grain: $grain}
  paint: {type: plastic, tint: $lift_1, roughness: $grain}
)");
  expect_refusal("{op: removeSubgraph, name: lift}", "'lift_1' still uses");
  EXPECT_THAT(edit("{op: remove, node: lift_1}, {op: removeSubgraph, name: lift}"),
              testing::StartsWith("nodes:"));
}

TEST_F(EditsTest, ADragIsOneStepAndIsCheckedOnlyWhenAskedFor) {
  const std::string start = "nodes:\n  a: {type: noise}\n";
  open(start);
  for (const char* value : {"2", "2.5", "3"}) {
    edit(fmt::format("{{op: set, node: a, key: scale, value: {}}}", value), "drag");
  }
  EXPECT_FALSE(document_->has_analysis());
  EXPECT_EQ(edit("{op: set, node: a, key: scale, value: 9}", "another"),
            "nodes:\n  a: {type: noise, scale: 9}\n");
  document_->undo();
  EXPECT_EQ(text(), "nodes:\n  a: {type: noise, scale: 3}\n");
  EXPECT_EQ(document_->undo_label(), "set a.scale");
  document_->undo();
  EXPECT_EQ(text(), start);
  EXPECT_THAT([&] { document_->undo(); }, RefusesWith("nothing to undo"));
  document_->redo();
  document_->redo();
  EXPECT_EQ(text(), "nodes:\n  a: {type: noise, scale: 9}\n");
}

TEST_F(EditsTest, OnlyTheTextCanBeEditedWhileItIsNoGraph) {
  document_.emplace(folder_ / "g.yaml", "format: 1\r\nnodes: [\r\n");
  expect_refusal("{op: add, type: noise}", "not valid YAML");
  edit(R"({op: text, text: "format: 1\nnodes:\n"})");
  edit("{op: add, type: noise}");
  EXPECT_EQ(document_->text(), "format: 1\r\nnodes:\r\n  noise: {type: noise}\r\n");
}

}  // namespace
}  // namespace traxlab::studio
