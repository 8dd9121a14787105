#include "tests/compiler/backend/batch.hpp"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <cmath>
#include <cstring>
#include <map>
#include <utility>

#include "compiler/backend/native_code.hpp"
#include "compiler/backend/print/dialect.hpp"
#include "compiler/backend/print/record_printer.hpp"
#include "compiler/backend/textures/texture_pack.hpp"
#include "compiler/toolchain/compile.hpp"
#include "isa/program.hpp"
#include "sim/chip/simulation.hpp"
#include "support/files.hpp"
#include "support/process.hpp"
#include "tests/compiler/backend/agreement.hpp"
#include "tests/compiler/backend/vulkan.hpp"
#include "tests/support/dice.hpp"
#include "tests/support/test_files.hpp"

namespace traxlab::test {
namespace {

using backend::Language;

constexpr std::size_t kPointWords = sizeof(ShadingPoint) / sizeof(float);

/// A field of MdlState, and which vector of the ShadingPoint it is.
constexpr std::pair<const char*, int> kPointFields[] = {
    {"position", 0},       {"text_coords", 1},   {"normal", 2},      {"geom_normal", 2},
    {"tangent_u", 3},      {"tangent_v", 4},     {"position_dx", 5}, {"position_dy", 6},
    {"text_coords_dx", 7}, {"text_coords_dy", 8}};

/// Likewise for a field of a record.
const std::map<std::string_view, int> kRecordInputs = {
    {"k1", 9}, {"k2", 10}, {"xi", 11}, {"ior1", 12}, {"ior2", 13}};

constexpr const char* kToObject[] = {"0.5, 0, 0, 1", "0, 0.5, 0, 2", "0, 0, 0.5, 3"};
constexpr const char* kToWorld[] = {"2, 0, 0, -2", "0, 2, 0, -4", "0, 0, 2, -6"};

constexpr const char* kChipMain = R"(#include "trax.hpp"
extern "C" void run_point(void* result, const void*, const void* buffer, const void* point,
                          const void*);
void trax_main() {
  for (int i = atomicinc(0); i < POINTS; i = atomicinc(0)) {
    run_point(trax_pointer(RESULTS + i * STRIDE), nullptr, trax_pointer(0),
              trax_pointer(i * POINT_WORDS), nullptr);
  }
})";

void append_kinds(const ir::Type* type, std::string& kinds) {
  for (int i = 0; type->is_compound() && i < type->part_count(); ++i) {
    append_kinds(type->part(i), kinds);
  }
  if (type->is_compound()) return;
  kinds += type == ir::float_type() ? "f" : type == ir::double_type() ? "dd" : "i";
}

const auto& records_of(const backend::Distribution& distribution) {
  return backend::DataRecord::of(distribution.type->is(ir::TypeKind::kEdf));
}

/// Calls the function, and stores its results from `word` on.
std::string record_call(const std::string& function, const backend::DataRecord& record, bool is_cpp,
                        const std::string& context, std::size_t& word) {
  std::string text = fmt::format("{{ {} data;", record.name);
  for (const auto& field : record.inputs) {
    text += fmt::format(" data.{} = point_vector({});", field.name, kRecordInputs.at(field.name));
  }
  text += fmt::format(" {}({}data, {});", function, is_cpp ? "&" : "", context);
  for (const auto& field : record.results) {
    for (int i = 0; i < field.components; ++i) {
      const std::string value =
          backend::component("data." + std::string(field.name), i, field.components);
      text += fmt::format(" {}{}] = {};", is_cpp ? "((int*)result)[" : "words[result + ", word++,
                          backend::to_words(field.scalar, value)[0]);
    }
  }
  return text + " }\n";
}

std::size_t append_part(Words& buffer, const Words& part) {
  buffer.insert(buffer.end(), part.begin(), part.end());
  return buffer.size() - part.size();
}

std::string_view as_bytes(const Words& words) {
  return {reinterpret_cast<const char*>(words.data()), words.size() * sizeof(std::uint32_t)};
}

void run_checked(const Command& command) {
  const ProcessResult result = run_process(command);
  if (!result.status.ok()) throw std::runtime_error(result.output + result.errors);
}

}  // namespace

