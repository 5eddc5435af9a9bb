#pragma once

#include <optional>

#include "compute/backend.hpp"
#include "render/gl/drawable.hpp"
#include "render/passes/rasteriser.hpp"

namespace corpuscle::render {

class BoundView;

/// Lends a layer's buffers to the back end's Rasteriser, where that is faster than OpenGL.
class ComputeRasteriser {
 public:
  /// The fewest of a layer for which it is used. docs/performance.md has the measurements.
  struct Thresholds {
    size_t triangles = SIZE_MAX;
    size_t spheres = SIZE_MAX;  ///< or sticks
  };

  /// With buffers as OpenGL names them.
  struct Drawn {
    unsigned fragments;
    unsigned leftovers;
    size_t leftover_count;
  };

  ComputeRasteriser(Backend& backend, GlBridge& bridge);

  /// The first `count` of a layer's triangles, spheres or sticks. Gives nothing if OpenGL should
  /// draw all.
  std::optional<Drawn> draw(const Drawable& drawable, Solids solids, size_t count, dvec3 origin,
                            const BoundView& bound);
  /// Gives back the memory that drawing took.
  void release();

  Thresholds thresholds;

 private:
  Backend& backend_;
  GlBridge& bridge_;
  std::unique_ptr<Rasteriser> rasteriser_;
  InteropBuffer fragments_;
  InteropBuffer leftovers_;
};

}  // namespace corpuscle::render
