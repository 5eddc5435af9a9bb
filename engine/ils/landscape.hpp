// The minima of a free-energy map, and the ways between them. Energies are in kT.
#pragma once

#include <functional>
#include <vector>

#include "base/progress.hpp"
#include "data/grid.hpp"

namespace corpuscle::ils {

struct Basin {
  uint32_t voxel = 0;  ///< The basin's lowest voxel.
  size_t voxels = 0;   ///< those below the level that drain to it
};

/// The minima below `level`, deepest first. One that can reach a deeper one by climbing less than
/// `prominence` is a part of that one.
std::vector<Basin> find_basins(const Grid& map, float level, float prominence);

/// The voxels from `start` to one that `is_goal`, across faces, over the lowest barrier that there
/// is. Below that barrier the path keeps low, and short. Empty if no voxel is a goal.
std::vector<uint32_t> lowest_barrier_path(const Grid& map, uint32_t start,
                                          const std::function<bool(uint32_t)>& is_goal,
                                          const Progress& progress);

}  // namespace corpuscle::ils