std::vector<ShadingPoint> random_points(std::size_t count) {
  Dice dice(7);
  const auto vector = [&](float reach) {
    Float3 result;
    for (float& value : result) value = reach * (static_cast<float>(dice.below(20001)) / 10000 - 1);
    return result;
  };
  std::vector<ShadingPoint> points(count);
  for (ShadingPoint& point : points) {
    const float footprint = dice.pick({0.0002F, 0.005F, 0.02F, 0.1F});
    point = {.position = vector(2), .text_coords = vector(1.5F)};
    for (Float3* step :
         {&point.position_dx, &point.position_dy, &point.text_coords_dx, &point.text_coords_dy}) {
      *step = vector(footprint);
    }
  }
  for (ShadingPoint& point : points) {
    for (Float3* k : {&point.k1, &point.k2}) {
      *k = vector(1);
      (*k)[2] += 0.5F;  // mostly in front
      const float length = std::hypot((*k)[0], (*k)[1], (*k)[2]);
      for (float& value : *k) value /= length;
    }
    point.xi = vector(0.499F);
    for (float& value : point.xi) value += 0.5F;
    if (point.k1[2] < 0) std::swap(point.ior1, point.ior2);
  }
  return points;
}

std::vector<float> as_floats(const Words& words) {
  std::vector<float> floats(words.size());
  std::ranges::transform(words, floats.begin(), std::bit_cast<float, std::uint32_t>);
  return floats;
}

Batch::Batch(backend::LinkUnit& unit, const std::vector<ShadingPoint>& points,
             const Words& arguments)
    : unit_(unit), point_count_(points.size()), buffer_(points.size() * kPointWords) {
  for (const backend::EntryPoint& entry : unit.entry_points()) append_kinds(entry.type, kinds_);
  for (const backend::Distribution& distribution : unit.distributions()) {
    for (const backend::DataRecord& record : records_of(distribution)) {
      for (const auto& field : record.results) {
        kinds_.append(field.components, backend::is_real(field.scalar) ? 'f' : 'i');
      }
    }
  }
  std::memcpy(buffer_.data(), points.data(), points.size() * sizeof(ShadingPoint));
  results_ = append_part(buffer_, Words(point_count_ * kinds_.size(), 0xDEADBEEF));
  arguments_ = append_part(buffer_, arguments);
  resources_ = append_part(
      buffer_, backend::pack_textures(unit.resources(), unit.options().derivatives).words);
  read_only_ = append_part(buffer_, unit.generate(Language::kGlsl).read_only);
}

Words Batch::results_in(const std::uint32_t* buffer) const {
  return {buffer + results_, buffer + arguments_};
}

/// Statements that fill in `state`, from `point_vector(n)`, with `Row` for a float4.
std::string Batch::state_setup(bool is_cpp) const {
  std::string text;
  for (const auto& [name, place] : kPointFields) {
    const auto* field = std::ranges::find(backend::kStateFields, name, &backend::StateField::name);
    if (field->is_derivative && !unit_.options().derivatives) continue;
    const bool is_array = unit_.options().element_count(*field) != 0;
    text += fmt::format("state.{}{} = {}point_vector({});\n", name,
                        is_array && !is_cpp ? "[0]" : "", is_array && is_cpp ? "&" : "", place);
  }
  for (int row = 0; row < 3; ++row) {
    text +=
        fmt::format("{0}world_to_object[{1}] = Row({2});\n{0}object_to_world[{1}] = Row({3});\n",
                    is_cpp ? "" : "state.", row, kToObject[row], kToWorld[row]);
  }
  return text +
         "state.animation_time = 1.5; state.object_id = 7; state.meters_per_scene_unit = 2;\n"
         "state.motion = point_vector(3); state.direction = point_vector(4);\n";
}

