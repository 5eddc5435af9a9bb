#pragma once

#include <glm/vec2.hpp>

#include "base/colour.hpp"
#include "scene/camera.hpp"

namespace corpuscle::scene {

/// Cuts away all that lies beyond a plane, and perhaps all beyond a second that faces away from it.
struct Clip {
  dvec3 normal{0};       ///< toward what is cut away, or 0 for toward the eye
  double position = 0;   ///< along that, from the camera's target
  double thickness = 0;  ///< of what is left, or 0 for no second plane

  bool operator==(const Clip&) const = default;
};

struct Look {
  Rgba background = 0;
  float depth_cue = 0;
  float occlusion = 0;
  float shadows = 0;
  float outlines = 0;  ///< their width, in thousandths of the image's height
  std::optional<Clip> clip;
  bool is_transparent = false;  ///< where the background would show

  bool operator==(const Look&) const = default;
};

/// Pixels of an image, counted from its bottom left corner.
struct Region {
  glm::ivec2 corner{0};
  glm::ivec2 size{0};

  bool operator==(const Region&) const = default;
};

/// What to draw: the part `region` of an image that the camera fills.
struct View {
  Camera camera;
  Look look;
  glm::ivec2 image{0};
  Region region{{0, 0}, image};

  /// How far the shading of a pixel looks around it.
  int occlusion_pixels() const { return 2 + image.y / 12; }
  /// Where a point shows, in pixels from the image's top left corner, unless it is behind the eye.
  std::optional<dvec2> place_of(dvec3 point) const {
    const dvec3 turned = camera.orientation() * (point - camera.target);
    const double depth = camera.orthographic ? 1 : 1 - turned.z / camera.distance;
    if (depth < 0.01) return std::nullopt;
    return dvec2(image) / 2.0 +
           dvec2(turned.x, -turned.y) * (image.y / (2 * camera.half_height() * depth));
  }
  bool operator==(const View&) const = default;
};

}  // namespace corpuscle::scene
