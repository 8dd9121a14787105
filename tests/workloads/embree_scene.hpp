// Made-up meshes, and Embree's hits in them.
#pragma once

#if __has_include(<embree4/rtcore.h>)
#include <embree4/rtcore.h>
#else
#include <embree3/rtcore.h>
#endif

#include <array>
#include <random>

#include "workloads/scene/scene.hpp"

namespace traxlab::scene {

class Random {
 public:
  float number() { return static_cast<float>(engine_() >> 8) * 0x1p-24F; }
  Vec3 vector() { return {2 * number() - 1, 2 * number() - 1, 2 * number() - 1}; }

 private:
  std::mt19937 engine_{7};
};

inline void add_triangle(Mesh& mesh, Vec3 a, Vec3 b, Vec3 c) {
  const auto first = static_cast<std::uint32_t>(mesh.positions.size());
  mesh.positions.insert(mesh.positions.end(), {a, b, c});
  mesh.triangles.push_back({{first, first + 1, first + 2}});
}

/// Triangles of many sizes. If `flat`, each is across an axis, so that its box has no thickness.
inline Mesh soup(int count, float scale, Vec3 centre, bool flat) {
  Random random;
  Mesh mesh;
  for (int i = 0; i < count; ++i) {
    const Vec3 place = random.vector();
    const float size = 0.02F + 0.3F * std::pow(random.number(), 4.F);
    const auto corner = [&] {
      Vec3 step = random.vector() * size;
      if (flat) (i % 3 == 0 ? step.x : i % 3 == 1 ? step.y : step.z) = 0;
      return centre + (place + step) * scale;
    };
    const std::array corners{corner(), corner(), corner()};
    add_triangle(mesh, corners[0], corners[1], corners[2]);
  }
  return mesh;
}

inline Scene scene_of(Mesh mesh) {
  Scene scene;
  scene.bvh = build_bvh(mesh);
  scene.mesh = std::move(mesh);
  scene.view.eye = scene.bvh.nodes[0].box.centre();
  return scene;
}

class EmbreeScene {
 public:
  explicit EmbreeScene(const Mesh& mesh) {
    RTCGeometry geometry = rtcNewGeometry(device_, RTC_GEOMETRY_TYPE_TRIANGLE);
    const auto fill = [&](RTCBufferType type, RTCFormat format, const auto& items) {
      using Item = std::decay_t<decltype(items[0])>;
      void* buffer = rtcSetNewGeometryBuffer(geometry, type, 0, format, sizeof(Item), items.size());
      std::copy(items.begin(), items.end(), static_cast<Item*>(buffer));
    };
    fill(RTC_BUFFER_TYPE_VERTEX, RTC_FORMAT_FLOAT3, mesh.positions);
    fill(RTC_BUFFER_TYPE_INDEX, RTC_FORMAT_UINT3, mesh.triangles);
    rtcCommitGeometry(geometry);
    rtcAttachGeometry(scene_, geometry);
    rtcReleaseGeometry(geometry);
    rtcSetSceneFlags(scene_, RTC_SCENE_FLAG_ROBUST);
    rtcCommitScene(scene_);
  }
  EmbreeScene(const EmbreeScene&) = delete;
  EmbreeScene& operator=(const EmbreeScene&) = delete;
  ~EmbreeScene() {
    rtcReleaseScene(scene_);
    rtcReleaseDevice(device_);
  }

  RTCRayHit trace(Vec3 from, Vec3 direction) const {
    RTCRayHit result{};
    constexpr float kNear = 1e-20F;  // like ours, it must not hit the plane that it starts on
    const auto [x, y, z] = direction;
    result.ray = {from.x, from.y, from.z, kNear, x, y, z, 0, 1e30F, ~0U, 0, 0};
    result.hit.geomID = result.hit.primID = RTC_INVALID_GEOMETRY_ID;
#if RTC_VERSION_MAJOR >= 4
    rtcIntersect1(scene_, &result);
#else
    RTCIntersectContext context;
    rtcInitIntersectContext(&context);
    rtcIntersect1(scene_, &context, &result);
#endif
    return result;
  }

 private:
  RTCDevice device_ = rtcNewDevice("threads=1");
  RTCScene scene_ = rtcNewScene(device_);
};

}  // namespace traxlab::scene
