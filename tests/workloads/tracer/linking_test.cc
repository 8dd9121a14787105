// The tracer as a program on the chip: its bits, its profile, and the commands that take it.
#include <cmath>
#include <nlohmann/json.hpp>

#include "support/files.hpp"
#include "tests/workloads/tracer/stage.hpp"

namespace traxlab::test {
namespace {

using nlohmann::json;
using testing::HasSubstr;

class Linking : public Stage {
 protected:
  /// Something of every kind.
  Linking() {
    add_floor("ground", 0, 3);
    float x = -2.1F;
    for (const char* name : {"wall", "glass", "shiny", "fur", "sheet", "mirror"}) {
      add_box(name, {x += 0.6F, 0, 0.6F}, {0.28F, 0.5F, 0.5F});
    }
    add_square("lamp", {0, 0, 3}, {0, 1, 0}, {1, 0, 0});
    for (const char* each : {"ground:tint=color(0.6)", "wall:tint=color(0.8,0.2,0.2)",
                             "wall:opacity=0.6", "glass:ior=1.4", "glass:scattering=color(1,2,3)",
                             "sheet:tint=color(0.7)", "lamp:glow=color(5)"}) {
      set(each);
    }
    look({0, -4, 2}, {0, 0, 0.5F}, 0.45F);
  }

  std::vector<std::string> small(const std::string& options) {
    return scene_options("--size 16x8 --num-samples 2 --ray-depth 3 --background 0.3 0.3 0.4 " +
                         options);
  }

