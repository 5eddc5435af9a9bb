#include "surface/cpu_brick_sorter.hpp"

#include <algorithm>
#include <unordered_map>

namespace corpuscle::surface {
namespace {

template <class Visit>
void for_each_brick(const BrickRange& range, Visit visit) {
  for (int z = range.first.z; z <= range.last.z; ++z) {
    for (int y = range.first.y; y <= range.last.y; ++y) {
      for (int x = range.first.x; x <= range.last.x; ++x) visit(brick_key({x, y, z}));
    }
  }
}

}  // namespace

PairCensus CpuBrickSorter::survey(const ParticleView& particles, const SurfaceGrid& grid) {
  grid_ = grid;
  PairCensus census;
  Gaussian* gaussians = gaussians_.resize(particles.count);
  for (uint32_t i = 0; i < particles.count; ++i) {
    gaussians[i] = grid.gaussian(particles, i);
    census = census + PairCensus::of(grid, gaussians[i]);
  }
  return census;
}

/// A counting sort of the pairs by brick, with a hash table for the counts.
bool CpuBrickSorter::sort(const std::function<bool(uint64_t)>& holds, Progress& progress) {
  std::unordered_map<BrickKey, uint32_t> places;
  for (const Gaussian& gaussian : gaussians_.span()) {
    progress.check();
    for_each_brick(grid_.bricks(gaussian), [&](BrickKey key) { ++places[key]; });
    if (!holds(places.size())) return false;
  }

  keys_.resize(places.size());
  std::ranges::transform(places, keys_.data(), [](const auto& entry) { return entry.first; });
  std::ranges::sort(keys_.span());
  uint32_t* start = starts_.resize(places.size() + 1);
  *start = 0;
  for (const BrickKey key : keys_.span()) {
    start[1] = start[0] + std::exchange(places[key], start[0]);
    ++start;
  }
  uint32_t* members = members_.resize(*start);
  for (uint32_t i = 0; i < gaussians_.size(); ++i) {
    progress.check();
    for_each_brick(grid_.bricks(gaussians_.data()[i]),
                   [&](BrickKey key) { members[places[key]++] = i; });
  }
  return true;
}

}  // namespace corpuscle::surface
