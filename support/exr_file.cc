#include "support/exr_file.hpp"

#include <Iex.h>
#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfIO.h>
#include <ImfInputPart.h>
#include <ImfMultiPartInputFile.h>
#include <ImfOutputFile.h>
#include <ImfPartType.h>
#include <ImfStdIO.h>

#include <algorithm>
#include <cstring>
#include <map>

#include "support/error.hpp"

namespace traxlab {
namespace {

constexpr double kMostExrTexels = 1 << 28;
/// Of all channels together, in the rows or the tile that OpenEXR holds at once.
constexpr double kMostExrValuesAtOnce = 1 << 26;
constexpr double kMostRowsInAChunk = 256;
constexpr std::size_t kRgbaBytes = 4 * sizeof(float);

template <class Action>
void decoding(const std::filesystem::path& name, const Action& action) {
  try {
    action();
  } catch (const Iex::BaseExc& error) {
    constexpr std::string_view kNoName = "\"\". ";  // it ends OpenEXR's words about which file
    std::string_view cause = error.what();
    if (const std::size_t at = cause.rfind(kNoName); at != cause.npos) {
      cause.remove_prefix(at + kNoName.size());
    }
    throw InputError(name, fmt::format("cannot decode it: {}", cause));
  }
}

ExrFile::Part part_of(const Imf::Header& header, const std::filesystem::path& name) {
  const Imath::V2i size = header.dataWindow().size() + Imath::V2i(1, 1);
  ExrFile::Part part{header.hasName() ? header.name() : "", {}, size.x, size.y};
  for (auto channel = header.channels().begin(); channel != header.channels().end(); ++channel) {
    part.channels.emplace_back(channel.name());
  }
  const double at_once = header.hasTileDescription()
                             ? std::max<double>(size.x, header.tileDescription().xSize) *
                                   header.tileDescription().ySize
                             : size.x * std::min<double>(size.y, kMostRowsInAChunk);
  if (1.0 * size.x * size.y > kMostExrTexels ||
      at_once * static_cast<double>(part.channels.size()) > kMostExrValuesAtOnce) {
    throw InputError(name, fmt::format("{} x {} texels of {} channels are too many to decode",
                                       size.x, size.y, part.channels.size()));
  }
  return part;
}

}  // namespace

struct ExrFile::Reader {
  class MemoryStream : public Imf::IStream {
   public:
    explicit MemoryStream(std::string_view bytes) : Imf::IStream(""), bytes_(bytes) {}

    bool read(char* out, int count) override {
      if (at_ > bytes_.size() || static_cast<std::size_t>(count) > bytes_.size() - at_) {
        throw Iex::InputExc("It is cut short.");
      }
      at_ += bytes_.copy(out, count, at_);
      return at_ < bytes_.size();
    }
    std::uint64_t tellg() override { return at_; }
    void seekg(std::uint64_t at) override { at_ = at; }

   private:
    std::string_view bytes_;
    std::uint64_t at_ = 0;
  };

  explicit Reader(std::string_view bytes) : stream(bytes) {}