  ProcessResult command(const std::string& name, const std::string& options) {
    std::vector<std::string> arguments = small(options);
    arguments.insert(arguments.begin(), name);
    return run_traxlab(folder_, arguments);
  }
};

TEST_F(Linking, EveryMachineAndTheHostGiveTheSameBits) {
  const auto seen = [&](const std::string& options) {
    run_for_record(folder_, small("--image a.exr " + options));
    return scene::read_image(folder_ / "a.exr");
  };
  const scene::Picture expected = seen("");
  EXPECT_GT(mean_color(expected).x, 0.1F);
  EXPECT_EQ(seen("--config chip-4 --jobs 2 --param order=tiled"), expected);
  EXPECT_EQ(seen("--native --jobs 1"), expected);
  EXPECT_EQ(seen("--native --jobs 3"), expected);
}

TEST_F(Linking, EachMaterialsShareIsTheTimeInItsFunctions) {
  const json record = run_for_record(folder_, small("--profile"));
  std::map<std::string, json> materials;
  for (const json& material : record["materials"]) materials[material["name"]] = material;
  EXPECT_EQ(materials["ground"]["code"], materials["wall"]["code"]);
  EXPECT_NE(materials["ground"]["code"], materials["shiny"]["code"]);
  EXPECT_FALSE(materials.contains("water")) << "no ray meets it";
  EXPECT_EQ(record["counters"].size(), 1);

  // The profiler knows nothing of the clock that the program reads, and leaves out the calls.
  double profiled = 0;
  for (const json& layer : record["profile"]["layers"]) {
    if (layer["material"] == "shiny") profiled += layer["thread_cycles"].get<double>();
  }
  const double counted = materials["shiny"]["thread_cycles"];
  EXPECT_GT(counted, profiled);
  EXPECT_LT(counted, profiled * 1.25);
  EXPECT_DOUBLE_EQ(materials["shiny"]["share"],
                   counted / record["cycles"].get<double>() / record["threads"].get<double>());
  EXPECT_EQ(run_for_record(folder_, small(""))["materials"], record["materials"]);
  EXPECT_THAT(command("run", "").output,
              testing::ContainsRegex("Materials [^\n]*frame(.|\n)* shiny "));
}

TEST_F(Linking, ASweepTakesItAndEncodesItsPictures) {
  const ProcessResult swept =
      command("sweep", "--vary param.sampling=mis,bsdf --images --out study --jobs 1");
  ASSERT_TRUE(swept.status.ok()) << swept.errors;
  const json record = run_for_record(folder_, small("--param sampling=bsdf --image a.png"));
  EXPECT_THAT(read_file(folder_ / "study/results.csv"),
              HasSubstr("," + record["cycles"].dump() + ","));
  std::vector<scene::Picture> pictures;
  for (const auto& file : std::filesystem::recursive_directory_iterator(folder_ / "study")) {
    if (file.path().extension() == ".png") pictures.push_back(scene::read_image(file));
  }
  EXPECT_THAT(pictures, testing::Contains(scene::read_image(folder_ / "a.png")).Times(1));
}

TEST_F(Linking, OnlyRunsWithMdlDefaultToMoreSamplesAndBounces) {
  const auto sampling = [&](const std::vector<std::string>& arguments) {
    const json options = run_for_record(folder_, arguments)["inputs"]["options"];
    return std::pair<int, int>(options["num_samples"], options["ray_depth"]);
  };
  EXPECT_EQ(sampling(scene_options("--size 2")), std::pair(4, 3));
  EXPECT_EQ(sampling(scene_options("--size 2 --num-samples 1")), std::pair(1, 3));
  EXPECT_EQ(sampling(scene_options("--size 2 --ray-depth 1")), std::pair(4, 1));
  EXPECT_EQ(sampling(words("pathtracer --model stage.obj --size 2")), std::pair(1, 1));
}

TEST_F(Linking, LightIsEncodedOnceAndOnlyForScreens) {
  look({0, 0, 9}, {0, 0, 10});
  EXPECT_THAT(color("--background 0.125 0.125 0.125 --param exposure=4"), IsGrey(0.5, 1e-6F));
  command("run", "--native --background 0.5 0.5 0.5 --image a.png");
  EXPECT_THAT(scene::to_bytes(scene::read_image(folder_ / "a.png")), testing::Each(188));
}

TEST_F(Linking, ANanReachesThePictureAndIsReported) {
  for (const char* broken : {"glass:absorption=color(0.0/0.0)", "wall:opacity=0.0/0.0"}) {
    const ProcessResult result =
        command("run", std::string("--native --image a.exr --material-arg ") + broken);
    EXPECT_THAT(result.errors, HasSubstr("gave a NaN")) << broken;
    EXPECT_TRUE(std::isnan(mean_color(scene::read_image(folder_ / "a.exr")).x)) << broken;
  }
}

TEST_F(Linking, OptionsThatCannotApplyAreRefused) {
  const auto complaint = [&](const std::string& line) {
    const ProcessResult result = run_traxlab(folder_, words(line));
    EXPECT_EQ(result.status.code, 2) << line;
    return result.errors;
  };
  EXPECT_THAT(complaint("run spheres --material *=a.mdl"), HasSubstr("add --mdl"));
  EXPECT_THAT(complaint("run spheres --mdl"), HasSubstr("needs a --model"));
  EXPECT_THAT(command("run", "--native --param sampling=both").errors, HasSubstr("bsdf"));
  EXPECT_THAT(command("run", "--native --data lamps=stage.obj").errors, HasSubstr("itself"));
  for (const std::string param : {"meters=0", "light=-1", "steps=-5"}) {
    EXPECT_THAT(complaint("run pathtracer --mdl --param " + param), HasSubstr(param + ": it must"));
  }
  EXPECT_THAT(
      run_traxlab(folder_, words("run pathtracer --native --size 2 --material-arg *:metallic=7"))
          .errors,
      HasSubstr("is outside its hard range"));
  const std::string source = "mdl 1.6; export material a() = material();";
  folder_.write("a.mdl", source);
  EXPECT_THAT(complaint("run pathtracer --material *=a.mdl --json a.mdl"), HasSubstr("--json"));
  EXPECT_EQ(read_file(folder_ / "a.mdl"), source);
}

}  // namespace
}  // namespace traxlab::test
