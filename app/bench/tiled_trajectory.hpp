#pragma once

#include "app/bench/benchmark.hpp"
#include "scene/scene.hpp"

namespace corpuscle::app {

/// With these, the demo protein makes 1.1 million atoms.
constexpr ivec3 tiles_of_a_million(11, 8, 5);

/// The demo protein on a lattice, as temporary files. It drifts, so that the cell splits molecules.
class TiledTrajectory {
 public:
  TiledTrajectory(ivec3 tiles, Backend& backend, Progress& progress);
  TiledTrajectory(const TiledTrajectory&) = delete;
  TiledTrajectory& operator=(const TiledTrajectory&) = delete;
  ~TiledTrajectory();

  /// Made whole and aligned, under one layer. The trajectory is named often enough to give so many
  /// frames, so that none is shown twice, and each must be read.
  void add_to(scene::Scene& scene, const std::string& layer, size_t frames,
              Progress& progress) const;

 private:
  std::string stem_;
};

}  // namespace corpuscle::app
