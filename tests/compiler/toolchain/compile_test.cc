#include "compiler/toolchain/compile.hpp"

#include <cstdlib>
#include <future>

#include "compiler/toolchain/cache_folder.hpp"
#include "compiler/toolchain/program_inputs.hpp"
#include "isa/program.hpp"
#include "support/files.hpp"
#include "support/hash.hpp"
#include "tests/support/test_files.hpp"

namespace traxlab::toolchain {
namespace {

namespace fs = std::filesystem;
using test::RefusesWith;
using testing::HasSubstr;

/// Sets an environment variable for as long as it lives.
class Variable {
 public:
  Variable(const char* name, const std::string& value) : name_(name) {
    if (const char* old = std::getenv(name)) old_ = old;
    setenv(name, value.c_str(), 1);
  }
  ~Variable() { old_ ? setenv(name_, old_->c_str(), 1) : unsetenv(name_); }

 private:
  const char* name_;
  std::optional<std::string> old_;
};

class CompileTest : public testing::Test {
 protected:
  /// Options for a program of one file that includes trax.hpp on its first line.
  CompileOptions program(const std::string& text) {
    return {{folder_.write("src/main.cc", "#include \"trax.hpp\"\n" + text)}};
  }

  /// A program that keeps VALUE as its only constant.
  CompileOptions value_program(const std::string& before) {
    return program(before +
                   "\nTRAX_TABLE const int kValue[] = {VALUE};"
                   "void trax_main() { asm(\"\" : : \"r\"(kValue)); }");
  }
  static std::uint32_t value_of(const CompileOptions& options) {
    return isa::load_program(compile(options).executable).words.back();
  }

  static void expect_refusal(const CompileOptions& options, const std::string& cause) {
    EXPECT_THAT([&] { compile(options); }, RefusesWith(cause));
  }

