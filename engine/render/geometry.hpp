#pragma once

#include <cstddef>
#include <optional>

#include "core/cell.hpp"
#include "core/mesh.hpp"
#include "core/topology.hpp"
#include "render/balls.hpp"

namespace corpuscle {

enum class Shape {
  mesh,   ///< Vertex points, linked by Triangles
  balls,  ///< Ball points, linked by Bonds, which are drawn as sticks
};

/// Describes what a layer has to draw or save: an array of points, and an array of links.
struct Geometry {
  Shape shape = Shape::balls;
  size_t points = 0;
  size_t links = 0;
  dvec3 origin{0};
  /// Sticks that span more than half of a periodic axis of this cell are not drawn.
  std::optional<Cell> cell;

  size_t point_bytes() const {
    return points * (shape == Shape::mesh ? sizeof(Vertex) : sizeof(Ball));
  }
  size_t link_bytes() const {
    return links * (shape == Shape::mesh ? sizeof(Triangle) : sizeof(Bond));
  }
};

/// Room for a Geometry's arrays in the back end's memory, be it plain or mapped from OpenGL.
struct GeometryMemory {
  void* points = nullptr;
  void* links = nullptr;
};

}  // namespace corpuscle
