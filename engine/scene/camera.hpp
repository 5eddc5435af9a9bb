#pragma once

#include <glm/mat3x3.hpp>
#include <glm/vec2.hpp>

#include <functional>
#include <optional>

#include "base/vector.hpp"

namespace corpuscle::scene {

/// Calls its argument with the centre and radius of each of some spheres.
using EachSphere = std::function<void(const std::function<void(dvec3, double)>&)>;

/// Looks at a target. Unturned, it has x to the right and y up, and looks along -z.
struct Camera {
  dvec3 target{0};
  dvec3 rotation{0};  ///< how the scene is turned: an axis times degrees
  double distance = 1;
  double field_of_view = 30;  ///< degrees, from bottom to top
  bool orthographic = false;

  /// From the world's axes to the eye's.
  glm::dmat3 orientation() const;
  /// Half the height of what is seen at the target. Both projections share it.
  double half_height() const;
  /// The whole height of what is seen at the depth of a point.
  double height_at(dvec3 point) const;

  /// Where a line of sight meets the plane z = 0, if it does. It is given in heights of the view,
  /// from its middle.
  std::optional<dvec3> on_floor(glm::dvec2 heights) const;

  /// Turns the scene so that these two directions, which are at right angles, point right and up.
  void orient(dvec3 right, dvec3 up);
  /// Turns the scene about the eye's axes, by an axis times degrees.
  void turn(dvec3 degrees);
  /// Moves the scene right and up, in heights of the view.
  void pan(glm::dvec2 heights);
  /// Aims at the spheres, from as near as shows them all. Returns false if there are none.
  bool fit(const EachSphere& spheres, double width_over_height);

  bool operator==(const Camera&) const = default;
};

}  // namespace corpuscle::scene
