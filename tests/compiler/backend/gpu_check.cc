// gpu_check FOLDER: runs on an NVIDIA GPU the PTX, GLSL and HLSL that backend_test leaves in
// $TRAXLAB_GPU_JOBS, and compares each with x86-64. It needs the driver and Vulkan's loader alone.
#include <dlfcn.h>

#include <cstdio>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <set>
#include <sstream>

#include "tests/compiler/backend/agreement.hpp"
#include "tests/compiler/backend/vulkan.hpp"

namespace {

namespace fs = std::filesystem;
using namespace traxlab::test;
using Words = std::vector<std::uint32_t>;

/// Block i calls run_point for point i. The last three parameters are in bytes.
constexpr const char* kKernel = R"(.version 6.0
.target sm_70
.address_size 64
.extern .func run_point(.param .b64 a, .param .b64 b, .param .b64 c, .param .b64 d, .param .b64 e);
.visible .entry run_points(.param .u64 buffer, .param .u32 point_size, .param .u32 results,
                           .param .u32 result_size) {
  .reg .b32 %i, %size, %offset;
  .reg .b64 %buffer, %point, %result;
  mov.u32 %i, %ctaid.x;
  ld.param.u64 %buffer, [buffer];
  ld.param.u32 %size, [point_size];
  mad.wide.u32 %point, %i, %size, %buffer;
  ld.param.u32 %size, [result_size];
  ld.param.u32 %offset, [results];
  mad.wide.u32 %result, %i, %size, %buffer;
  mad.wide.u32 %result, %offset, 1, %result;
  call run_point, (%result, %buffer, %buffer, %point, %buffer);
  ret;
})";

std::string contents_of(const fs::path& file) {
  std::ostringstream text;
  text << std::ifstream(file, std::ios::binary).rdbuf();
  return text.str();
}

Words words_of(const fs::path& file) {
  const std::string bytes = contents_of(file);
  Words words(bytes.size() / 4);
  std::memcpy(words.data(), bytes.data(), 4 * words.size());
  return words;
}

/// A function of CUDA's driver API. Each argument must have its parameter's size.
template <class... Arguments>
void cuda(const char* name, Arguments... arguments) {
  static void* const kDriver = dlopen("libcuda.so.1", RTLD_NOW);
  if (kDriver == nullptr) throw std::runtime_error("there is no CUDA driver");
  const int status = reinterpret_cast<int (*)(Arguments...)>(dlsym(kDriver, name))(arguments...);
  if (status != 0) throw std::runtime_error(name + (" gave error " + std::to_string(status)));
}

void* link_kernel(const std::string& ptx) {
  constexpr int kInputPtx = 1;
  void *context = nullptr, *link = nullptr, *cubin = nullptr, *module = nullptr, *kernel = nullptr;
  std::size_t size = 0;
  cuda("cuInit", 0);
  cuda("cuDevicePrimaryCtxRetain", &context, 0);
  cuda("cuCtxSetCurrent", context);
  cuda("cuLinkCreate_v2", 0, nullptr, nullptr, &link);
  for (const char* text : {kKernel, ptx.c_str()}) {
    cuda("cuLinkAddData_v2", link, kInputPtx, text, std::strlen(text) + 1, "", 0, nullptr, nullptr);
  }
  cuda("cuLinkComplete", link, &cubin, &size);
  cuda("cuModuleLoadData", &module, cubin);
  cuda("cuLinkDestroy", link);
  cuda("cuModuleGetFunction", &kernel, module, "run_points");
  return kernel;
}

struct Job {
  explicit Job(const fs::path& path) : folder(path), expected(words_of(path / "expected")) {
    std::ifstream(path / "layout") >> points >> point_words >> kinds;
  }

  void run_ptx(Words& buffer) const {
    void* const kernel = link_kernel(contents_of(folder / "code.ptx"));
    const std::size_t bytes = 4 * buffer.size();
    std::uint64_t memory = 0;
    cuda("cuMemAlloc_v2", &memory, bytes);
    cuda("cuMemcpyHtoD_v2", memory, buffer.data(), bytes);
    std::uint32_t point_size = 4 * point_words, results = points * point_size;
    std::uint32_t result_size = 4 * kinds.size();
    void* parameters[] = {&memory, &point_size, &results, &result_size};
    cuda("cuLaunchKernel", kernel, points, 1, 1, 1, 1, 1, 0, nullptr, +parameters, nullptr);
    cuda("cuMemcpyDtoH_v2", buffer.data(), memory, bytes);
    cuda("cuMemFree_v2", memory);
  }

  /// PTX must give the same bits.
  bool check(const std::string& target) const {
    Words buffer = words_of(folder / "buffer");
    std::string device = "CUDA";
    if (target == "ptx") {
      run_ptx(buffer);
    } else {
      device = run_compute_shader(VulkanDevice::kGpu, contents_of(folder / (target + ".spv")),
                                  points, buffer);
    }
    const auto found = std::span(buffer).subspan(points * point_words, expected.size());
    const double error = largest_error(expected, found, kinds);
    const bool identical = same_bits(expected, found, kinds);
    std::printf("%-24s %-4s %6zu words, error %-8.2g %s(%s)\n", folder.filename().c_str(),
                target.c_str(), expected.size(), error, identical ? "same bits " : "",
                device.c_str());
    const bool agrees = identical || (target != "ptx" && error <= kShaderTolerance);
    if (!agrees) list_differences(found);
    return agrees;
  }

  void list_differences(std::span<const std::uint32_t> found) const {
    constexpr int kMost = 40;
    for (std::size_t i = 0, listed = 0; i < found.size() && listed < kMost; ++i) {
      const auto a = std::bit_cast<float>(expected[i]), b = std::bit_cast<float>(found[i]);
      if (expected[i] == found[i] || std::abs(a - b) < kShaderTolerance) continue;
      std::printf("  point %zu, word %zu: %g for %g\n", i / kinds.size(), i % kinds.size(), b, a);
      ++listed;
    }
  }

  fs::path folder;
  Words expected;
  std::uint32_t points = 0, point_words = 0;
  std::string kinds;
};

}  // namespace

int main(int argc, char** argv) {
  std::error_code unreadable;
  const std::set<fs::path> folders(fs::directory_iterator(argc == 2 ? argv[1] : "", unreadable),
                                   {});
  if (folders.empty()) return std::puts("Usage: gpu_check FOLDER, which must hold jobs"), 2;
  int failures = 0;
  for (const fs::path& folder : folders) {
    for (const char* target : {"ptx", "glsl", "hlsl"}) {
      try {
        failures += Job(folder).check(target) ? 0 : 1;
      } catch (const std::exception& error) {
        std::printf("%s %s: %s\n", folder.filename().c_str(), target, error.what());
        ++failures;
      }
    }
  }
  std::printf("%d failed\n", failures);
  return failures == 0 ? 0 : 1;
}
