#pragma once

#include "jobs/frames.hpp"

namespace corpuscle::jobs {

struct SurfaceSummary {
  size_t frame = 0;
  std::optional<double> time;
  double area = 0;
  double volume = 0;
  size_t triangles = 0;
  size_t vertices = 0;
  size_t particles = 0;
};

/// Saves the mesh of a surface layer in the job's one frame.
SurfaceSummary save_surface(const Job& job, const scene::Scene& scene,
                            const scene::Scene::LayerItem& layer, io::OutputFile& file);
/// Saves a table of its area and volume by frame, and gives their means on the first rank.
SurfaceSummary save_surface_table(const Job& job, const scene::Scene& scene,
                                  const scene::Scene::LayerItem& layer, io::OutputFile& file);

}  // namespace corpuscle::jobs
