// The solvent-excluded and solvent-accessible surfaces (Lee and Richards 1971; Richards 1977).
#pragma once

#include "surface/quicksurf.hpp"

namespace corpuscle::surface {

struct ExcludedOptions {
  double probe = 1.4;
  double spacing = 0.5;
  /// Whether the surface is that of the probe's centre, and not of its near side.
  bool is_accessible = false;
  /// If it is given, the surface is cut off at the faces of this cell, and closed there.
  std::optional<Cell> within;
};

/// Its two steps are those of QuickSurf. Particles of radius 0 take no part.
class ExcludedSurface {
 public:
  virtual ~ExcludedSurface() = default;

  virtual MeshSize sample(const ParticleView& particles, const ExcludedOptions& options,
                          Progress& progress) = 0;
  virtual void write(Vertex* vertices, Triangle* triangles) = 0;
};

}  // namespace corpuscle::surface
