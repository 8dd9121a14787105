#include "workloads/scene/layout.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <memory>

#include "support/error.hpp"
#include "support/files.hpp"
#include "workloads/scene/picture.hpp"
#include "workloads/scene/sampling_tables.hpp"
#include "workloads/scene/scene_layout.hpp"

namespace traxlab::scene {
namespace {

using isa::MemoryImage;

static_assert(std::endian::native == std::endian::little, "memory dumps are little-endian");

constexpr std::uint32_t kMaxSidePixels = 65'536;
constexpr std::uint32_t kMaxCount = 1'000'000'000;
constexpr std::uint32_t kQueueWords = 2;

void check_options(const LayoutOptions& options) {
  const auto check = [](const char* name, std::uint32_t value, std::uint32_t limit) {
    if (value >= 1 && value <= limit) return;
    throw InputError(fmt::format("the {} is {}; it must be from 1 to {}", name, value, limit));
  };
  check("width", options.width, kMaxSidePixels);
  check("height", options.height, kMaxSidePixels);
  check("number of samples", options.num_samples, kMaxCount);
  check("ray depth", options.ray_depth, kMaxCount);
}

/// Takes the addresses of the header, the frame buffer and the z-buffer.
Header start_header(const LayoutOptions& options, AddressCounter& addresses) {
  Header header{};
  for (const auto& [word, side] :
       {std::pair{TRAX_XRES, options.width}, {TRAX_YRES, options.height}}) {
    WordWriter(header, word).put(side, 1 / static_cast<float>(side), static_cast<float>(side));
  }
  WordWriter(header, TRAX_RAY_DEPTH).put(options.ray_depth, options.num_samples, options.epsilon);
  header[TRAX_PACK_SPLIT_AXIS] = options.pack_split_axis ? 1 : 0;
  header[TRAX_TRIANGLES_STORE_EDGES] = options.triangles_store_edges ? 1 : 0;
  const std::uint64_t pixels = std::uint64_t{options.width} * options.height;
  addresses.take(kHeaderWords);
  header[TRAX_START_FB] = addresses.take(3 * pixels);
  header[TRAX_START_ZBUFFER] = addresses.take(pixels);
  header[TRAX_NUM_PIXELS] = pixels;
  return header;
}

void check_room(std::size_t words) {
  if (words + kQueueWords <= MemoryImage::kMaxWords) return;
  throw InputError("the picture, scene and inputs do not fit in the 2 GiB of global memory");
}

std::vector<std::uint32_t> zeroed_words(std::size_t count, const ProgramMemory& program) {
  check_room(count + program.input_words);
  std::vector<std::uint32_t> words;
  words.reserve(count + program.input_words + kQueueWords);
  // One call maps the pages in half the time that a fault for each takes.
  void* first_page = words.data();
  std::size_t bytes = count * sizeof(std::uint32_t);
  if (std::align(getpagesize(), 1, first_page, bytes) != nullptr) {
    madvise(first_page, bytes, MADV_POPULATE_WRITE);
  }
  words.resize(count);
  return words;
}

/// Appends the inputs, and ends the image after them.
MemoryImage finish(std::vector<std::uint32_t> words, const ProgramMemory& program) {
  if (program.append_inputs) program.append_inputs(words);
  check_room(words.size());
  const auto end = static_cast<std::uint32_t>(words.size());
  words[TRAX_END_MEMORY] = end;
  words.resize(end + kQueueWords, end + kQueueWords);  // the head and tail of an empty queue
  MemoryImage image;
  image.free_words = std::min(program.free_words, MemoryImage::kMaxWords - (end + kQueueWords));
  image.ranges = name_ranges(words);
  image.words = std::move(words);
  describe_machine(image, 1, 1);
  return image;
}

}  // namespace

MemoryImage lay_out(const Scene* scene, const LayoutOptions& options) {
  check_options(options);
  AddressCounter addresses;
  Header header = start_header(options, addresses);
  std::optional<SceneLayout> scene_layout;
  if (scene != nullptr) scene_layout.emplace(*scene, options, addresses, header);
  header[TRAX_START_PERMUTE] = addresses.take(kTableWords);
  header[TRAX_START_HAMMERSLEY] = addresses.take(kTableWords);

  std::vector<std::uint32_t> words = zeroed_words(addresses.next(), options.program);
  std::ranges::copy(header, words.begin());
  std::fill_n(&words[header[TRAX_START_ZBUFFER]], header[TRAX_NUM_PIXELS],
              std::bit_cast<std::uint32_t>(1e6F));
  if (scene_layout) scene_layout->write(words);
  write_permutation({words, header[TRAX_START_PERMUTE]});
  write_hammersley_points({words, header[TRAX_START_HAMMERSLEY]});
  return finish(std::move(words), options.program);
}

void describe_machine(MemoryImage& image, std::uint32_t tms_per_l2, std::uint32_t threads_per_tm) {
  const std::uint32_t threads_per_l2 = tms_per_l2 * threads_per_tm;
  image.words[TRAX_NUM_TMS] = tms_per_l2;
  image.words[TRAX_THREADS_PER_L2] = threads_per_l2;
  image.words[TRAX_LOG2_THREADS_PER_L2] = std::bit_width(threads_per_l2) - 1;
  image.words[TRAX_MEM_SIZE] = image.words.size() + image.free_words - 1;
}

void write_memory_dump(const std::filesystem::path& path, std::span<const std::uint32_t> words) {
  const std::size_t count = std::min<std::size_t>(words[TRAX_END_MEMORY], words.size());
  write_file(path, {reinterpret_cast<const char*>(words.data()), count * sizeof(std::uint32_t)});
}

MemoryImage read_memory_dump(const std::filesystem::path& path, const ProgramMemory& program) {
  const std::string bytes =
      read_file(path, {"a memory dump", sizeof(std::uint32_t) * MemoryImage::kMaxWords});
  const std::size_t count = bytes.size() / sizeof(std::uint32_t);
  if (bytes.size() % sizeof(std::uint32_t) != 0 || count < kHeaderWords) {
    throw InputError(
        path, fmt::format("not a memory dump, which is {} or more 32-bit words", kHeaderWords));
  }
  std::vector<std::uint32_t> words = zeroed_words(count, program);
  std::memcpy(words.data(), bytes.data(), bytes.size());
  if (words[TRAX_END_MEMORY] > count) {
    throw InputError(path, fmt::format("cut short, or not a memory dump: its header gives {} words "
                                       "and it has {}",
                                       words[TRAX_END_MEMORY], count));
  }
  const FrameBuffer frame = find_frame_buffer(words);
  if (std::min(frame.width, frame.height) == 0 ||
      std::max(frame.width, frame.height) > kMaxSidePixels ||
      frame.first_word + frame.word_count() > count) {
    throw InputError(path, "not a memory dump: its header gives no frame buffer inside it");
  }
  return finish(std::move(words), program);
}

}  // namespace traxlab::scene
