// Turns a map into what OpenGL draws: nested isosurfaces, or the texels of a volume or a slice.
#pragma once

#include <memory>

#include "data/grid.hpp"
#include "data/mesh.hpp"
#include "surface/quicksurf.hpp"

namespace corpuscle::surface {

/// Takes the values from `from` to `to` onto the part of the colour scale from `start` to 1.
struct ColourRamp {
  float from = 0;
  float to = 1;
  float start = 0;

  CORPUSCLE_HD float fraction(float value) const {
    return start +
           (1 - start) * (from == to ? 1 : glm::clamp((value - from) / (to - from), 0.0F, 1.0F));
  }
};

struct MapStyle {
  Lattice lattice;
  const float* values = nullptr;  ///< in the back end's memory, as are the colours
  const float* tints = nullptr;   ///< what gives the colours, if the values do not
  ColourRamp ramp;
  float outer = 0;  ///< the level of the outermost surface
  float inner = 0;
  float inward = -1;  ///< -1 if lower values are inside, and 1 if higher ones are
  int surfaces = 1;
  /// Null, or from 0 to 1 by voxel: how far a free energy is raised toward 2 kT above `outer`,
  /// where it is not drawn.
  const float* openness = nullptr;

  CORPUSCLE_HD float value(size_t voxel) const {
    const float own = values[voxel];
    return openness == nullptr ? own : own + openness[voxel] * glm::max(outer + 2 - own, 0.0F);
  }

  /// Surface 0 is the innermost.
  CORPUSCLE_HD float level(int surface) const {
    return surfaces == 1 ? outer
                         : glm::mix(inner, outer, static_cast<float>(surface) / (surfaces - 1));
  }
};

struct NestedSize {
  MeshSize whole;
  uint64_t innermost_triangles = 0;
};

class MapMesher {
 public:
  virtual ~MapMesher() = default;

  /// Counts one mesh of all the surfaces, the innermost first. Each is closed at the map's edge.
  virtual NestedSize contour(const MapStyle& style) = 0;
  /// Writes that mesh, measured from the lattice's origin. The map must still exist.
  virtual void write_mesh(Vertex* vertices, Triangle* triangles) = 0;
  /// Two 16-bit fractions a voxel: its density, which is 1/3 at the outer level and 1 at the inner,
  /// and its place on the colour scale.
  virtual void write_texels(const MapStyle& style, uint32_t* texels) = 0;
};

}  // namespace corpuscle::surface
