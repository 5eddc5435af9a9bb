// QuickSurf on the CPU: a brick to a thread.
#include <algorithm>

#include "compute/buffer.hpp"
#include "compute/wide_vectors.hpp"
#include "surface/cpu_brick_sorter.hpp"
#include "surface/marching_cubes.hpp"
#include "surface/slab_builder.hpp"

namespace corpuscle::surface {
namespace {

CORPUSCLE_WIDE_VECTORS void sample_brick(const SurfaceGrid& grid, const BrickMembers& lists,
                                         const BrickField& field, uint32_t brick) {
  float sums[brick_side][brick_side][brick_side] = {};
  const ivec3 corner = brick_corner(field.keys[brick]);
  for (uint32_t m = lists.starts[brick]; m < lists.starts[brick + 1]; ++m) {
    float factors[3][brick_side];
    if (grid.tabulate(lists.gaussians[lists.members[m]], corner, true, factors) == 0) continue;
    for (int z = 0; z < brick_side; ++z) {
      if (factors[2][z] == 0) continue;
      for (int y = 0; y < brick_side; ++y) {
        const float across = factors[2][z] * factors[1][y];
#pragma omp simd
        for (int x = 0; x < brick_side; ++x) sums[z][y][x] += across * factors[0][x];
      }
    }
  }
  for (int row = 0; row < brick_rows; ++row) {
    const size_t place = size_t{brick} * brick_rows + row;
    field.inside[place] = 0;
    for (int x = 0; x < brick_side; ++x) {
      const bool is_cut =
          grid.is_cut &&
          grid.is_cut_at(vec3(corner) + vec3(ivec3(x, row % brick_side, row / brick_side)));
      const float sum = is_cut ? 0 : sums[row / brick_side][row % brick_side][x];
      field.values[place * brick_side + x] = sum;
      field.inside[place] |= static_cast<int>(sum > grid.isovalue) << x;
    }
  }
}

class CpuSlabBuilder final : public SlabBuilder {
 public:
  explicit CpuSlabBuilder(Device& device) : device_(device) {}

  PairCensus survey(const ParticleView& particles, const SurfaceGrid& grid) override {
    particles_ = particles;
    grid_ = grid;
    return sorter_.survey(particles, grid);
  }

  bool sort(const std::function<bool(uint64_t)>& holds, Progress& progress) override {
    return sorter_.sort(holds, progress);
  }

  MeshSize sample(Progress& progress) override {
    const auto count = static_cast<uint32_t>(sorter_.keys().size());
    const BrickField field{
        count, sorter_.keys().data(), values_.resize(size_t{count} * brick_points),
        inside_.resize(size_t{count} * brick_rows), neighbours_.resize(size_t{count} * 8)};

    constexpr uint32_t batch = 4096;
    for (uint32_t first = 0; first < count; first += batch) {
      progress.report(0.2 + 0.5 * first / count);
      const uint32_t end = std::min(first + batch, count);
#pragma omp parallel for schedule(dynamic, 4)
      for (uint32_t brick = first; brick < end; ++brick)
        sample_brick(grid_, sorter_.lists(), field, brick);
    }
    return contourer_.count(field, grid_.isovalue, grid_.slab.end_key());
  }

  void write(Vertex* vertices, Triangle* triangles, MeshSize before) override {
#pragma omp parallel
    {
      std::vector<BlendTerm> terms;
#pragma omp for schedule(dynamic, 4)
      for (uint32_t brick = 0; brick < contour_.field.count; ++brick) {
        const MeshSize first = contour_.firsts[brick];
        if (contour_.size_of(brick).vertices == 0) continue;
        write_vertices(brick, terms, vertices + before.vertices + first.vertices);
      }
    }
    contourer_.write_triangles(triangles, before);
  }

 private:
  void write_vertices(uint32_t brick, std::vector<BlendTerm>& terms, Vertex* out) const {
    const ivec3 corner = brick_corner(contour_.field.keys[brick]);
    const auto [gaussians, starts, members] = sorter_.lists();
    terms.clear();
    for (uint32_t m = starts[brick]; m < starts[brick + 1]; ++m) {
      const Gaussian& gaussian = gaussians[members[m]];
      terms.push_back(BlendTerm::of(gaussian.centre - vec3(corner), grid_.steepness(gaussian),
                                    particles_.colours[members[m]]));
    }
    const float negligible = 1.5F * grid_.exponent_at_reach;
    for (int row = 0; row < brick_rows; ++row) {
      uint32_t bits = contour_.rows[size_t{brick} * brick_rows + row].crossings;
      for (; bits != 0; bits &= bits - 1) {
        Blend blend(contour_.crossing(brick, Edge::of_crossing(row, std::countr_zero(bits))));
        for (const BlendTerm& term : terms) {
          if (blend.exponent(term) > negligible) blend.add(term);
        }
        *out++ = blend.vertex(grid_, corner, particles_.colours[members[starts[brick]]]);
      }
    }
  }

  Device& device_;
  ParticleView particles_;
  SurfaceGrid grid_{};
  CpuContourer contourer_{device_};
  const Contour& contour_ = contourer_.contour();
  CpuBrickSorter sorter_{device_};
  Buffer<float> values_{device_};
  Buffer<uint8_t> inside_{device_};
  Buffer<uint32_t> neighbours_{device_};
};

}  // namespace

std::unique_ptr<QuickSurf> make_cpu_quicksurf(Device& device) {
  return quicksurf_by_slabs(device, [](Device& own) -> std::unique_ptr<SlabBuilder> {
    return std::make_unique<CpuSlabBuilder>(own);
  });
}

}  // namespace corpuscle::surface
