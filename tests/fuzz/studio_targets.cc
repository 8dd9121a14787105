// The requests of the studio's page. An input's first line is the request, and the rest the graph.
#include "app/studio/session.hpp"
#include "support/error.hpp"
#include "tests/fuzz/target.hpp"

namespace traxlab::fuzz {
namespace {

constexpr const char* kEditedGraph = R"(format: 1 # kept
subgraphs:
  twice:
    inputs: {x: 1.0}
    nodes:
      y: {type: multiply, a: $x, b: 2}
nodes:
  a: {type: twice, x: 3}
  # Of b
  b:
    type: sine
    angle: $a
  c:
    code: |
      $|b$ + 1.0
  d: {type: mix, a: [1, 0, 0], b: "#ffffff", t: {type: cosine, angle: $c}}
)";

Seeds with_graph(const std::vector<std::string>& requests) {
  Seeds seeds;
  seeds.reserve(requests.size());
  for (const std::string& request : requests) seeds.push_back(request + '\n' + kEditedGraph);
  return seeds;
}

std::pair<std::string, std::string> request_and_graph(std::string_view input) {
  const std::size_t end = std::min(input.find('\n'), input.size());
  if (input.find('\0') != input.npos) throw InputError("the studio opens only text");
  return {std::string(input.substr(0, end)),
          std::string(input.substr(std::min(end + 1, input.size())))};
}

/// A refused edit changes nothing, and any other can be undone.
void make_edits(std::string_view input) {
  const auto [edits, text] = request_and_graph(input);
  const graph::Yaml request = studio::parse_message(R"({"edits": [)" + edits + "]}");
  static studio::Document document(scratch_folder() / "edited.yaml", "");  // it reads the library
  document.replace_text(text, "");
  try {
    document.edit(request.items.front().items);
  } catch (const InputError&) {
    require(document.text() == text, "a refused edit changed the text");
    throw;
  }
  if (document.text() == text) return;
  document.analysis();
  document.undo();
  require(document.text() == text, "undo gave another text");
}

Seeds edit_seeds() {
  return with_graph(
      {R"({"op": "add", "type": "sine", "name": "e", "at": [1, 2], "reads": "a"})",
       R"({"op": "addInput", "type": "float", "name": "z", "value": 2})",
       R"({"op": "group", "nodes": ["b", "c"], "name": "waves"})",
       R"({"op": "remove", "node": "a"}, {"op": "removeSubgraph", "name": "twice"})",
       R"({"op": "rename", "node": "b", "name": "wave"}, {"op": "duplicate", "nodes": ["a", "c"]})",
       R"({"op": "set", "node": "d", "key": "a", "value": [0, 1, 0.5]}, {"op": "reset", "node": "a", "key": "x"})",
       R"({"op": "connect", "from": "b", "node": "d", "key": "t"}, {"op": "disconnect", "node": "b", "key": "angle"})",
       R"({"op": "move", "node": "c", "at": [3, 4]}, {"op": "state", "node": "b", "state": "blocking"})",
       R"({"op": "code", "node": "c", "code": "return 2.0;\n// \"x\""}, {"op": "output", "node": "c"})",
       R"({"op": "keys", "node": "a", "key": "x", "keys": [{"time": 0, "value": 1}], "interpolation": "step", "repeat": "loop"})",
       R"({"op": "savePreset", "node": "a", "name": "p"}, {"op": "preset", "node": "a", "preset": "p"})",
       R"({"op": "import", "name": "::traxlab::gltf"})"});
}

void answer_request(std::string_view input) {
  const auto [request, text] = request_and_graph(input);
  studio::Session session({scratch_folder() / "unnamed.yaml", false, {}}, text, {},
                          {[](const std::string&) {}, [](const auto&) {}, [](std::string_view) {}});
  session.greeting();
  const std::string reply = session.receive(request);
  if (reply.find(R"("ok":true)") == reply.npos) throw InputError("refused: " + reply);
}

Seeds request_seeds() {
  return with_graph(
      {R"({"type": "sources", "id": 1, "node": "b", "key": "angle"})",
       R"({"type": "targets", "id": 2, "from": "a"})",
       R"({"type": "choices", "id": 3, "from": "d", "node": "b", "key": "angle"})",
       R"({"type": "files", "id": 4, "endings": [".png"]})",
       R"({"type": "edit", "id": 5, "gesture": "g", "edits": [{"op": "set", "node": "a", "key": "x", "text": "4"}]})"});
}

}  // namespace

std::vector<Target> studio_targets() {
  return {{"edit", make_edits, edit_seeds}, {"request", answer_request, request_seeds}};
}

}  // namespace traxlab::fuzz
