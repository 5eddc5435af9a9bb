// The excluded surface of both back ends. A Sorter is like CpuBrickSorter, and a Contourer like
// CpuContourer.
#pragma once

#include "neighbours/cell_loop.hpp"
#include "neighbours/neighbour_finder.hpp"
#include "surface/excluded/depth_field.hpp"
#include "surface/excluded/excluded.hpp"
#include "surface/slab_builder.hpp"

namespace corpuscle::surface {

/// What all the slabs of one surface share. Its balls are measured in grid steps from grid point 0.
struct ProbeBalls {
  DepthField field;
  ParticleView arc_bounds;
};

struct FillDepths {
  DepthField depths;
  BrickField field;

  CORPUSCLE_HD void operator()(size_t row) const { depths.fill_row(field, row); }
};

struct WriteDepthVertices {
  DepthField depths;
  Contour contour;
  Vertex* vertices;

  CORPUSCLE_HD void operator()(size_t vertex) const {
    uint32_t brick = 0;
    const Edge edge = contour.edge_of_vertex(vertex, brick);
    vertices[vertex] = depths.vertex(contour, brick, edge);
  }
};

template <class Loops, class Sorter, class Contourer>
class DepthSlabBuilder final : public SlabBuilder {
 public:
  DepthSlabBuilder(Device& device, const ProbeBalls& shared) : device_(device), shared_(shared) {}

  PairCensus survey(const ParticleView& balls, const SurfaceGrid& grid) override {
    depths_ = shared_.field;
    depths_.grid = grid;
    const SurfaceGrid steps{
        .anchor = vec3(0), .points_per_length = 1, .reach_per_radius = 1, .slab = grid.slab};
    const PairCensus of_arcs =
        shared_.arc_bounds.count > 0 ? arcs_.survey(shared_.arc_bounds, steps) : PairCensus();
    has_arcs_ = of_arcs.pairs > 0;
    PairCensus census = balls_.survey(balls, steps);
    if (census.pairs > 0) census.pairs += of_arcs.pairs;
    return census;
  }

  bool sort(const std::function<bool(uint64_t)>& holds, Progress& progress) override {
    return balls_.sort(holds, progress) && (!has_arcs_ || arcs_.sort(holds, progress));
  }

  MeshSize sample(Progress& progress) override {
    const size_t count = balls_.keys().size();
    const BrickField field{static_cast<uint32_t>(count), balls_.keys().data(),
                           values_.resize(count * brick_points), inside_.resize(count * brick_rows),
                           neighbours_.resize(count * 8)};
    uint32_t* arc_bricks = arc_bricks_.resize(count);
    const BrickKey* arc_keys = arcs_.keys().data();
    const uint32_t arc_count = has_arcs_ ? arcs_.keys().size() : 0;
    loops_.for_each(count, [=] CORPUSCLE_HD(size_t brick) {
      const BrickKey key = field.keys[brick];
      const uint32_t place = last_place(arc_count, [&](uint32_t k) { return arc_keys[k] <= key; });
      arc_bricks[brick] = arc_count > 0 && arc_keys[place] == key ? place : no_brick;
    });
    depths_.balls = balls_.lists();
    depths_.arcs = arcs_.lists();
    depths_.arc_bricks = arc_bricks;
    loops_.for_each_slowly(count * brick_rows, FillDepths{depths_, field}, progress);
    return size_ = contourer_.count(field, DepthField::band, depths_.grid.slab.end_key());
  }

  void write(Vertex* vertices, Triangle* triangles, MeshSize before) override {
    loops_.for_each_slowly(
        size_.vertices,
        WriteDepthVertices{depths_, contourer_.contour(), vertices + before.vertices}, unwatched());
    contourer_.write_triangles(triangles, before);
    loops_.finish("writing a surface");
  }

 private:
  Device& device_;
  const ProbeBalls& shared_;
  Loops loops_{device_};
  Sorter balls_{device_};
  Sorter arcs_{device_};
  Contourer contourer_{device_};
  Buffer<float> values_{device_};
  Buffer<uint8_t> inside_{device_};
  Buffer<uint32_t> neighbours_{device_};
  Buffer<uint32_t> arc_bricks_{device_};
  DepthField depths_{};
  bool has_arcs_ = false;
  MeshSize size_;
};

/// Its functions are public because CUDA compiles a loop's body only in a public function.
template <class Loops, class Sorter, class Contourer>
class ExcludedSurfaceOn final : public ExcludedSurface {
 public:
  explicit ExcludedSurfaceOn(Device& device) : device_(device) {}

  MeshSize sample(const ParticleView& particles, const ExcludedOptions& options,
                  Progress& progress) override {
    const SurfaceGrid grid = grid_about(particles.origin, options.spacing, options.within);
    const auto probe = static_cast<float>(options.probe / options.spacing);
    DepthField& field = shared_.field;
    field.level = options.is_accessible ? 0 : probe;
    field.margin = glm::max(DepthField::band - field.level, 0.0F);
    field.colours = particles.colours;
    shared_.arc_bounds = {};
    if (particles.count == 0) return mesher_.sample(particles, grid, progress);

    vec3* centres = centres_.resize(particles.count);
    float* reaches = reaches_.resize(particles.count);
    const float growth = probe + field.margin;
    loops_.for_each(particles.count, [=] CORPUSCLE_HD(size_t i) {
      centres[i] = (particles.position(i) - grid.anchor) * grid.points_per_length;
      const float radius = particles.radius(i) * grid.points_per_length;
      reaches[i] = radius > 0 ? radius + growth : 0;
    });
    if (field.level > 0) find_boundary(particles.count, options.spacing, progress);
    return mesher_.sample({particles.count, centres, reaches, counting(particles.count)}, grid,
                          progress);
  }

