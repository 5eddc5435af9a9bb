#pragma once

#include <glm/vec2.hpp>

#include "core/colour.hpp"
#include "render/camera.hpp"

namespace corpuscle {

struct Look {
  Rgba background = 0;
  float depth_cue = 0;
  float occlusion = 0;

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
  bool operator==(const View&) const = default;
};

}  // namespace corpuscle
