#include "workloads/scene/gltf/document.hpp"

#include <algorithm>
#include <cstring>
#include <nlohmann/json.hpp>

#include "support/error.hpp"
#include "support/files.hpp"
#include "support/text.hpp"
#include "workloads/scene/gltf/schema.hpp"
#include "workloads/scene/line_reader.hpp"
#include "workloads/scene/referenced_file.hpp"

namespace traxlab::scene::gltf {
namespace {

namespace fs = std::filesystem;
using Bytes = std::vector<unsigned char>;

constexpr std::string_view kKnownExtensions[] = {
    "EXT_mesh_gpu_instancing", "KHR_lights_punctual",
    "KHR_materials_clearcoat", "KHR_materials_emissive_strength",
    "KHR_materials_ior",       "KHR_materials_sheen",
    "KHR_materials_specular",  "KHR_materials_transmission",
    "KHR_materials_unlit",     "KHR_materials_volume",
    "KHR_mesh_quantization",   "KHR_texture_transform"};

struct Chunks {
  std::string_view json, binary;
};

/// A GLB is known by its first bytes, whatever it is called.
Chunks split_chunks(const fs::path& path, std::string_view file) {
  if (!file.starts_with("glTF")) return {file, {}};
  const auto take = [&](std::size_t count) {
    if (count > file.size()) throw InputError(path, "the GLB file is cut short");
    const std::string_view taken = file.substr(0, count);
    file.remove_prefix(count);
    return taken;
  };
  const auto take_word = [&] {
    std::uint32_t word = 0;
    std::memcpy(&word, take(4).data(), 4);
    return word;
  };
  const auto take_chunk = [&](std::string_view kind) {
    const std::uint32_t length = take_word();
    const bool is_wanted = take(4).starts_with(kind);
    return take(length).substr(0, is_wanted ? length : 0);
  };
  take_word();
  if (const std::uint32_t version = take_word(); version != 2) {
    throw InputError(path, fmt::format("it is a GLB of version {}; only 2 can be read", version));
  }
  take_word();
  Chunks chunks{take_chunk("JSON"), {}};
  if (file.size() >= 8) chunks.binary = take_chunk("BIN");
  return chunks;
}

nlohmann::json parse_json(const fs::path& path, std::string_view text) {
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF")) {
    throw InputError(path, "it is UTF-16, and glTF must be UTF-8");
  }
  try {
    return nlohmann::json::parse(text);
  } catch (const nlohmann::json::parse_error& error) {
    const std::string_view message = error.what();
    const std::size_t cause = message.find(": ") + 2;
    throw InputError(path, 1 + std::ranges::count(text.substr(0, error.byte - 1), '\n'),
                     fmt::format("not glTF's JSON: {}",
                                 message.substr(cause, message.find("; last read") - cause)));
  } catch (const nlohmann::json::out_of_range&) {
    throw InputError(path, "a number in it is too large");
  }
}

void check_version(const fs::path& path, const nlohmann::json& root) {
  const nlohmann::json::json_pointer pointer("/asset/version");
  if (!root.contains(pointer) || !root[pointer].is_string()) return;  // the schema says so
  if (const std::string version = root[pointer]; !version.starts_with("2.")) {
    throw InputError(path, fmt::format("it is glTF {}; only 2 can be read", in_quotes(version)));
  }
}

/// Many buffers may name one file.
void check_buffer_lengths(const fs::path& path, const nlohmann::json& buffers) {
  constexpr SizeLimit kAllBuffers = {"a model, with all its buffers,"};
  std::uint64_t total = 0;
  for (const nlohmann::json& buffer : buffers) {
    kAllBuffers.check(path, total += buffer["byteLength"].get<std::uint64_t>());
  }
}

/// We load the buffers, and tinygltf takes them in turn as if they were its files.
template <class Callbacks = tinygltf::FsCallbacks>
Callbacks handing_over(std::span<Bytes>& buffers) {
  using Left = std::span<Bytes>;
  Callbacks files{};
  files.user_data = &buffers;
  files.FileExists = [](const std::string&, void* left) {
    return !static_cast<Left*>(left)->empty();
  };
  files.ExpandFilePath = [](const std::string& name, void*) { return name; };
  files.ReadWholeFile = [](Bytes* out, std::string*, const std::string&, void* user_data) {
    Left& left = *static_cast<Left*>(user_data);
    *out = std::move(left.front());
    left = left.subspan(1);
    return true;
  };
  // Later versions of tinygltf ignore the callbacks unless they have these two.
  files.WriteWholeFile = [](std::string*, const std::string&, const Bytes&, void*) {
    return false;
  };
  if constexpr (requires { files.GetFileSizeInBytes; }) {
    files.GetFileSizeInBytes = [](std::size_t* size, std::string*, const std::string&, void* left) {
      *size = static_cast<Left*>(left)->front().size();
      return true;
    };
  }
  return files;
}

tinygltf::Model load_model(const fs::path& path, const std::string& text,
                           std::span<Bytes> buffers) {
  tinygltf::TinyGLTF loader;
  loader.SetFsCallbacks(handing_over(buffers));
  tinygltf::Model model;
  std::string error, ignored;
  // It notes some faults in `error` and carries on without the part.
  if (!loader.LoadASCIIFromString(&model, &error, &ignored, text.data(), text.size(), "") ||
      !error.empty()) {
    throw InputError(path, std::string(trim(error.substr(0, error.find('\n')))));
  }
  return model;
}

}  // namespace

