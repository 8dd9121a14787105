#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "workloads/scene/geometry.hpp"

namespace traxlab::scene::gltf {

class Document;

/// Reads single elements, since many primitives may each use a little of one accessor.
class Accessor {
 public:
  /// Checks that every element lies inside its buffer. Throws InputError.
  Accessor(const Document& document, int index);

  std::size_t count() const { return count_; }
  int components() const { return components_; }
  bool holds_indices() const;

  /// Normalised if the accessor says so. Throws InputError for an infinity or a NaN.
  double at(std::size_t element, int component) const;
  /// The first three components, or two and 0.
  Vec3 vector(std::size_t element) const;

 private:
  /// The first of `count` elements of `size` bytes, `stride` apart.
  const unsigned char* locate(int view, std::size_t offset, std::size_t count, std::size_t size,
                              std::size_t stride) const;
  std::size_t component_bytes(int type) const;
  void read_sparse(int index);

  const Document& document_;
  std::string where_;
  std::size_t count_ = 0;
  int components_ = 0, type_ = 0;
  bool normalized_ = false;
  std::size_t component_bytes_ = 0, stride_ = 0;
  const unsigned char* dense_ = nullptr;  ///< null for zeros
  std::vector<std::uint32_t> sparse_indices_;
  const unsigned char* sparse_values_ = nullptr;
};

/// Checks each accessor once.
class Accessors {
 public:
  explicit Accessors(const Document& document) : document_(document) {}

  struct Shape {
    int fewest_components, most_components;
    std::size_t fewest_elements = 0;
  };

  /// Throws an InputError about `where` unless it has that shape.
  const Accessor& get(int index, Shape shape, const std::string& where);
  /// Null if there is no attribute of that name.
  const Accessor* find(const std::map<std::string, int>& attributes, const std::string& name,
                       Shape shape, const std::string& where);

 private:
  const Document& document_;
  std::map<int, Accessor> known_;
};

}  // namespace traxlab::scene::gltf
