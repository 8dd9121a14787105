// The values that texture files decode to. The files are put together here, from their formats'
// specifications, so that no library's writer can share a mistake with its reader.
#include <fmt/core.h>

#include <bit>
#include <boost/crc.hpp>

#include "compiler/backend/textures/image_file.hpp"
#include "tests/compiler/backend/fixture.hpp"

namespace traxlab::test {
namespace {

using namespace std::string_literals;

template <class... Numbers>
std::string little_endian(Numbers... numbers) {
  return (std::string(reinterpret_cast<const char*>(&numbers), sizeof numbers) + ...);
}

std::string big_endian(std::uint32_t number, int bytes) {
  const std::string text = little_endian(number);
  return {text.rend() - bytes, text.rend()};
}

std::string png_chunk(const std::string& type, const std::string& data) {
  boost::crc_32_type crc;
  crc.process_bytes((type + data).data(), type.size() + data.size());
  return big_endian(data.size(), 4) + type + data + big_endian(crc.checksum(), 4);
}

/// One texel of 16-bit samples, in a block that is stored and not compressed.
std::string deep_png(char color_type, const std::vector<std::uint32_t>& samples) {
  std::string row(1, '\0');
  for (const std::uint32_t sample : samples) row += big_endian(sample, 2);
  std::uint32_t sum = 1, sum_of_sums = 0;
  for (const unsigned char byte : row) sum_of_sums += sum += byte;
  const auto size = static_cast<std::uint16_t>(row.size());
  return "\x89PNG\r\n\x1a\n" +
         png_chunk("IHDR", big_endian(1, 4) + big_endian(1, 4) + '\x10' + color_type + "\0\0\0"s) +
         png_chunk("IDAT", "\x78\1\1" + little_endian(size, static_cast<std::uint16_t>(~size)) +
                               row + big_endian(sum_of_sums << 16 | sum, 4)) +
         png_chunk("IEND", "");
}

/// One column of two rows. A channel holds its number above, and ten times that below.
struct ExrPart {
  std::map<std::string, float> channels;
  std::string name = {};
  bool is_bottom_first = false;
  bool is_tiled = false;

  std::string header() const {
    const auto attribute = [](const std::string& key, const char* type, const std::string& value) {
      return key + '\0' + type + '\0' + little_endian(static_cast<int>(value.size())) + value;
    };
    std::string list;
    for (const auto& channel : channels) list += channel.first + '\0' + little_endian(2, 0, 1, 1);
    std::string text = attribute("channels", "chlist", list + '\0') +
                       attribute("compression", "compression", "\0"s) +
                       attribute("dataWindow", "box2i", little_endian(0, 0, 0, 1)) +
                       attribute("displayWindow", "box2i", little_endian(0, 0, 0, 1)) +
                       attribute("lineOrder", "lineOrder", little_endian(is_bottom_first)) +
                       attribute("pixelAspectRatio", "float", little_endian(1.F)) +
                       attribute("screenWindowCenter", "v2f", little_endian(0.F, 0.F)) +
                       attribute("screenWindowWidth", "float", little_endian(1.F));
    if (is_tiled) text += attribute("tiles", "tiledesc", little_endian(1, 1, '\0'));
    if (name.empty()) return text + '\0';
    return text + attribute("name", "string", name) + attribute("type", "string", "scanlineimage") +
           attribute("chunkCount", "int", little_endian(2)) + '\0';
  }

