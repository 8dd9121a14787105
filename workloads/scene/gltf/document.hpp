// A glTF file as tinygltf reads it, with look-ups that check what tinygltf does not.
#pragma once

#include <tiny_gltf.h>

#include <filesystem>
#include <map>
#include <set>
#include <span>
#include <string>

#include "workloads/scene/pbr.hpp"
#include "workloads/scene/scene.hpp"

namespace traxlab::scene::gltf {

/// Every function throws InputError. `where` names a part of the file, as in "nodes[2].mesh".
class Document {
 public:
  /// Every property that is left has the type and length that the specification gives it.
  Document(std::filesystem::path path, LoadReport& report);

  const tinygltf::Model& model() const { return model_; }

  [[noreturn]] void fail(const std::string& where, const std::string& cause) const;
  /// Each cause is reported once.
  void warn(const std::string& where, const std::string& cause);

  template <class Item>
  const Item& at(const std::vector<Item>& items, int index, const std::string& where) const {
    check_index(index, items.size(), where);
    return items[index];
  }
  void check_index(int index, std::size_t count, const std::string& where) const;

  std::span<const unsigned char> view_bytes(int index, const std::string& where) const;
  /// An outside file is found, but not read.
  const ImageSource& image(int index, const std::string& where);

 private:
  std::filesystem::path outside_file(const std::string& uri, const std::string& where);
  std::vector<unsigned char> buffer_bytes(const std::string& uri, const std::string& where);
  void check_extensions(const std::vector<std::string>& required,
                        const std::vector<std::string>& used);

  std::filesystem::path path_;
  LoadReport& report_;
  tinygltf::Model model_;
  std::map<int, ImageSource> images_;
  std::set<std::string> warned_;
};

/// A property of an extension, or a null value. tinygltf drops those that are empty.
const tinygltf::Value& member(const tinygltf::Value& object, const std::string& name);
const tinygltf::Value& member(const tinygltf::ExtensionMap& extensions, const std::string& name);

}  // namespace traxlab::scene::gltf
