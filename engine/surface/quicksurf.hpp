// QuickSurf (Krone, Stone, Ertl and Schulten 2012): a level set of a sum of Gaussians.
#pragma once

#include <memory>

#include "base/progress.hpp"
#include "compute/device.hpp"
#include "data/cell.hpp"
#include "data/mesh.hpp"
#include "data/particle_view.hpp"

namespace corpuscle::surface {

struct QuickSurfOptions {
  double radius_scale = 1;
  double isovalue = 0.5;
  double spacing = 1;
  /// If it is given, the surface is cut off at the faces of this cell, and closed there.
  std::optional<Cell> within;
};

/// How far a Gaussian reaches along each axis, in radii of its particle.
double gaussian_reach(const QuickSurfOptions& options);

struct MeshSize {
  uint64_t vertices = 0;
  uint64_t triangles = 0;

  CORPUSCLE_HD MeshSize operator+(const MeshSize& other) const {
    return {vertices + other.vertices, triangles + other.triangles};
  }
};

/// Builds in two steps, so that the caller can size the memory that the mesh is written to, which
/// may be OpenGL's. A builder keeps its scratch memory from one build to the next.
class QuickSurf {
 public:
  virtual ~QuickSurf() = default;

  /// Samples the density and counts the mesh. Throws if the grid cannot be held.
  virtual MeshSize sample(const ParticleView& particles, const QuickSurfOptions& options,
                          Progress& progress) = 0;
  /// Writes that mesh to the back end's memory, measured from the particles' origin. It is indexed,
  /// closed and wound outward. The particles must still exist.
  virtual void write(Vertex* vertices, Triangle* triangles) = 0;
};

std::unique_ptr<QuickSurf> make_cpu_quicksurf(Device& device);

}  // namespace corpuscle::surface
