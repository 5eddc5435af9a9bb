#include "ils/average.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>

#include "ils/landscape.hpp"
#include "support/maps.hpp"

namespace corpuscle::test {
namespace {

void add(ils::MapAverage& average, Device& device, size_t place, std::vector<float> energies) {
  average.add(place, Array(std::move(energies)).on(device).data());
}

/// One plane of voxels, from rows of digits.
Grid terrain(const std::vector<std::string>& rows) {
  const Lattice lattice{{rows[0].size(), rows.size(), 1}};
  return tabulated(lattice,
                   [&](dvec3 p) { return rows[std::lround(p.y)][std::lround(p.x)] - '0'; });
}

}  // namespace

BACKEND_TEST_CASE("An average is of the factors, counts a frame once, and has its blocks' error",
                  "[ils]") {
  const auto backend = backend_under_test();
  constexpr size_t frames = 22;  // in blocks of 8, 8 and 6
  const auto energy = [](size_t frame) { return static_cast<float>(std::sin(frame * frame) - 3); };
  std::vector<size_t> order(2 * frames);
  std::iota(order.begin(), order.end(), 0);
  std::shuffle(order.begin(), order.end(),
               std::mt19937(5));  // NOLINT(bugprone-random-generator-seed)
  ils::MapAverage average(*backend);
  average.reset({{4, 1, 1}}, 5, 85);
  for (const size_t each : order) {
    const size_t i = each % frames;
    add(average, backend->device(), i,
        {energy(i), ils::blocked_energy, i == 9 ? 2 : ils::blocked_energy, energy(i) - 1000});
  }

  std::array<double, 3> sums{};
  for (size_t i = 0; i < frames; ++i) sums[i / 8] += std::exp(-energy(i));
  const double mean = (sums[0] + sums[1] + sums[2]) / frames;
  double squares = 0;
  for (const auto& [sum, count] : {std::pair(sums[0], 8), {sums[1], 8}, {sums[2], 6}}) {
    squares += count * std::pow(sum / count - mean, 2);
  }
  const double error = std::sqrt(squares / 2 / frames) / mean;

  const ils::AveragedMap map = average.result();
  CHECK((map.frames == frames && map.blocks == 3));
  const std::span<const float> energies = map.energies.values.host();
  CHECK_THAT(energies[0], WithinAbs(-std::log(mean), 1e-5));
  CHECK(energies[1] == 85);
  CHECK_THAT(energies[2], WithinAbs(2 + std::log(frames), 1e-5));
  CHECK_THAT(energies[3], WithinAbs(-std::log(mean) - 1000, 2e-4));
  CHECK_THAT(map.errors.host()[0], WithinAbs(error, 1e-5));
  CHECK(map.errors.host()[1] == 0);
  CHECK_THAT(map.errors.host()[3], WithinAbs(error, 1e-4));

  const std::vector<ils::ConvergencePoint> points = average.convergence(0);
  REQUIRE(points.size() == frames);
  CHECK_THAT(points[7].voxel.value(), WithinAbs(-std::log(sums[0] / 8), 1e-5));
  CHECK_THAT(points.back().voxel.value(), WithinAbs(energies[0], 1e-5));
  CHECK_THAT(points.back().region, WithinAbs(energies[3] + std::log(4), 2e-4));

  average.reset({{4, 1, 1}}, 5, 85);
  add(average, backend->device(), 1000, {1, 2, 3, 90});
  const ils::AveragedMap lone = average.result();
  CHECK(std::ranges::equal(lone.energies.values.host(), std::vector<float>{1, 2, 3, 85}));
  CHECK(lone.errors.empty());
}

TEST_CASE("Basins are listed by depth, and a shallow one belongs to its neighbour") {
  const Grid map = terrain({"9999999999999", "9204391993599", "9999999999999"});
  const auto listed = [&](float level, float prominence) {
    std::vector<std::pair<int, size_t>> found;
    for (const ils::Basin& basin : ils::find_basins(map, level, prominence)) {
      found.emplace_back(map.lattice.voxel(basin.voxel).x, basin.voxels);
    }
    return found;
  };
  using Found = std::vector<std::pair<int, size_t>>;
  CHECK(listed(8, 0.5F) == Found{{2, 3}, {6, 1}, {4, 1}, {9, 2}});
  CHECK(listed(8, 2) == Found{{2, 4}, {6, 1}, {9, 2}});
  CHECK(listed(2, 2) == Found{{2, 1}, {6, 1}});
  CHECK(listed(0, 2).empty());
}

TEST_CASE("A path takes the lowest pass, however far round, and no diagonal gap") {
  const Grid map = terrain({"0181", "1918", "1291", "9241"});
  const std::vector<uint32_t> path =
      ils::lowest_barrier_path(map, 0, [](uint32_t i) { return i == 11; }, Progress());
  CHECK(path == std::vector<uint32_t>{0, 4, 8, 9, 13, 14, 15, 11});
  CHECK(
      ils::lowest_barrier_path(map, 0, [](uint32_t i) { return i == 0; }, Progress()).size() == 1);
  CHECK(ils::lowest_barrier_path(map, 0, [](uint32_t) { return false; }, Progress()).empty());
}

TEST_CASE("A path's barrier is the level at which flooding joins its ends") {
  for (unsigned seed = 0; seed < 10; ++seed) {
    std::mt19937 generator(seed);
    const Lattice lattice{{7, 6, 5}};
    const Grid map = tabulated(
        lattice, [&](dvec3) { return std::uniform_real_distribution(-15.0F, 85.0F)(generator); });
    const std::span<const float> energies = map.values.host();
    const auto last = static_cast<uint32_t>(lattice.size() - 1);
    const auto are_faces = [&](uint32_t a, uint32_t b) {
      return glm::length(dvec3(lattice.voxel(a) - lattice.voxel(b))) == 1;
    };
    std::vector<float> barriers(lattice.size(), HUGE_VALF);
    barriers[0] = energies[0];
    for (bool changed = true; std::exchange(changed, false);) {
      for (uint32_t a = 0; a <= last; ++a) {
        for (uint32_t b = 0; b <= last; ++b) {
          const float through = std::max(barriers[a], energies[b]);
          if (through >= barriers[b] || !are_faces(a, b)) continue;
          barriers[b] = through;
          changed = true;
        }
      }
    }
    const std::vector<uint32_t> path =
        ils::lowest_barrier_path(map, 0, [&](uint32_t i) { return i == last; }, Progress());
    CHECK(std::ranges::adjacent_find(path, std::not_fn(are_faces)) == path.end());
    CHECK(energies[std::ranges::max(path, {}, [&](uint32_t i) { return energies[i]; })] ==
          barriers[last]);
  }
}

}  // namespace corpuscle::test
