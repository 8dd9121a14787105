#pragma once

#include <span>
#include <vector>

#include "compiler/backend/native_code.hpp"
#include "workloads/baking/baker.hpp"

namespace traxlab::baking {

/// Compiled code for some values of a material, which any number of threads may run.
class Probe {
 public:
  Probe(const material::CompiledMaterial& material, const std::vector<Request>& requests,
        float time);

  /// Of all the values.
  int size() const { return starts_.back(); }
  /// Where that request's channels start among them.
  int start(std::size_t request) const { return starts_[request]; }

  /// Directions come out in the point's tangent space, with length 1.
  void evaluate(const Vertex& point, Vec3 face_normal, std::span<float> values) const;

 private:
  std::vector<int> starts_ = {0};
  std::vector<int> directions_;  // where each starts
  float time_;
  std::vector<std::uint32_t> resources_;
  std::optional<backend::NativeCode> code_;
  MdlFunction* function_ = nullptr;
};

int channel_count(const ir::Type* type);

}  // namespace traxlab::baking
