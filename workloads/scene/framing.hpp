// A view and a light for a model that comes without them.
#pragma once

#include "workloads/scene/bvh.hpp"
#include "workloads/scene/mesh.hpp"
#include "workloads/scene/view.hpp"

namespace traxlab::scene {

/// Probes a model with rays, to tell a room from an object.
class Framing {
 public:
  /// Where y is known to be up, only a space with a level floor is a room, and not any hollow.
  Framing(const Mesh& mesh, const Bvh& bvh, bool y_is_up = false);

  /// A square view: of an object from the front, into a room through its missing wall, or else
  /// along the room from inside.
  View view() const;

  /// Under a room's ceiling; for an object, above and to the left of whoever looks at it.
  Vec3 light(const View& view) const;

 private:
  struct Hit {
    float distance = Box::kInfinity;
    bool front = false;
    Vec3 normal = {};  ///< of any length
  };

  Hit cast(Vec3 origin, Vec3 direction) const;
  float clearance(Vec3 origin, Vec3 direction) const;
  std::optional<Vec3> find_room_centre(bool needs_floor) const;
  bool is_open(Vec3 centre, Vec3 side) const;
  View view_of_object() const;
  View view_through(Vec3 side) const;
  View view_inside(Vec3 centre) const;

  const Mesh& mesh_;
  const Bvh& bvh_;
  Box box_;
  std::optional<Vec3> room_centre_;
};

}  // namespace traxlab::scene
