#include <catch2/generators/catch_generators.hpp>

#include <numeric>

#include "compute/cpu_loops.hpp"
#include "neighbours/neighbour_finder.hpp"
#include "support/cells.hpp"
#include "support/fixtures.hpp"

namespace corpuscle::test {
namespace {

Array<uint32_t> first_indices(size_t count) {
  std::vector<uint32_t> indices(count);
  std::iota(indices.begin(), indices.end(), 0);
  return Array(std::move(indices));
}

}  // namespace

TEST_CASE("A search finds every image within the cutoff once, in any cell", "[neighbours]") {
  const int which = GENERATE(0, 1, 2, 3, 4);
  const bool follows_curve = GENERATE(false, true);
  const size_t count = GENERATE_COPY(1, 17, which == 4 ? 40 : 300);
  CAPTURE(which, follows_curve, count);
  const std::vector<vec3> points = points_around(sample_cell(which), count, 7);
  const Frame frame{.cell = sample_cell(which), .positions = Array(points)};
  const auto device = make_host_device();
  neighbours::NeighbourFinder<CpuLoops> finder(*device, follows_curve);
  const neighbours::NeighbourSearch search = finder.build(frame, first_indices(count));

  size_t wrong = 0;
  for (const neighbours::SearchPoint& from : std::span(search.points, count)) {
    std::vector<size_t> found(count);
    search.any_near(from.position, 1, HUGE_VALF, [&](const neighbours::Neighbour& each) {
      ++found[each.index];
      const dvec3 there =
          dvec3(search.points[each.slot].position) + search.edges * dvec3(each.image);
      wrong += std::abs(glm::distance(there, dvec3(from.position)) -
                        std::sqrt(each.squared_distance)) < 1e-4
                   ? 0
                   : 1;
      return false;
    });
    for (size_t j = 0; j < count; ++j)
      wrong +=
          found[j] == image_distances(points[from.index], points[j], frame.cell, 1).size() ? 0 : 1;
  }
  CHECK(wrong == 0);
}

TEST_CASE("A far outlier does not coarsen the order of the other points", "[neighbours]") {
  std::vector<vec3> points = random_points(4096, 16, 3);
  points[5] = vec3(1e20F);
  const auto device = make_host_device();
  neighbours::NeighbourFinder<CpuLoops> finder(*device, true);
  const neighbours::NeighbourSearch search =
      finder.build({.positions = Array(points)}, first_indices(points.size()));
  double path = 0;
  size_t steps = 0;
  for (size_t slot = 1; slot < points.size(); ++slot) {
    if (search.points[slot].index == 5 || search.points[slot - 1].index == 5) continue;
    path += glm::distance(search.points[slot].position, search.points[slot - 1].position);
    ++steps;
  }
  // The points lie about 1 apart, and two at random about 10.
  CHECK(path / static_cast<double>(steps) < 1.5);
}

}  // namespace corpuscle::test