Document::Document(fs::path path, LoadReport& report) : path_(std::move(path)), report_(report) {
  const std::string file = read_file(path_);
  report.add_file(path_);
  const Chunks chunks = split_chunks(path_, file);
  nlohmann::json root = parse_json(path_, chunks.json);
  check_version(path_, root);
  check_and_prune(path_, root);
  const std::vector<std::string> none;
  check_extensions(root.value("extensionsRequired", none), root.value("extensionsUsed", none));

  check_buffer_lengths(path_, root["buffers"]);
  std::vector<Bytes> buffers;
  for (nlohmann::json& buffer : root["buffers"]) {
    const std::string where = fmt::format("buffers[{}]", buffers.size());
    const bool is_chunk = buffers.empty() && !buffer.contains("uri");
    Bytes& bytes = buffers.emplace_back(is_chunk ? Bytes(chunks.binary.begin(), chunks.binary.end())
                                                 : buffer_bytes(buffer.value("uri", ""), where));
    const std::size_t length = buffer["byteLength"];
    if (length == 0 || length > bytes.size()) {
      fail(where, fmt::format("its byteLength is {}, and it has {} bytes", length, bytes.size()));
    }
    bytes.resize(length);
    if (length < bytes.capacity() / 2) bytes.shrink_to_fit();
    buffer["uri"] = where;
  }
  // It is optional, but tinygltf requires it.
  for (nlohmann::json& skin : root["skins"]) skin.emplace("inverseBindMatrices", -1);
  // tinygltf would read and decode every image, used or not.
  const nlohmann::json images = std::exchange(root["images"], nullptr);
  model_ = load_model(path_, root.dump(), buffers);
  for (const nlohmann::json& image : images) {
    model_.images.emplace_back().uri = image.value("uri", "");
    model_.images.back().bufferView = image.value("bufferView", -1);
  }
}

void Document::check_extensions(const std::vector<std::string>& required,
                                const std::vector<std::string>& used) {
  const auto is_known = [](std::string_view name) {
    return std::ranges::count(kKnownExtensions, name) > 0;
  };
  for (const std::string& name : required) {
    if (!is_known(name)) fail("extensionsRequired", in_quotes(name) + " is not supported");
  }
  for (const std::string& name : used) {
    if (!is_known(name)) warn("extensionsUsed", in_quotes(name) + " is passed over");
  }
}

void Document::fail(const std::string& where, const std::string& cause) const {
  throw InputError(path_, where + ": " + cause);
}

void Document::warn(const std::string& where, const std::string& cause) {
  if (warned_.size() < LoadReport::kMaxWarnings && warned_.insert(cause).second) {
    report_.warnings.push_back(fmt::format("{}: {}: {}", path_.string(), where, cause));
  }
}

void Document::check_index(int index, std::size_t count, const std::string& where) const {
  if (index >= 0 && static_cast<std::size_t>(index) < count) return;
  fail(where, index < 0
                  ? "it is missing"
                  : fmt::format("index {} is out of range: the file has {} of them", index, count));
}

std::span<const unsigned char> Document::view_bytes(int index, const std::string& where) const {
  const tinygltf::BufferView& view = at(model_.bufferViews, index, where + ".bufferView");
  const std::string name = fmt::format("bufferViews[{}]", index);
  const Bytes& buffer = at(model_.buffers, view.buffer, name + ".buffer").data;
  if (view.byteOffset + view.byteLength > buffer.size()) {
    fail(name, fmt::format("it runs past the {} bytes of its buffer", buffer.size()));
  }
  return std::span(buffer).subspan(view.byteOffset, view.byteLength);
}

fs::path Document::outside_file(const std::string& uri, const std::string& where) {
  if (uri.empty()) fail(where, "it has no uri");
  // Some exporters do not encode a % in a name.
  for (const std::string& name : {percent_decoded(uri), uri}) {
    if (const std::optional<fs::path> found = find_referenced_file(path_.parent_path(), name)) {
      report_.add_file(*found);
      return *found;
    }
  }
  fail(where, "cannot find the file " + in_quotes(percent_decoded(uri)));
}

Bytes Document::buffer_bytes(const std::string& uri, const std::string& where) {
  if (!uri.starts_with("data:")) {
    const std::string file = read_file(outside_file(uri, where));
    return {file.begin(), file.end()};
  }
  // tinygltf knows only a few media types, and the bytes say what they are anyway.
  const std::size_t encoding = uri.find(";base64,");
  Bytes bytes;
  std::string type;
  if (encoding == std::string::npos ||
      !tinygltf::DecodeDataURI(&bytes, type, "data:application/octet-stream" + uri.substr(encoding),
                               0, false)) {
    fail(where, "its data URI holds no base64");
  }
  return bytes;
}

const ImageSource& Document::image(int index, const std::string& where) {
  const tinygltf::Image& image = at(model_.images, index, where);
  if (const auto found = images_.find(index); found != images_.end()) return found->second;
  const std::string name = fmt::format("images[{}]", index);
  if (image.bufferView < 0 && !image.uri.starts_with("data:")) {
    return images_[index] = {outside_file(image.uri, name)};
  }
  const auto inside = [&](std::span<const unsigned char> bytes) {
    return ImageSource{path_.string() + '#' + name,
                       std::make_shared<std::string>(bytes.begin(), bytes.end())};
  };
  return images_[index] = image.bufferView < 0 ? inside(buffer_bytes(image.uri, name))
                                               : inside(view_bytes(image.bufferView, name));
}

const tinygltf::Value& member(const tinygltf::Value& object, const std::string& name) {
  return member(object.Get<tinygltf::Value::Object>(), name);
}

const tinygltf::Value& member(const tinygltf::ExtensionMap& extensions, const std::string& name) {
  static const tinygltf::Value kAbsent;
  const auto found = extensions.find(name);
  return found == extensions.end() ? kAbsent : found->second;
}

}  // namespace traxlab::scene::gltf