  test::ScratchFolder folder_;
};

TEST_F(CompileTest, AHitGivesTheSameProgramAndWarnings) {
  const CompileOptions options = program("#warning take care\nvoid trax_main() {}");
  const CompiledProgram first = compile(options);
  const CompiledProgram second = compile(options);
  EXPECT_FALSE(first.from_cache);
  EXPECT_TRUE(second.from_cache);
  EXPECT_EQ(second.executable, first.executable);
  EXPECT_THAT(first.diagnostics, HasSubstr("main.cc:2:2: warning: take care"));
  EXPECT_EQ(second.diagnostics, first.diagnostics);
  EXPECT_THAT(second.clang_version, HasSubstr("clang version"));
  const fs::path source = fs::canonical(options.sources[0]);
  EXPECT_THAT(second.input_hashes,
              testing::ElementsAre(testing::Pair(source, content_hash(read_file(source)))));
}

TEST_F(CompileTest, NoticesAHeaderEditThatKeepsItsSizeAndTime) {
  const std::string name = "odd $#: (name).hpp";
  const fs::path header = folder_.write("src/" + name, "#define VALUE 1");
  const CompileOptions options = value_program("#include \"" + name + "\"");
  EXPECT_EQ(value_of(options), 1);
  EXPECT_TRUE(compile(options).from_cache);
  const fs::file_time_type time = fs::last_write_time(header);
  folder_.write("src/" + name, "#define VALUE 2");
  fs::last_write_time(header, time);
  EXPECT_EQ(value_of(options), 2);
}

TEST_F(CompileTest, NoticesAHeaderThatNewlyShadowsAnother) {
  CompileOptions options = value_program("#include \"lib/value.hpp\"\n#include <stdint.h>");
  folder_.write("second/lib/value.hpp", "#define VALUE 1");
  fs::create_directory(folder_ / "first");
  options.include_directories = {folder_ / "first", folder_ / "second"};
  EXPECT_EQ(value_of(options), 1);
  folder_.write("first/lib/value.hpp", "#define VALUE 2");
  EXPECT_EQ(value_of(options), 2);
  folder_.write("src/lib/value.hpp", "#define VALUE 3");
  EXPECT_EQ(value_of(options), 3);
  folder_.write("first/stdint.h", "#undef VALUE\n#define VALUE 4");
  EXPECT_EQ(value_of(options), 4);
  folder_.write("src/picture.png", "no header");
  EXPECT_TRUE(compile(options).from_cache);
}

TEST_F(CompileTest, NoticesFilesThatTheCompilerDoesNotReport) {
  const CompileOptions options = value_program(
      "#if __has_include(\"extra.hpp\")\n#define VALUE 2\n"
      "#else\n#define VALUE 1\n#endif");
  EXPECT_EQ(value_of(options), 1);
  folder_.write("src/extra.hpp", "");
  EXPECT_EQ(value_of(options), 2);

  const CompileOptions assembly = {
      {folder_.write("a.s", ".globl _start\n_start: .include \"body.inc\"\n")}};
  folder_.write("body.inc", ".word 1\n");
  EXPECT_EQ(value_of(assembly), 1);
  folder_.write("body.inc", ".word 2\n");
  EXPECT_EQ(value_of(assembly), 2);
}

TEST_F(CompileTest, PassesOnDefinesAndTheLevel) {
  CompileOptions options =
      value_program("#ifndef __OPTIMIZE__\n#undef VALUE\n#define VALUE 9\n#endif");
  options.defines = {"VALUE=3 + TRAX"};
  EXPECT_EQ(value_of(options), 4);
  options.defines = {"VALUE=5"};
  EXPECT_EQ(value_of(options), 5);
  options.optimization = "0";
  EXPECT_EQ(value_of(options), 9);
}

TEST_F(CompileTest, TakesSourcesAsEditorsSaveThem) {
  folder_.write("my tracer/Main.CPP",
                "\xEF\xBB\xBF#include \"trax.hpp\"\r\nextern \"C\" void leaf();\r\n"
                "void trax_main() {\r\n\tleaf(); // caf\xE9\r\n}");
  folder_.write("my tracer/leaf.S", ".globl leaf\r\nleaf: ret\r\n");
  folder_.write("my tracer/._Main.CPP", std::string(3, '\0'));
  const CompiledProgram built = compile({{folder_ / "my tracer", folder_ / "my tracer/./leaf.S"}});
  EXPECT_EQ(built.diagnostics, "");
  EXPECT_EQ(built.input_hashes.size(), 2);
}

TEST_F(CompileTest, SurvivesRacesAndADamagedCache) {
  const Variable cache("TRAXLAB_CACHE", folder_ / "cache");
  const CompileOptions options = {{folder_.write("a.S", ".globl _start\n_start: .word 7\n")}};
  std::vector<std::future<std::uint32_t>> racers(4);
  for (auto& racer : racers) racer = std::async(std::launch::async, value_of, options);
  for (auto& racer : racers) EXPECT_EQ(racer.get(), 7);

  for (const bool records : {false, true}) {
    for (const fs::path& file : fs::recursive_directory_iterator(folder_ / "cache")) {
      if (fs::is_regular_file(file) && (file.extension() == ".record") == records) {
        fs::resize_file(file, fs::file_size(file) / 2);
      }
    }
    EXPECT_EQ(value_of(options), 7);
    EXPECT_TRUE(compile(options).from_cache);
  }
}

TEST_F(CompileTest, ForgetsWhatIsLongUnused) {
  const Variable cache("TRAXLAB_CACHE", folder_ / "cache");
  const fs::path own_file = folder_.write("cache/notes.txt", "");
  const auto build = [&](const std::string& instruction) {
    return compile({{folder_.write("a.s", ".globl _start\n_start: " + instruction + "\n")}});
  };
  const fs::path unused = build("nop").executable;
  const fs::path used = build("ret").executable;
  for (const fs::path& file : fs::recursive_directory_iterator(folder_ / "cache")) {
    fs::last_write_time(file, fs::last_write_time(file) - std::chrono::days(31));
  }
  EXPECT_TRUE(build("ret").from_cache);
  build("ebreak");
  EXPECT_FALSE(fs::exists(unused));
  EXPECT_TRUE(fs::exists(used));
  EXPECT_TRUE(fs::exists(own_file));
}

TEST_F(CompileTest, ExplainsWhatIsWrongWithAProgram) {
  expect_refusal(program("void trax_main() { oops; }"), "main.cc:2:20: error: use of undeclared");
  expect_refusal(program("int main() {}"), "does not define `void trax_main()`");
  expect_refusal(program("void f(); void trax_main() { f(); }"), "undefined symbol: f()");
  expect_refusal(program("void trax_main() { stream_writei(1); }"), "no stream hardware");
  expect_refusal(program("char big[1 << 30]; void trax_main() { storei(big[loadi(0)]++, 0); }"),
                 "more than 16 MiB");
  expect_refusal(program("#include <iostream>"), "use printf");
  expect_refusal(program("#include <stdio.h>\nvoid trax_main() { fopen(\"a\", \"r\"); }"),
                 "for files use --data");
  CompileOptions twice = program("int f() { return 1; }\nvoid trax_main() {}");
  twice.sources.push_back(folder_.write("other.cc", "int f() { return 1; }"));
  expect_refusal(twice, "other.cc\nA function or variable that is defined in a header");
  expect_refusal({{folder_.write("a.s", "nop\n")}}, "must define `_start`");
}

TEST_F(CompileTest, RefusesBadOptions) {
  const std::vector<fs::path> good = program("void trax_main() {}").sources;
  expect_refusal({{folder_ / "absent.cc"}}, "absent.cc: cannot read");
  expect_refusal({{folder_.write("a.txt", "")}}, "a.txt: not a source file");
  expect_refusal({{folder_.path()}}, "has no .cc");
  expect_refusal({.sources = good, .defines = {"=1"}}, "-D =1: expected NAME");
  expect_refusal({.sources = good, .include_directories = {folder_ / "no"}}, "-I needs a folder");
  expect_refusal({.sources = good, .optimization = "fast"}, "unknown -O level 'fast'");
  expect_refusal({.sources = good, .sanitizers = "address"}, "add --native");
  expect_refusal({{folder_.write("a.s", "")}, Target::kNative}, "only on the chip");
}

TEST_F(CompileTest, NamesWhatIsNotInstalled) {
  const CompileOptions options = program("void trax_main() {}");
  {
    const Variable prefix("TRAXLAB_RISCV_PREFIX", folder_.path());
    expect_refusal(options, "apt install picolibc-riscv64-unknown-elf");
    folder_.write("lib/picolibc/riscv64-unknown-elf/lib/rv32imf/ilp32f/libc.a", "");
    expect_refusal(options, "apt install gcc-riscv64-unknown-elf");
  }
  {
    const Variable cache("TRAXLAB_CACHE", options.sources[0]);
    expect_refusal(options, "set TRAXLAB_CACHE to another folder");
  }
  const Variable path("PATH", folder_ / "bin");
  expect_refusal(options, "apt install clang");
  fs::permissions(folder_.write("bin/clang", ""), fs::perms::owner_all);
  expect_refusal(options, "apt install lld");
  folder_.write("bin/ld.lld", "");
  folder_.write("include/c++/v1/cxxabi.h", "");
  expect_refusal(options, "apt install libc++-dev");
}

TEST_F(CompileTest, WithoutAHomeTheCacheIsAPrivateTemporaryFolder) {
  const Variable cache("TRAXLAB_CACHE", ""), xdg("XDG_CACHE_HOME", "");
  const Variable temporary("TMPDIR", folder_.path());
  const auto folder_for = [](const fs::path& home) {
    const Variable variable("HOME", home);
    return cache_folder().parent_path();
  };
  EXPECT_EQ(folder_for(folder_.path()), folder_ / ".cache/traxlab");

  const fs::path spare = folder_ / ("traxlab-cache-" + std::to_string(geteuid()));
  const fs::path unwritable = folder_.write("home/.cache", "a file").parent_path();
  for (const fs::path& home : {fs::path(), folder_ / "absent", unwritable}) {
    EXPECT_EQ(folder_for(home), spare);
  }
  EXPECT_FALSE(fs::exists(folder_ / "absent"));

  fs::permissions(spare, fs::perms::others_write, fs::perm_options::add);
  EXPECT_THAT([&] { folder_for(""); }, RefusesWith("not a folder of yours alone"));
  fs::remove(spare);
  fs::permissions(unwritable, fs::perms::owner_all);
  fs::create_directory_symlink(unwritable, spare);
  EXPECT_THAT([&] { folder_for(""); }, RefusesWith("not a folder of yours alone"));
}

TEST_F(CompileTest, ChecksInputsAgainstWhatTheProgramAsksFor) {
  const fs::path executable = compile(program(R"(void trax_main() {
      storei(trax_param_int("depth", 1) + trax_param_choice("order", 0, "rows", "tiled"), 0);
      storef(trax_param_float("fov", 1), trax_data("points").address); })"))
                                  .executable;
  const auto expect_refused = [&](const std::vector<std::string>& params,
                                  const std::vector<std::string>& data, const std::string& cause) {
    EXPECT_THAT([&] { ProgramInputs(executable, params, data); }, RefusesWith(cause));
  };
  expect_refused({"dept=2"}, {}, "did you mean 'depth'? Choices: depth, fov, order");
  expect_refused({"depth"}, {}, "--param depth: expected NAME=VALUE");
  expect_refused({"depth=2.5"}, {}, "--param depth=2.5: the program takes a whole number");
  expect_refused({"depth=2147483648"}, {}, "whole number");
  expect_refused({"fov=1,5"}, {}, "fits a float");
  expect_refused({"fov=1e99"}, {}, "fits a float");
  expect_refused({"order=tile"}, {}, "Choices: rows, tiled");
  expect_refused({"points=1"}, {}, "takes 'points' from --data");
  expect_refused({}, {"points=/no/such/file"}, "/no/such/file: cannot read");

  std::vector<std::uint32_t> words(42, 1);
  ProgramInputs(executable, {}, {}).append_to(words);
  EXPECT_EQ(words.size(), 42);
  EXPECT_EQ(words[20], 0);
}

}  // namespace
}  // namespace traxlab::toolchain