  MemoryStream stream;
  Imf::MultiPartInputFile file{stream, /*numThreads=*/0, /*reconstructChunkOffsetTable=*/false};
};

ExrFile::ExrFile(std::filesystem::path name, std::string_view bytes) : name_(std::move(name)) {
  if (!bytes.starts_with("v/1\1")) throw InputError(name_, "not an EXR image");
  decoding(name_, [&] { reader_ = std::make_unique<Reader>(bytes); });
  const Imf::MultiPartInputFile& file = reader_->file;
  for (int i = 0; i < file.parts(); ++i) {
    parts_.push_back(part_of(file.header(i), name_));
    if (!file.partComplete(i)) throw InputError(name_, "cannot decode it: it was never finished");
  }
}

ExrFile::~ExrFile() = default;

ExrFile::Channels ExrFile::select(const Part& part, const std::string& layer) {
  const std::string prefix = layer.empty() ? "" : layer + ".";
  std::map<std::string, int> members;
  for (int i = 0; i < std::ssize(part.channels); ++i) {
    const std::string& name = part.channels[i];
    if (name == layer) return {i, i, i, -1};
    if (name.starts_with(prefix) && name.find('.', prefix.size()) == std::string::npos) {
      members[name.substr(prefix.size())] = i;
    }
  }
  const auto find = [&](const char* name) { return members.contains(name) ? members[name] : -1; };
  const int grey = members.size() == 1 ? members.begin()->second : find("Y");
  const bool has_color = std::max({find("R"), find("G"), find("B")}) >= 0;
  if (has_color && members.size() > 1) return {find("R"), find("G"), find("B"), find("A")};
  return grey < 0 ? kNoChannels : Channels{grey, grey, grey, find("A")};
}

void ExrFile::decode(std::size_t part, const Channels& channels, std::span<std::byte> texels) {
  const Imf::Header& header = reader_->file.header(static_cast<int>(part));
  if (header.hasType() && Imf::isDeepData(header.type())) {
    throw InputError(name_, "a deep image cannot be read: save it flat");
  }
  for (auto each = header.channels().begin(); each != header.channels().end(); ++each) {
    if (each.channel().xSampling != 1 || each.channel().ySampling != 1) {
      throw InputError(name_, "it has subsampled channels: save it as RGB");
    }
  }
  // A channel can be read into one place only. OpenEXR fills in one that the file lacks.
  Imf::FrameBuffer frame;
  std::array<std::size_t, 4> source{};
  for (std::size_t slot = 0; slot < 4; ++slot) {
    const int channel = channels[slot];
    source[slot] = channel < 0 ? slot : std::ranges::find(channels, channel) - channels.begin();
    if (source[slot] != slot) continue;
    frame.insert(channel < 0 ? fmt::format("\1absent {}", slot) : parts_[part].channels[channel],
                 Imf::Slice::Make(Imf::FLOAT, &texels[slot * sizeof(float)], header.dataWindow(),
                                  kRgbaBytes, 0, 1, 1, slot == 3 ? 1 : 0));
  }
  decoding(name_, [&] {
    Imf::InputPart input(reader_->file, static_cast<int>(part));
    input.setFrameBuffer(frame);
    input.readPixels(header.dataWindow().min.y, header.dataWindow().max.y);
  });
  for (std::size_t slot = 0; slot < 4; ++slot) {
    for (std::size_t at = 0; source[slot] != slot && at < texels.size(); at += kRgbaBytes) {
      std::memcpy(&texels[at + slot * sizeof(float)], &texels[at + source[slot] * sizeof(float)],
                  sizeof(float));
    }
  }
}

std::string encode_rgb_as_exr(std::span<const float> rgb, int width, int height, bool compressed) {
  Imf::Header header(width, height);
  header.compression() = compressed ? Imf::ZIP_COMPRESSION : Imf::NO_COMPRESSION;
  constexpr std::array kNames = {"R", "G", "B"};
  for (const char* name : kNames) header.channels().insert(name, Imf::Channel(Imf::FLOAT));
  const std::size_t row_floats = std::size_t{3} * width;
  std::vector<float> flipped;
  flipped.reserve(rgb.size());
  for (auto row = rgb.end(); row != rgb.begin(); row -= static_cast<std::ptrdiff_t>(row_floats)) {
    flipped.insert(flipped.end(), row - static_cast<std::ptrdiff_t>(row_floats), row);
  }
  Imf::FrameBuffer frame;
  for (std::size_t i = 0; i < kNames.size(); ++i) {
    frame.insert(kNames[i],
                 Imf::Slice::Make(Imf::FLOAT, &flipped[i], header.dataWindow(), 3 * sizeof(float)));
  }
  Imf::StdOSStream bytes;
  {
    Imf::OutputFile file(bytes, header, /*numThreads=*/0);  // its destructor writes the index
    file.setFrameBuffer(frame);
    file.writePixels(height);
  }
  return bytes.str();
}

}  // namespace traxlab