  std::string chunk(int y) const {
    std::string data;
    for (const auto& [channel, value] : channels)
      data += little_endian(y == 0 ? value : 10 * value);
    return (is_tiled ? little_endian(0, y, 0, 0) : little_endian(y)) +
           little_endian(static_cast<int>(data.size())) + data;
  }
};

std::string exr_file(const std::vector<ExrPart>& parts) {
  const bool has_parts = parts.size() > 1;
  std::string head = "v/1\1" + little_endian(has_parts ? 0x1002 : parts[0].is_tiled ? 0x202 : 2);
  for (const ExrPart& part : parts) head += part.header();
  if (has_parts) head += '\0';
  const std::size_t start = head.size() + 2 * sizeof(std::uint64_t) * parts.size();
  std::string chunks;
  for (int i = 0; i < std::ssize(parts); ++i) {
    std::array<std::uint64_t, 2> offsets = {};
    for (const int y : parts[i].is_bottom_first ? std::array{1, 0} : std::array{0, 1}) {
      offsets[y] = start + chunks.size();
      chunks += (has_parts ? little_endian(i) : "") + parts[i].chunk(y);
    }
    head += little_endian(offsets[0], offsets[1]);
  }
  return head + chunks;
}

/// One column of two rows.
std::string float_dds(std::uint32_t four_cc, const std::string& rest) {
  std::array<std::uint32_t, 32> header = {0x20534444, 124, 0, 2, 1};
  header[19] = 32, header[20] = 4, header[21] = four_cc;
  return little_endian(header) + rest;
}

class ImageFiles : public testing::Test {
 protected:
  /// Red, green, blue and alpha, from the bottom row up.
  std::vector<float> decoded(const std::string& contents, const std::string& selector = "",
                             ir::Gamma gamma = ir::Gamma::kDefault) {
    ir::Resource resource = {"image", folder_.write("image", contents)};
    resource.gamma = gamma;
    resource.selector = selector;
    const backend::Image image = backend::read_image(
        resource.file, ir::Value::of_resource(ir::basic_type(ir::TypeKind::kTexture2d), resource));
    std::vector<float> values;
    for (std::size_t i = 0; i < image.texel_count(); ++i) {
      std::ranges::copy(image.texel(i), std::back_inserter(values));
    }
    return values;
  }