  void write(Vertex* vertices, Triangle* triangles) override { mesher_.write(vertices, triangles); }

  /// The numbers from 0 up, until a call asks for more.
  const uint32_t* counting(size_t count) {
    if (count <= counting_.size()) return counting_.data();
    uint32_t* numbers = counting_.resize(count);
    loops_.for_each(count, [=] CORPUSCLE_HD(size_t i) { numbers[i] = i; });
    return numbers;
  }

  void find_boundary(uint32_t count, double spacing, const Progress& progress) {
    float* reaches = reaches_.data();
    const vec3* centres = centres_.data();
    const float margin = shared_.field.margin;
    const vec2 most = loops_.reduce(
        count, vec2(0),
        [=] CORPUSCLE_HD(size_t i) {
          const vec3 far = glm::abs(centres[i]);
          return vec2(reaches[i] - margin, glm::max(far.x, glm::max(far.y, far.z)));
        },
        [] CORPUSCLE_HD(vec2 a, vec2 b) { return glm::max(a, b); });
    if (!(most.x + most.y < grid_limit)) return;  // which the grid then refuses
    const neighbours::NeighbourSearch search =
        finder_.build(centres, {counting(count), count}, std::nullopt);
    if (!finder_.has_few_neighbours(search, 2 * most.x)) {
      fail(
          "Within {:g} of a particle, which is twice the sum of the probe's radius and the largest "
          "radius, lie thousands of others. Use a smaller probe, or the Gaussian method.",
          2 * most.x * spacing);
    }
    // Of balls that only rounding tells apart, the first stands for all.
    float* radii = radii_.resize(count);
    loops_.for_each_slowly(
        count,
        [=] CORPUSCLE_HD(size_t slot) {
          const neighbours::SearchPoint own = search.points[slot];
          const float reach = reaches[own.index];
          const float alike = 2e-4F * reach;
          const bool has_twin =
              search.any_around(slot, alike * alike, 0, [&](const neighbours::Neighbour& each) {
                return each.index < own.index && fabsf(reaches[each.index] - reach) <= alike;
              });
          radii[slot] = has_twin || reach == 0 ? 0 : reach - margin;
        },
        progress);
    loops_.for_each(count, [=] CORPUSCLE_HD(size_t slot) {
      if (radii[slot] == 0) reaches[search.points[slot].index] = 0;
    });

    BoundaryCounts* counts = counts_.resize(1);
    Boundary& boundary = shared_.field.boundary;
    BoundaryCounts room{static_cast<uint32_t>(planes_.size()), static_cast<uint32_t>(arcs_.size())};
    room = {glm::max(room.planes, 8 * count), glm::max(room.arcs, 2 * count)};
    while (true) {
      boundary = {ranges_.resize(count), planes_.resize(room.planes), arcs_.resize(room.arcs)};
      loops_.for_each(1, [=] CORPUSCLE_HD(size_t) { *counts = {}; });
      cells_.run(count, FindBoundary{search, radii, most.x, boundary, room, counts}, progress);
      const BoundaryCounts found = loops_.fetch(counts);
      if (found.planes <= room.planes && found.arcs <= room.arcs) return bound_arcs(found.arcs);
      room = {glm::max(room.planes, found.planes + found.planes / 8),
              glm::max(room.arcs, found.arcs + found.arcs / 8)};
    }
  }

  void bound_arcs(uint32_t count) {
    const Arc* arcs = arcs_.data();
    vec3* centres = arc_centres_.resize(count);
    float* reaches = arc_reaches_.resize(count);
    const float reach = shared_.field.level + DepthField::band;
    loops_.for_each(count, [=] CORPUSCLE_HD(size_t k) {
      const Arc arc = arcs[k];
      centres[k] = arc.centre + arc.radius * glm::max(arc.cosine, 0.0F) * arc.middle;
      reaches[k] = reach + arc.radius * (arc.cosine > 0 ? arc.sine : 1);
    });
    shared_.arc_bounds = {count, centres, reaches, counting(count)};
  }

 private:
  Device& device_;
  Loops loops_{device_};
  neighbours::NeighbourFinder<Loops> finder_{device_};
  neighbours::CellLoop<Loops> cells_{device_};
  Buffer<uint32_t> counting_{device_};
  Buffer<vec3> centres_{device_};
  Buffer<float> reaches_{device_};
  Buffer<float> radii_{device_};
  Buffer<PlaneRange> ranges_{device_};
  Buffer<PowerPlane> planes_{device_};
  Buffer<Arc> arcs_{device_};
  Buffer<BoundaryCounts> counts_{device_};
  Buffer<vec3> arc_centres_{device_};
  Buffer<float> arc_reaches_{device_};
  ProbeBalls shared_{};
  SlabMesher mesher_{device_,
                     [this] {
                       return std::make_unique<DepthSlabBuilder<Loops, Sorter, Contourer>>(device_,
                                                                                           shared_);
                     },
                     "Use a larger spacing, a smaller probe or fewer atoms."};
};

}  // namespace corpuscle::surface
