#include "ils/landscape.hpp"

#include <algorithm>
#include <cmath>
#include <queue>

namespace corpuscle::ils {
namespace {

constexpr uint32_t none = 0xffffffff;

uint32_t root_of(std::vector<uint32_t>& parents, uint32_t item) {
  while (parents[item] != item) item = parents[item] = parents[parents[item]];
  return item;
}

/// The voxels reached from a start in order of their cost, as far as the first goal.
struct Search {
  std::vector<uint32_t> before;
  uint32_t goal = none;
  double cost = 0;
};

/// `extend(cost, voxel)` is the cost of going on to a voxel, or infinity where that is barred. It
/// is the same from every side, so the first way to reach a voxel is the cheapest.
template <class Extend>
Search search(const Lattice& lattice, uint32_t start, const std::function<bool(uint32_t)>& is_goal,
              Extend extend, const Progress& progress) {
  using Entry = std::pair<double, uint32_t>;
  std::priority_queue<Entry, std::vector<Entry>, std::greater<>> front;
  Search result{std::vector<uint32_t>(lattice.size(), none)};
  result.before[start] = start;
  for (front.emplace(extend(-HUGE_VAL, start), start); !front.empty();) {
    progress.check();
    const auto [cost, index] = front.top();
    front.pop();
    if (is_goal(index)) {
      result.goal = index;
      result.cost = cost;
      break;
    }
    for (int face = 0; face < 6; ++face) {
      ivec3 voxel = lattice.voxel(index);
      voxel[face / 2] += face % 2 == 0 ? -1 : 1;
      if (!lattice.holds(voxel) || result.before[lattice.index(voxel)] != none) continue;
      const uint32_t next = lattice.index(voxel);
      result.before[next] = index;
      if (const double further = extend(cost, next); further < HUGE_VAL)
        front.emplace(further, next);
    }
  }
  return result;
}

}  // namespace

std::vector<Basin> find_basins(const Grid& map, float level, float prominence) {
  const Lattice& lattice = map.lattice;
  const std::span<const float> energies = map.values.host();
  std::vector<std::pair<float, uint32_t>> rising;
  for (uint32_t i = 0; i < energies.size(); ++i) {
    if (energies[i] < level) rising.emplace_back(energies[i], i);
  }
  std::ranges::sort(rising);

  // The map is flooded from below. Basins are numbered as they appear, so lower means deeper.
  std::vector<Basin> basins;
  std::vector<uint32_t> lakes;   // joins basins that the water connects
  std::vector<uint32_t> owners;  // joins each basin without prominence to the one that it spills to
  std::vector<uint32_t> basin_of(energies.size(), none);
  std::vector<uint32_t> touching;
  for (const auto& [energy, index] : rising) {
    const ivec3 centre = lattice.voxel(index);
    touching.clear();
    for (int i = 0; i < 27; ++i) {
      const ivec3 voxel = centre + ivec3(i % 3, i / 3 % 3, i / 9) - 1;
      if (lattice.holds(voxel) && basin_of[lattice.index(voxel)] != none) {
        touching.push_back(lattice.index(voxel));
      }
    }
    if (touching.empty()) {
      basin_of[index] = basins.size();
      lakes.push_back(basins.size());
      owners.push_back(basins.size());
      basins.push_back({index, 1});
      continue;
    }
    basin_of[index] =
        basin_of[std::ranges::min(touching, {}, [&](uint32_t i) { return energies[i]; })];
    ++basins[basin_of[index]].voxels;
    const auto lake_at = [&](uint32_t i) { return root_of(lakes, basin_of[i]); };
    const uint32_t deepest = std::ranges::min(touching, {}, lake_at);
    for (const uint32_t other : touching) {
      const uint32_t lake = lake_at(other);
      if (lake == lake_at(deepest)) continue;
      lakes[lake] = lake_at(deepest);
      if (energy - energies[basins[lake].voxel] < prominence) owners[lake] = basin_of[deepest];
    }
  }

  for (uint32_t b = 0; b < basins.size(); ++b) {
    const uint32_t owner = root_of(owners, b);
    if (owner != b) basins[owner].voxels += std::exchange(basins[b].voxels, 0);
  }
  std::erase_if(basins, [](const Basin& basin) { return basin.voxels == 0; });
  return basins;
}

std::vector<uint32_t> lowest_barrier_path(const Grid& map, uint32_t start,
                                          const std::function<bool(uint32_t)>& is_goal,
                                          const Progress& progress) {
  const std::span<const float> energies = map.values.host();
  const auto highest = [&](double cost, uint32_t i) { return std::max<double>(cost, energies[i]); };
  const Search flood = search(map.lattice, start, is_goal, highest, progress);
  if (flood.goal == none) return {};

  // The path of least resistance, which is the sum of exp(energy). Over a high barrier the energies
  // are scaled down, or a double would lose the steps that follow it.
  const double barrier = flood.cost;
  const double scale = std::max(1.0, (barrier - std::ranges::min(energies)) / 25);
  const auto resistance = [&](double cost, uint32_t i) {
    return energies[i] > barrier ? HUGE_VAL
                                 : std::max(cost, 0.0) + std::exp((energies[i] - barrier) / scale);
  };
  const Search best = search(map.lattice, start, is_goal, resistance, progress);
  std::vector<uint32_t> path{best.goal};
  while (path.back() != start) path.push_back(best.before[path.back()]);
  std::ranges::reverse(path);
  return path;
}

}  // namespace corpuscle::ils