  ScratchFolder folder_;
};

TEST_F(ImageFiles, APngKeepsAllSixteenBits) {
  constexpr float kStep = 1.F / 65535;
  const std::string rgba = deep_png(6, {1, 0x8000, 0xFFFE, 0x1234});
  EXPECT_THAT(decoded(rgba, "", ir::Gamma::kLinear),
              AreNear({kStep, 0x8000 * kStep, 0xFFFE * kStep, 0x1234 * kStep}, 1e-7F));
  EXPECT_THAT(decoded(rgba),
              AreNear({kStep / 12.92F, 0.214048F, 0.999965F, 0x1234 * kStep}, 1e-6F));
  EXPECT_THAT(decoded(deep_png(0, {0x0102}), "", ir::Gamma::kLinear),
              AreNear({258 * kStep, 258 * kStep, 258 * kStep, 1}, 1e-7F));
}

TEST_F(ImageFiles, APpmOfSixteenBitsIsRefused) {
  EXPECT_THAT(decoded("P6 1 1 255\n\x33\x66\xff", "", ir::Gamma::kLinear),
              AreNear({0.2F, 0.4F, 1, 1}));
  EXPECT_THAT([&] { decoded("P6 1 1 65535\nabcdef"); }, RefusesWith("16-bit"));
}

TEST_F(ImageFiles, AnImageThatIsCutShortIsRefused) {
  using Halves = std::array<std::uint16_t, 9>;
  const std::string files[] = {
      "BM" + little_endian(61, 0, 54, 40, 1, 2, 1 | 24 << 16, 0, 8, 0, 0, 0, 0) + "333 333",
      little_endian(Halves{0, 10, 0, 0, 0, 0, 1, 2, 24}) +
          "\x81"
          "333",  // a TGA of one run
      little_endian(Halves{0x100, 1, 0x100, 0x1800, 0, 0, 1, 2, 8}) + "333\0\0"s,  // of a palette
      exr_file({{{{"Y", 0.2F}}}})};
  for (const std::string& file : files) {
    EXPECT_FLOAT_EQ(decoded(file, "", ir::Gamma::kLinear).at(4), 0.2F);
    EXPECT_THAT([&] { decoded(file.substr(0, file.size() - 1)); }, RefusesWith("cut short"));
  }
}

TEST_F(ImageFiles, RadianceFilesAreLinearAndKeepTheirRange) {
  EXPECT_THAT(
      decoded("#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 2 +X 1\n\x80\x40\x20\x8a\xc0\x80\x40\x7f"),
      AreNear({0.375, 0.25, 0.125, 1, 512, 256, 128, 1}));
}

TEST_F(ImageFiles, ADdsHoldsFloatsOrHalves) {
  constexpr std::uint32_t kRgbaFloats = 116, kRgbaHalves = 113, kDx10 = 0x30315844;
  EXPECT_THAT(
      decoded(float_dds(kRgbaFloats, little_endian(5.F, -1.F, .25F, .5F, 6.F, 7.F, 8.F, 9.F))),
      AreNear({6, 7, 8, 9, 5, -1, 0.25, 0.5}));
  const std::array<std::uint16_t, 8> halves = {0x3C00, 0xC000, 0x7BFF, 0x3800, 1, 0x400, 0x3555, 0};
  EXPECT_THAT(decoded(float_dds(kRgbaHalves, little_endian(halves))),
              AreNear({0x1p-24, 0x1p-14, 1365.F / 4096, 0, 1, -2, 65504, 0.5}, 0));
  // DXGI_FORMAT_R32_FLOAT, in a two-dimensional texture.
  EXPECT_THAT(decoded(float_dds(kDx10, little_endian(41, 3, 0, 1, 0, 2.F, 3.F))),
              AreNear({3, 3, 3, 1, 2, 2, 2, 1}));
}

TEST_F(ImageFiles, AnExrSelectorNamesALayerOrAChannel) {
  ExrPart part = {{{"Z", 4}, {"depth.Z", 5}, {"mask.A", 6}}};
  float value = 0;
  for (const std::string layer : {"", "AO.", "light1.", "light1.specular."}) {
    for (const char channel : {'R', 'G', 'B'}) part.channels[layer + channel] = ++value;
  }
  const std::string file = exr_file({part});
  const auto top = [&](const std::string& selector) {
    const std::vector<float> values = decoded(file, selector);
    return std::vector(values.begin() + 4, values.end());
  };
  EXPECT_THAT(decoded(file), AreNear({10, 20, 30, 1, 1, 2, 3, 1}));
  EXPECT_THAT(top("G"), AreNear({2, 2, 2, 1}));
  EXPECT_THAT(top("Z"), AreNear({4, 4, 4, 1}));
  EXPECT_THAT(top("depth"), AreNear({5, 5, 5, 1}));
  EXPECT_THAT(top("depth.Z"), AreNear({5, 5, 5, 1}));
  EXPECT_THAT(top("mask.A"), AreNear({6, 6, 6, 1}));
  EXPECT_THAT(top("light1"), AreNear({7, 8, 9, 1}));
  EXPECT_THAT(top("light1.specular.R"), AreNear({10, 10, 10, 1}));
  EXPECT_THAT([&] { top("light"); }, RefusesWith("\"light\". Its channels: \"AO.B\", "));
  EXPECT_THAT([&] { decoded(exr_file({{{{"a.R", 1}}}})); }, RefusesWith("a selector must name"));
}

TEST_F(ImageFiles, AnExrIsTheSameInAnyOrderAndInTilesOrParts) {
  const std::map<std::string, float> grey = {{"Y", 2}};
  const std::vector<float> expected = {20, 20, 20, 1, 2, 2, 2, 1};
  EXPECT_THAT(decoded(exr_file({{grey}})), AreNear(expected));
  EXPECT_THAT(decoded(exr_file({{.channels = grey, .is_bottom_first = true}})), AreNear(expected));
  EXPECT_THAT(decoded(exr_file({{.channels = grey, .is_tiled = true}})), AreNear(expected));
  const std::string parts = exr_file({{{{"Y", 7}}, "first"}, {grey, "second"}});
  EXPECT_THAT(decoded(parts, "second"), AreNear(expected));
  EXPECT_THAT(decoded(parts, "second.Y"), AreNear(expected));
  EXPECT_EQ(decoded(parts).front(), 70);
  EXPECT_THAT([&] { decoded(parts.substr(0, 100)); }, RefusesWith("cannot decode it"));
}

}  // namespace
}  // namespace traxlab::test
