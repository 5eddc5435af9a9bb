#pragma once

#include <map>
#include <optional>
#include <vector>

#include "compute/backend.hpp"
#include "compute/distributed/communicator.hpp"
#include "data/grid.hpp"
#include "ils/map_sums.hpp"

namespace corpuscle::ils {

/// The average of the first `frames` frames, in kT.
struct ConvergencePoint {
  size_t frames = 0;
  double region = 0;            ///< the free energy of a probe anywhere in the region
  std::optional<double> voxel;  ///< known where a block ends
};

struct AveragedMap {
  Grid energies;
  Array<float> errors;  ///< empty with fewer than two blocks
  size_t frames = 0;
  size_t blocks = 0;
};

/// The mean of exp(-energy) over frames that come in any order, each counted once.
///
/// Frames fall into blocks by their places. A block's length is the least power of two that leaves
/// no more than the most blocks, so the blocks do not depend on the order either.
class MapAverage {
 public:
  explicit MapAverage(Backend& backend);

  /// Forgets every frame.
  void reset(const Lattice& lattice, int most_blocks, double max_energy);
  bool has(size_t place) const { return region_energies_.contains(place); }
  size_t frames() const { return region_energies_.size(); }
  /// `energies` is in the back end's memory.
  void add(size_t place, const float* energies);
  /// Adds the frames of the other ranks, which are other frames, to those of the first.
  void gather(Communicator& ranks);

  /// At least one frame must have been added.
  AveragedMap result();
  /// The running average against the number of frames, at a few hundred points at most: of the
  /// region, and of `voxel` if it is given.
  std::vector<ConvergencePoint> convergence(std::optional<uint32_t> voxel) const;

 private:
  struct Block {
    Buffer<double> log_sums;
    size_t frames = 0;
  };

  void double_block_length();

  Device& device_;
  std::unique_ptr<MapSums> sums_;
  Lattice lattice_;
  size_t most_blocks_ = 0;
  double max_energy_ = 0;
  size_t block_length_ = 1;
  std::vector<Block> blocks_;
  std::map<size_t, double> region_energies_;
};

}  // namespace corpuscle::ils
