// The one way into OpenEXR. Link traxlab::images.
#pragma once

#include <array>
#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace traxlab {

/// A file whose headers have been read. Each member throws an InputError that names it.
class ExrFile {
 public:
  struct Part {
    std::string name;  ///< may be empty, if it is the only one
    std::vector<std::string> channels;
    int width = 0, height = 0;
  };
  /// The channel of a part that gives each of red, green, blue and alpha, or -1.
  using Channels = std::array<int, 4>;
  static constexpr Channels kNoChannels = {-1, -1, -1, -1};

  /// `bytes` must outlive it.
  ExrFile(std::filesystem::path name, std::string_view bytes);
  ~ExrFile();

  const std::vector<Part>& parts() const { return parts_; }

  /// Of a layer such as "light1.specular", or of none; one channel is grey.
  static Channels select(const Part& part, const std::string& layer);

  /// Fills `texels` with four floats for each, the top row first. An absent alpha is 1.
  void decode(std::size_t part, const Channels& channels, std::span<std::byte> texels);

 private:
  struct Reader;

  std::filesystem::path name_;
  std::unique_ptr<Reader> reader_;
  std::vector<Part> parts_;
};

/// `rgb` has the bottom row first.
std::string encode_rgb_as_exr(std::span<const float> rgb, int width, int height, bool compressed);

}  // namespace traxlab
