// Draws triangles and spheres of a few pixels each, on the back end. A GPU's raster units take as
// long for those as for large ones, and a data-centre card has few.
#pragma once

#include <glm/mat4x3.hpp>

#include <memory>

#include "compute/device.hpp"
#include "data/geometry.hpp"
#include "data/mesh.hpp"

namespace corpuscle::render {

/// The nearest thing in a pixel, as shaders/fragments.frag reads it.
struct alignas(16) Fragment {
  static constexpr float nothing = 3e38F;

  float depth;
  Rgba colour;
  uint32_t normal;
  uint32_t particle;
};

/// As the block of shaders/view.glsl.
struct RasterView {
  glm::mat4x3 to_eye;
  glm::ivec2 size;
  vec2 first_pixel;
  float pixel_size;
  float target_depth;
  bool orthographic;
};

/// Its arrays are in the back end's memory.
struct RasterJob {
  RasterView view;
  const void* points;         ///< Vertex or Ball
  const Triangle* triangles;  ///< null for spheres
  uint32_t count;
  Fragment* fragments;  ///< from the bottom row up
  /// Gets the triangles or balls that are too large or too near, as far as it has room.
  void* leftovers;
  uint32_t room;
};

class Rasteriser {
 public:
  virtual ~Rasteriser() = default;
  /// Gives the number of leftovers, which may be more than there is room for.
  virtual uint32_t draw(const RasterJob& job) = 0;
};

}  // namespace corpuscle::render