std::string Batch::distribution_calls(Language language, std::size_t first_word) const {
  const bool is_cpp = language == Language::kCpp;
  const std::string context =
      is_cpp ? fmt::format("&state, words + {}, words + {}", resources_, arguments_) : "state";
  std::string text, init;
  if (const int size = unit_.options().text_results; is_cpp && size != 0) {
    text = fmt::format("MdlFloat4 cache[{}]; state.text_results = cache;\n", size);
  }
  for (const backend::Distribution& distribution : unit_.distributions()) {
    if (std::exchange(init, distribution.init) != distribution.init) {
      text += fmt::format("state.normal = point_vector(2); {}({});\n", init, context);
    }
    const std::array functions = {distribution.evaluate, distribution.sample, distribution.pdf};
    for (std::size_t i = 0; i < functions.size(); ++i) {
      text += record_call(functions[i], records_of(distribution)[i], is_cpp, context, first_word);
    }
  }
  return text;
}

std::string Batch::cpp_source() const {
  std::string calls;
  std::size_t word = 0;
  for (const backend::EntryPoint& entry : unit_.entry_points()) {
    calls += fmt::format("{}((int*)result + {}, &state, words + {}, words + {}, point);\n",
                         entry.name, word, resources_, arguments_);
    word += material::word_count(entry.type);
  }
  calls += distribution_calls(Language::kCpp, word);
  return unit_.generate(Language::kCpp).source + fmt::format(R"(
#define point_vector(n) static_cast<const MdlFloat3*>(point)[n]
#define Row(...) MdlFloat4{{__VA_ARGS__}}
extern "C" void run_point(void* result, const MdlState*, const void* buffer, const void* point,
                          const void*) {{
  const int* words = static_cast<const int*>(buffer);
  MdlFloat4 world_to_object[3], object_to_world[3];
  MdlState state = {{.world_to_object = world_to_object, .object_to_world = object_to_world}};
  {}{}
}})",
                                                             state_setup(true), calls);
}

Words Batch::run_natively() const {
  const backend::NativeCode code({Language::kCpp, cpp_source(), {}});
  MdlFunction* const run_point = code.function("run_point");
  Words buffer = buffer_;
  for (std::size_t i = 0; i < point_count_; ++i) {
    run_point(&buffer[results_ + i * kinds_.size()], nullptr, buffer.data(),
              &buffer[i * kPointWords], nullptr);
  }
  return results_in(buffer.data());
}

Words Batch::run_on_chip() const {
  const ScratchFolder folder;
  const std::string sizes =
      fmt::format("enum {{ POINTS = {}, RESULTS = {}, STRIDE = {}, POINT_WORDS = {} }};\n",
                  point_count_, results_, kinds_.size(), kPointWords);
  const toolchain::CompiledProgram compiled = toolchain::compile(
      {.sources = {folder.write("main.cc", sizes + kChipMain)}, .generated = cpp_source()});
  EXPECT_EQ(compiled.diagnostics, "");
  isa::MemoryImage image;
  image.words = buffer_;
  sim::Simulation simulation(sim::Machine(), image);
  const sim::LaunchResult result = simulation.launch(isa::load_program(compiled.executable));
  EXPECT_EQ(result.ending, sim::Ending::kFinished) << (result.fault ? result.fault->cause : "");
  return results_in(simulation.memory().data());
}

std::string Batch::shader_call(const backend::EntryPoint& entry, Language language,
                               std::size_t first_word) const {
  const backend::Dialect& dialect = backend::Dialect::of(language);
  std::string arguments = "state", setup;
  int word = 0;
  for (const ir::Type* type : entry.inputs) {  // all of floats
    const int words = static_cast<int>(material::word_count(type));
    const bool is_array = backend::component_count(type) == 0;
    const std::string name = fmt::format("input_at{}", word);
    setup +=
        is_array ? fmt::format("int {}[{}];", name, words) : dialect.type(type) + " " + name + ";";
    for (int i = 0; i < words; ++i, ++word) {
      setup += is_array ? fmt::format("{}[{}] = words[first + {}];", name, i, word)
                        : fmt::format("{} = mdl_float(words[first + {}]);",
                                      backend::component(name, i, words), word);
    }
    arguments += ", " + name;
  }
  const int count = backend::component_count(entry.type);
  if (count == 0) {
    return fmt::format(
        "{{ {0} int r[{1}]; {2}({3}, r); for (int i = 0; i < {1}; ++i) words[result + {4} + i] = "
        "r[i]; }}\n",
        setup, material::word_count(entry.type), entry.name, arguments, first_word);
  }
  std::string text =
      fmt::format("{{ {} {} r = {}({});", setup, dialect.type(entry.type), entry.name, arguments);
  for (int i = 0; i < count; ++i) {
    for (const std::string& bits :
         backend::to_words(backend::scalar_of(entry.type), backend::component("r", i, count))) {
      text += fmt::format(" words[result + {}] = {};", first_word++, bits);
    }
  }
  return text + " }\n";
}

