#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "data/cell.hpp"
#include "data/grid.hpp"
#include "data/mesh.hpp"
#include "data/topology.hpp"

namespace corpuscle {

constexpr uint32_t no_particle = 0xffffffff;

/// A sphere, or the end of a stick, laid out as shaders/balls.glsl reads it.
struct Ball {
  vec3 centre;
  float radius;
  Rgba colour;
  uint32_t particle;
};

/// A glowing particle, laid out as shaders/glow_splat.comp reads it.
struct GlowPoint {
  Ball ball;
  float weight;  ///< Its light, as a multiple of the mean of its layer's points.
};

struct Projection;

enum class Shape {
  mesh,        ///< Vertex points, linked by Triangles
  balls,       ///< Ball points, linked by Bonds, which are drawn as sticks
  volume,      ///< a point for each voxel, which is a texel of two 16-bit fractions
  slice,       ///< voxels as for `volume`, of which one plane is drawn
  glow,        ///< GlowPoint points, whose light adds up
  polygons,    ///< PolygonVertex points in the plane z = 0, linked by Triangles
  projection,  ///< the particles of `projection`, which take no room in a sink
};

/// A few spheres and sticks that the host makes, such as a box or a path.
struct Marks {
  std::vector<Ball> balls;
  std::vector<Bond> sticks;

  /// `corner` takes 0 or 1 on each axis to a place.
  void add_box(const std::function<dvec3(dvec3)>& corner, float radius, Rgba colour) {
    const auto first = static_cast<uint32_t>(balls.size());
    for (uint32_t i = 0; i < 8; ++i) {
      balls.push_back({corner({i & 1, i >> 1 & 1, i >> 2}), radius, colour, no_particle});
      for (const uint32_t axis : {1, 2, 4}) {
        if ((i & axis) == 0) sticks.push_back({first + i, first + i + axis});
      }
    }
  }
};

/// Describes what a layer has to draw or save: an array of points, and an array of links.
struct Geometry {
  Shape shape = Shape::balls;
  size_t points = 0;
  size_t links = 0;
  dvec3 origin{0};
  /// Sticks that span more than half of a periodic axis of this cell are not drawn.
  std::optional<Cell> cell;
  /// The last of a mesh's triangles, which hide only as much as `opacity` says, as do balls
  /// and a volume.
  size_t translucent_links = 0;
  float opacity = 1;
  /// The voxels of the map that this shows, if it shows one.
  std::optional<Lattice> lattice;
  int slice_axis = 0;
  float slice_position = 0;
  /// Drawn too, and measured from the same origin.
  std::shared_ptr<const Marks> marks;

  /// What a glow's point of weight 1 gives: its brightness times the area that it would fill.
  double light = 0;
  std::shared_ptr<const Projection> projection;
  /// The lines between polygons, which fade when a polygon's usual size is a few pixels.
  float polygon_size = 0;
  float edge_width = 0;
  Rgba edge_colour = 0;

  float stick_radius = 0;  ///< or 0 for that of the balls
  float dash = 0;          ///< the length of the sticks' dashes, or 0
  bool is_clipped = true;  ///< by the view's planes, if it has any

  /// Where periodic images of its points are drawn too, from the points themselves.
  std::vector<dvec3> images;

  static Geometry of_mesh(size_t vertices, size_t triangles, dvec3 origin, float opacity) {
    return {.shape = Shape::mesh,
            .points = vertices,
            .links = triangles,
            .origin = origin,
            .translucent_links = opacity < 1 ? triangles : 0,
            .opacity = opacity};
  }

  /// Calls `draw` with the origin of each copy.
  template <class Draw>
  void for_each_copy(Draw draw) const {
    draw(origin);
    for (const dvec3 shift : images) draw(origin + shift);
  }
  bool has_translucent_balls() const { return shape == Shape::balls && opacity < 1 && points > 0; }
  bool has_texels() const { return shape == Shape::volume || shape == Shape::slice; }

  size_t point_bytes() const {
    if (shape == Shape::projection) return 0;
    return points * (has_texels()               ? sizeof(uint32_t)
                     : shape == Shape::mesh     ? sizeof(Vertex)
                     : shape == Shape::polygons ? sizeof(PolygonVertex)
                     : shape == Shape::glow     ? sizeof(GlowPoint)
                                                : sizeof(Ball));
  }
  size_t link_bytes() const {
    return links *
           (shape == Shape::mesh || shape == Shape::polygons ? sizeof(Triangle) : sizeof(Bond));
  }
};

/// Room for a Geometry's arrays in the back end's memory, be it plain or mapped from OpenGL.
struct GeometryMemory {
  void* points = nullptr;
  void* links = nullptr;
};

}  // namespace corpuscle
