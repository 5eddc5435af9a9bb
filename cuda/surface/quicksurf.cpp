// QuickSurf on the GPU. The host waits three times, for the counts of pairs, bricks and triangles,
// so that every buffer has its true size and nothing can overflow.
#include "cuda/surface/quicksurf.hpp"

#include "cuda/surface/brick_sorter.hpp"
#include "cuda/surface/contourer.hpp"
#include "cuda/surface/gaussian_kernels.hpp"

namespace corpuscle::cuda {
namespace {

class CudaQuickSurf final : public QuickSurf {
 public:
  explicit CudaQuickSurf(Device& device) : device_(device) {}

  MeshSize sample(const ParticleView& particles, const QuickSurfOptions& options,
                  Progress& progress) override {
    size_ = {};
    if (particles.count == 0) return size_;
    colours_ = particles.colours;
    grid_ = make_surface_grid(options, particles.origin);

    const PairCensus census = sorter_.survey(particles, grid_);
    budget_.admit(census, 0, options.spacing);
    if (census.pairs == 0) return size_;
    progress.report(0.1);

    const uint32_t count = sorter_.sort(scratch_);
    budget_.admit(census, count, options.spacing);
    progress.report(0.4);

    // The sort's keys have served, and the density takes their place.
    scratch_.resize(size_t{count} * brick_points * sizeof(float));
    const BrickField field{count, sorter_.keys(), reinterpret_cast<float*>(scratch_.data()),
                           inside_.resize(size_t{count} * brick_rows),
                           neighbours_.resize(size_t{count} * 8)};
    sample_density(grid_, sorter_.lists(), field);
    const MeshSize size = contourer_.count(field, grid_.isovalue);
    GridBudget::admit(size, options.spacing);
    return size_ = size;
  }

  void write(Vertex* vertices, Triangle* triangles) override {
    if (size_.triangles == 0) return;
    write_vertices(grid_, sorter_.lists(), colours_, contourer_.contour(), vertices);
    contourer_.write_triangles(triangles);
    wait("writing a surface");
  }

 private:
  Device& device_;
  GridBudget budget_{device_};
  BrickSorter sorter_{device_};
  Contourer contourer_{device_};
  Buffer<std::byte> scratch_{device_};
  Buffer<uint8_t> inside_{device_};
  Buffer<uint32_t> neighbours_{device_};
  const Rgba* colours_ = nullptr;
  SurfaceGrid grid_{};
  MeshSize size_;
};

}  // namespace

std::unique_ptr<QuickSurf> make_quicksurf(Device& device) {
  return std::make_unique<CudaQuickSurf>(device);
}

}  // namespace corpuscle::cuda
