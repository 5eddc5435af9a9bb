#pragma once

#include <list>
#include <optional>
#include <vector>

#include "compute/backend.hpp"
#include "render/gl/drawable.hpp"
#include "render/passes/rasteriser.hpp"

namespace corpuscle::render {

class BoundView;

/// Lends a layer's buffers to the back end's Rasteriser, where that is faster than OpenGL.
class ComputeRasteriser {
 public:
  /// The fewest shapes in a layer for which it is used. docs/methods/performance.md has the
  /// measurements.
  struct Thresholds {
    size_t triangles = SIZE_MAX;
    size_t spheres = SIZE_MAX;  ///< or sticks
  };

  /// The result of draw(). `fragments` and `leftovers` are the names of OpenGL buffers.
  struct Drawn {
    unsigned fragments;
    size_t first_fragment;
    unsigned leftovers;
    size_t leftover_count;
  };

  ComputeRasteriser(Backend& backend, GlBridge& bridge);

  /// Draws the first `count` of a layer's triangles, spheres or sticks. Gives nothing if OpenGL
  /// should draw all.
  std::optional<Drawn> draw(const Drawable& drawable, Solids solids, size_t count, dvec3 origin,
                            const BoundView& bound);
  /// Gives back the memory that drawing took.
  void release();

  Thresholds thresholds;

 private:
  /// The fragments of some samples of one layer's solids, one picture after another. Passing
  /// between OpenGL and CUDA costs more than a million triangles do, so an export does it seldom.
  struct Batch {
    InteropBuffer fragments;
    size_t bytes = 0;
    uint64_t picture = 0;
    const Drawable* drawable = nullptr;
    Solids solids = Solids::triangles;
    std::vector<RasterView> views;  ///< Those of the samples, of which `taken` have been used.
    size_t taken = 0;

    Batch(Device& device, GlBridge& bridge) : fragments(device, bridge) {}
  };

  /// A batch that is free and can hold two samples or more, or null.
  Batch* free_batch(size_t sample_bytes, size_t samples);

  Backend& backend_;
  GlBridge& bridge_;
  std::unique_ptr<Rasteriser> rasteriser_;
  InteropBuffer fragments_;
  InteropBuffer leftovers_;
  std::list<Batch> batches_;
};

}  // namespace corpuscle::render