std::string Batch::spirv(Language language) const {
  const bool is_glsl = language == Language::kGlsl;
  std::string calls;
  std::size_t word = 0;
  for (const backend::EntryPoint& entry : unit_.entry_points()) {
    calls += shader_call(entry, language, word);
    word += material::word_count(entry.type);
  }
  calls += distribution_calls(language, word);
  std::string source = is_glsl
                           ? "#version 450\nlayout(binding = 0) buffer Buffer { int words[]; };\n"
                             "layout(local_size_x = 1) in;\n#define Row vec4\n#define float3 vec3\n"
                           : "RWStructuredBuffer<int> words : register(u0);\n#define Row float4\n";
  source += unit_.generate(language).source +
            fmt::format(R"(
int mdl_argument_word(int index) {{ return words[index]; }}
int mdl_resource_word(int index) {{ return words[{} + index]; }}
int mdl_read_only_word(int index) {{ return words[index]; }}
#define point_float(n) mdl_float(words[first + n])
#define point_vector(n) float3(point_float(3 * n), point_float(3 * n + 1), point_float(3 * n + 2))
void run_point(int first, int result) {{
  MdlState state;
  state.arguments = {};
  state.ro_data_segment = {};
  {}{}
}}
{} {{ run_point(int(id.x) * {}, {} + int(id.x) * {}); }}
)",
                        resources_, arguments_, read_only_, state_setup(false), calls,
                        is_glsl ? "#define id gl_GlobalInvocationID\nvoid main()"
                                : "[numthreads(1, 1, 1)] void main(uint3 id : SV_DispatchThreadID)",
                        kPointWords, results_, kinds_.size());
  const ScratchFolder folder;
  Command command = {{"glslangValidator", "-V", "-Od", "-S", "comp", "-o", folder / "a.spv",
                      folder.write("a.txt", source)}};
  if (!is_glsl) command.arguments.insert(command.arguments.end(), {"-D", "-e", "main"});
  run_checked(command);
  return read_file(folder / "a.spv");
}

Words Batch::run_on_mesa(Language language) const {
  Words buffer = buffer_;
  run_compute_shader(VulkanDevice::kSoftware, spirv(language), point_count_, buffer);
  return results_in(buffer.data());
}

void Batch::save_for_gpu(const std::string& folder, const Words& expected) const {
  std::filesystem::create_directories(folder);
  write_file(folder + "/code.ptx",
             read_file(toolchain::compile_library(cpp_source(), toolchain::LibraryFormat::kPtx)));
  write_file(folder + "/glsl.spv", spirv(Language::kGlsl));
  write_file(folder + "/hlsl.spv", spirv(Language::kHlsl));
  write_file(folder + "/buffer", as_bytes(buffer_));
  write_file(folder + "/expected", as_bytes(expected));
  write_file(folder + "/layout", fmt::format("{} {} {}\n", point_count_, kPointWords, kinds_));
}

void Batch::expect_agreement(const std::string& name) const {
  const Words expected = run_natively();
  EXPECT_TRUE(same_bits(expected, run_on_chip(), kinds_)) << name << " on TRaX";
  for (const Language language : {Language::kGlsl, Language::kHlsl}) {
    const std::string label = name + (language == Language::kGlsl ? ".glsl" : ".hlsl");
    const double error = largest_error(expected, run_on_mesa(language), kinds_);
    EXPECT_LE(error, kShaderTolerance) << label;
    testing::Test::RecordProperty(label, fmt::format("{:.2g}", error));
  }
  if (const char* jobs = std::getenv("TRAXLAB_GPU_JOBS")) {
    save_for_gpu(fmt::format("{}/{}", jobs, name), expected);
  }
}

}  // namespace traxlab::test
