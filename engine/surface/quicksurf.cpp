#include "surface/quicksurf.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "surface/slab_builder.hpp"

namespace corpuscle::surface {
namespace {

/// Where a Gaussian is cut off, in σ. Cutting at 3.5 loses under 0.3% of the volume at an isovalue
/// of 0.5. A lower isovalue moves the cut outward, so that what is lost stays the same share of it.
double cutoff(double isovalue) {
  return std::sqrt(3.5 * 3.5 + 2 * std::log(std::max(0.5 / isovalue, 1.0)));
}

class SlabbedQuickSurf final : public QuickSurf {
 public:
  SlabbedQuickSurf(Device& device, MakeSlabBuilder make_builder)
      : mesher_(
            device, [&device, make_builder] { return make_builder(device); },
            "Use a larger spacing, a smaller radius scale or fewer atoms.") {}

  MeshSize sample(const ParticleView& particles, const QuickSurfOptions& options,
                  Progress& progress) override {
    const double cut = cutoff(options.isovalue);
    SurfaceGrid grid = grid_about(particles.origin, options.spacing, options.within);
    grid.reach_per_radius = static_cast<float>(cut * options.radius_scale / options.spacing);
    grid.exponent_at_reach = static_cast<float>(-cut * cut / 2 * std::numbers::log2e);
    grid.isovalue = static_cast<float>(options.isovalue);
    return mesher_.sample(particles, grid, progress);
  }

  void write(Vertex* vertices, Triangle* triangles) override { mesher_.write(vertices, triangles); }

 private:
  SlabMesher mesher_;
};

}  // namespace

double gaussian_reach(const QuickSurfOptions& options) {
  return cutoff(options.isovalue) * options.radius_scale;
}

std::unique_ptr<QuickSurf> quicksurf_by_slabs(Device& device, MakeSlabBuilder make_builder) {
  return std::make_unique<SlabbedQuickSurf>(device, make_builder);
}

}  // namespace corpuscle::surface
