// Small systems with Lennard-Jones values, and the slow, obvious way to their maps.
#pragma once

#include <map>

#include "data/grid.hpp"
#include "ils/sampler.hpp"
#include "support/fixtures.hpp"

namespace corpuscle::test {

struct System {
  std::vector<vec3> positions;
  std::vector<float> epsilons;
  std::vector<float> half_rmins;
  std::optional<Cell> cell;
  /// For direct_map(): epsilon and Rmin between an atom of the probe and one of these.
  std::map<std::pair<size_t, size_t>, dvec2> fixed_pairs;

  /// Heavy atoms at least 3.2 Å apart, each with a hydrogen, in a cube about 0 or in the cell.
  static System random(size_t heavy_atoms, float side, unsigned seed,
                       const std::optional<Cell>& cell = {});
  void add(vec3 position, float epsilon, float rmin_half);
  std::string extxyz() const;
};

constexpr double kt_at_300 = 300 / 503.2206;

std::vector<float> sample(Backend& backend, const System& system, const ils::IlsOptions& options);
/// Every atom and image for every pose, in double. Not capped.
std::vector<double> direct_map(const System& system, const ils::IlsOptions& options);

struct MapError {
  double rms = 0;
  double largest = 0;
  size_t open_voxels = 0;  ///< those under the cap, which are the ones in the rms
};

template <class Wanted>
MapError map_error(std::span<const float> got, const Wanted& wanted, double cap = 85) {
  REQUIRE(got.size() == wanted.size());
  MapError error;
  for (size_t i = 0; i < got.size(); ++i) {
    if (!std::isfinite(got[i])) FAIL("voxel " << i << " is not finite");
    const double gap = std::abs(std::min<double>(got[i], cap) - std::min<double>(wanted[i], cap));
    error.largest = std::max(error.largest, gap);
    error.rms += gap * gap;
    error.open_voxels += wanted[i] < cap ? 1 : 0;
  }
  error.rms = std::sqrt(error.rms / static_cast<double>(std::max<size_t>(error.open_voxels, 1)));
  return error;
}

template <class ValueAt>
Grid tabulated(const Lattice& lattice, ValueAt value_at) {
  std::vector<float> values(lattice.size());
  for (uint32_t i = 0; i < values.size(); ++i)
    values[i] = value_at(lattice.position(lattice.voxel(i)));
  return {lattice, Array(std::move(values))};
}

}  // namespace corpuscle::test
