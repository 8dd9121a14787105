#include "workloads/scene/gltf/accessor.hpp"

#include <fmt/core.h>

#include <cstring>

#include "workloads/scene/gltf/document.hpp"

namespace traxlab::scene::gltf {
namespace {

template <class Stored>
double load_as(const unsigned char* bytes, bool normalized) {
  Stored stored;
  std::memcpy(&stored, bytes, sizeof stored);
  const auto value = static_cast<double>(stored);
  return normalized ? std::max(value / std::numeric_limits<Stored>::max(), -1.) : value;
}

double load_component(const unsigned char* bytes, int type, bool normalized) {
  switch (type) {
    case TINYGLTF_COMPONENT_TYPE_BYTE:
      return load_as<std::int8_t>(bytes, normalized);
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_BYTE:
      return load_as<std::uint8_t>(bytes, normalized);
    case TINYGLTF_COMPONENT_TYPE_SHORT:
      return load_as<std::int16_t>(bytes, normalized);
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT:
      return load_as<std::uint16_t>(bytes, normalized);
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT:
      return load_as<std::uint32_t>(bytes, normalized);
    default:
      return load_as<float>(bytes, false);
  }
}

bool is_unsigned_type(int type) {
  return type == TINYGLTF_COMPONENT_TYPE_UNSIGNED_BYTE ||
         type == TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT ||
         type == TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT;
}

}  // namespace

Accessor::Accessor(const Document& document, int index)
    : document_(document), where_(fmt::format("accessors[{}]", index)) {
  const tinygltf::Accessor& accessor = document.model().accessors[index];
  count_ = accessor.count;
  if (count_ > 3 * Mesh::kMaxTriangles) {
    document.fail(where_,
                  fmt::format("more elements than the limit of {}", 3 * Mesh::kMaxTriangles));
  }
  components_ = tinygltf::GetNumComponentsInType(accessor.type);
  type_ = accessor.componentType;
  normalized_ = accessor.normalized;
  component_bytes_ = component_bytes(type_);
  if (accessor.bufferView >= 0) {
    const std::size_t size = components_ * component_bytes_;
    stride_ = document.at(document.model().bufferViews, accessor.bufferView, where_ + ".bufferView")
                  .byteStride;
    if (stride_ == 0) stride_ = size;
    if (stride_ < size) document.fail(where_, "its elements are longer than its view's byteStride");
    dense_ = locate(accessor.bufferView, accessor.byteOffset, count_, size, stride_);
  }
  if (accessor.sparse.isSparse) read_sparse(index);
}

std::size_t Accessor::component_bytes(int type) const {
  if (type < TINYGLTF_COMPONENT_TYPE_BYTE || type > TINYGLTF_COMPONENT_TYPE_FLOAT ||
      type == TINYGLTF_COMPONENT_TYPE_INT) {
    document_.fail(where_, fmt::format("{} is not a componentType", type));
  }
  return tinygltf::GetComponentSizeInBytes(type);
}

const unsigned char* Accessor::locate(int view, std::size_t offset, std::size_t count,
                                      std::size_t size, std::size_t stride) const {
  const std::span<const unsigned char> bytes = document_.view_bytes(view, where_);
  const std::size_t end = offset + (count == 0 ? 0 : (count - 1) * stride + size);
  if (end > bytes.size()) {
    document_.fail(where_, fmt::format("it needs {} bytes, and bufferViews[{}] has {}", end, view,
                                       bytes.size()));
  }
  return bytes.data() + offset;
}

void Accessor::read_sparse(int index) {
  const auto& sparse = document_.model().accessors[index].sparse;
  const int type = sparse.indices.componentType;
  const std::size_t count = sparse.count, step = component_bytes(type);
  const std::size_t size = components_ * component_bytes_;
  const unsigned char* const indices =
      locate(sparse.indices.bufferView, sparse.indices.byteOffset, count, step, step);
  sparse_values_ = locate(sparse.values.bufferView, sparse.values.byteOffset, count, size, size);
  double last = -1;
  for (std::size_t i = 0; i < count; ++i) {
    const double element = load_component(indices + i * step, type, false);
    if (!is_unsigned_type(type) || element <= last || element >= static_cast<double>(count_)) {
      document_.fail(where_,
                     "its sparse indices must be unsigned, rising, and less than its count");
    }
    sparse_indices_.push_back(static_cast<std::uint32_t>(last = element));
  }
}

bool Accessor::holds_indices() const { return is_unsigned_type(type_) && !normalized_; }

double Accessor::at(std::size_t element, int component) const {
  const unsigned char* bytes = dense_ == nullptr ? nullptr : dense_ + element * stride_;
  if (const auto found = std::ranges::lower_bound(sparse_indices_, element);
      found != sparse_indices_.end() && *found == element) {
    bytes = sparse_values_ + (found - sparse_indices_.begin()) * components_ * component_bytes_;
  }
  if (bytes == nullptr) return 0;
  const double value = load_component(bytes + component * component_bytes_, type_, normalized_);
  if (!std::isfinite(value)) {
    document_.fail(where_, fmt::format("element {} is infinite or a NaN", element));
  }
  return value;
}

Vec3 Accessor::vector(std::size_t element) const {
  const auto part = [&](int i) { return i < components_ ? static_cast<float>(at(element, i)) : 0; };
  return {part(0), part(1), part(2)};
}

const Accessor& Accessors::get(int index, Shape shape, const std::string& where) {
  document_.check_index(index, document_.model().accessors.size(), where);
  const Accessor& accessor = known_.try_emplace(index, document_, index).first->second;
  if (accessor.components() < shape.fewest_components ||
      accessor.components() > shape.most_components) {
    document_.fail(where,
                   fmt::format("it needs {} numbers for each element, and accessors[{}] has {}",
                               shape.most_components, index, accessor.components()));
  }
  if (accessor.count() < shape.fewest_elements) {
    document_.fail(where, fmt::format("it needs {} elements, and accessors[{}] has {}",
                                      shape.fewest_elements, index, accessor.count()));
  }
  return accessor;
}

const Accessor* Accessors::find(const std::map<std::string, int>& attributes,
                                const std::string& name, Shape shape, const std::string& where) {
  const auto found = attributes.find(name);
  return found == attributes.end() ? nullptr : &get(found->second, shape, where + '.' + name);
}

}  // namespace traxlab::scene::gltf
