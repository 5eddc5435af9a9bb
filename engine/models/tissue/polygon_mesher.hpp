// From points to polygons that can be drawn.
#pragma once

#include <memory>
#include <span>

#include "data/columns.hpp"
#include "data/mesh.hpp"
#include "data/particle_view.hpp"
#include "data/rings.hpp"

namespace corpuscle::tissue {

/// Arrays are in the back end's memory.
struct PolygonStyle {
  const float* pinned = nullptr;  ///< darkens the particles where it is not 0
  const float* arrows = nullptr;  ///< a row for each particle, which starts with x and y
  size_t arrow_width = 0;
  float arrow_scale = 0;  ///< the length of the arrow of a root-mean-square vector
};

class PolygonMesher {
 public:
  struct Counts {
    size_t vertices;
    size_t triangles;
  };

  virtual ~PolygonMesher() = default;

  /// Throws BadCells.
  virtual Rings tessellate(std::span<const Spot> spots, dvec2 box) = 0;
  /// Area, perimeter, shape_index, neighbours and psi6, of the first `count` cells.
  virtual NumberColumns describe(const Rings& rings, size_t count) = 0;
  /// Counts the mesh. All three arguments must last until write() has returned.
  virtual Counts plan(const Rings& rings, const ParticleView& particles,
                      const PolygonStyle& style) = 0;
  /// Positions are measured from the box's corner.
  virtual void write(PolygonVertex* vertices, Triangle* triangles) = 0;
};

}  // namespace corpuscle::tissue
