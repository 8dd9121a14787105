// Every kind of text file, as editors and exporters save it, through the command.
#include <gtest/gtest.h>

#include <boost/algorithm/string/replace.hpp>

#include "support/files.hpp"
#include "tests/support/run_traxlab.hpp"

namespace traxlab::test {
namespace {

using testing::HasSubstr;

struct TextFile {
  const char* name;
  const char* command;  ///< it prints what the file means
  /// It names other files as parts/NAME, which they may be called in any way that Windows allows.
  const char* text;
  bool is_yaml = false;
};

void PrintTo(const TextFile& file, std::ostream* out) { *out << file.name; }

constexpr const char* kDump =
    "run --model a.obj --view-file a.view --light-file a.light --size 1 --quiet --write-memory "
    "result";
constexpr const char* kLamp =
    "material compile lamp.mdl --surface --target glsl -o /dev/null --resources result";

constexpr TextFile kTextFiles[] = {
    {"a.obj", kDump, "mtllib parts/../a.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nusemtl b\nf 1 2 3\n"},
    {"a.mtl", kDump, "newmtl a\nKd 1 0 0\nnewmtl b\nmap_Kd -s 2 2 parts/dot.ppm\n"},
    {"a.view", kDump, "0 0 5\n0 0 -1\n0 1 0\n0\n-1 1 -1 1\n2\n"},
    {"a.light", kDump, "1 2\n3\n"},
    {"a.ies", kLamp, "IESNA:LM-63-2002\nTILT=NONE\n1 -1 2 2 1 1 2 0 0 0\n1 1 60\n0 90\n0\n9 5\n"},
    {"a.config", "machines a.config",
     "FPADD 2 8\nFPMIN 1 32\nFPCMP 1 32\nINTADD 1 32\nFPMUL 2 4\nINTMUL 1 2\nFPINV 20 1\nCONV 1 "
     "32\n"
     "BLT 1 32\nBITWISE 1 32\nMEMORY 100 536870912\nL2 3 131072 16 4\nL1 1 8192 4 4\n"},
    {"machine.yaml", "machines machine.yaml",
     "# Mine\nextends: parts/base.yaml\ntm:\n  threads: 8\n", true},
    {"study.yaml", "sweep study.yaml --quiet",
     "program: parts/a.cc\nsize: 1\nconfig: parts/base.yaml\nvary:\n  tm.threads: [1, 2]\n", true},
    {"graph.yaml", "material compile graph.yaml --target glsl -o /dev/null --resources result",
     "format: 1\nimport: parts/half.mdl\nnodes:\n  a: {type: image, texture: parts/dot.ppm}\n"
     "  b:\n    code: |\n      // Dimmed\n      $|a$ * dim()\n  c: {type: diffuse, tint: $b}\n",
     true},
    {"a.mdl", "material inspect a.mdl",
     "mdl 1.7; // Plain\nimport ::df::*;\nexport material a() =\n  material(ior: color(1.25));\n"},
    {"a.rules", "material distill lamp.mdl --to a.rules", "// Mine\nuse \"parts/more.rules\";\n"}};

class SavedFile : public testing::TestWithParam<TextFile> {
 protected:
  void SetUp() override {
    for (const TextFile& file : kTextFiles) folder_.write(file.name, file.text);
    folder_.write("parts/dot.ppm", "P6 1 1 255\nabc");
    folder_.write("parts/base.yaml", "l2s: 2\n");
    folder_.write("parts/a.cc", "#include \"trax.hpp\"\nvoid trax_main() {}");
    folder_.write("parts/half.mdl", "mdl 1.7; export float dim() = 0.5;");
    folder_.write("parts/more.rules", "use \"diffuse.rules\";");
    folder_.write("lamp.mdl", R"(mdl 1.7; import ::df::*; export material lamp() = material(
        surface: material_surface(emission: material_emission(df::measured_edf(light_profile("./a.ies")), color(1))));)");
  }

  ProcessResult run_on(const std::string& text) const {
    folder_.write(GetParam().name, text);
    ProcessResult result = run_traxlab(folder_, words(GetParam().command));
    for (const char* name : {"result", "sweep/results.csv"}) {
      if (exists(folder_ / name)) result.output += read_file(folder_ / name);
      std::filesystem::remove(folder_ / name);
    }
    return result;
  }

  ScratchFolder folder_;
};

TEST_P(SavedFile, GivesTheCleanResultOrNamesTheCause) {
  const TextFile& file = GetParam();
  const auto changed = [&](const char* from, const char* to) {
    return boost::replace_all_copy(std::string(file.text), from, to);
  };
  const ProcessResult clean = run_on(file.text);
  ASSERT_TRUE(clean.status.ok() && !clean.output.empty()) << clean.errors;

  std::vector<std::string> same = {changed("\n", "\r"),
                                   "\xEF\xBB\xBF" + changed("\n", " \r\n\r\n")};
  if (!file.is_yaml) same.push_back(changed(" ", "\t"));
  if (std::string text = changed("parts/", ".\\Parts\\"); text != file.text) same.push_back(text);
  for (const std::string& text : same) {
    const ProcessResult result = run_on(text);
    EXPECT_TRUE(result.output == clean.output) << text;
    EXPECT_EQ(result.errors, clean.errors) << text;
  }

  std::string utf16 = "\xFF\xFE";
  for (const char c : std::string_view(file.text)) utf16 += {c, '\0'};
  std::vector<std::pair<std::string, std::string>> refused = {{utf16, "save it as UTF-8"}};
  if (file.is_yaml) {
    refused.emplace_back("{a: 1},", "a comma outside all brackets");
    refused.insert(refused.end(),
                   {{changed("\n  ", "\n\t"), "indented with a tab"},
                    {"```yaml\n" + std::string(file.text) + "```\n", "Markdown"},
                    {std::string(file.text) + "a: \"C:\\Users\\me\"", "'single quotes'"}});
  }
  for (const auto& [text, cause] : refused) {
    const ProcessResult result = run_on(text);
    EXPECT_EQ(result.status.code, 2) << text;
    EXPECT_THAT(result.errors, testing::AllOf(HasSubstr(file.name), HasSubstr(cause)));
  }
}

INSTANTIATE_TEST_SUITE_P(Formats, SavedFile, testing::ValuesIn(kTextFiles));

}  // namespace
}  // namespace traxlab::test
