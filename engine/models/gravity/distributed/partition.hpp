// How ranks divide the Hilbert curve between them.
#pragma once

#include <optional>
#include <vector>

#include "gravity/solver.hpp"

namespace corpuscle::gravity {

/// A body that stands for some work.
struct WorkSample {
  dvec3 position;
  double work;
};

struct Partition {
  TreeUnits units;
  /// The first key of each rank, and then the end of the curve.
  std::vector<uint64_t> bounds;

  Domain domain(int rank) const { return {units, bounds[rank], bounds[rank + 1]}; }
};

/// Divides the curve into ranges of equal work. New units mean a new curve, on which most bodies
/// change rank, so the units `before` are kept while they suit.
Partition partition_by_work(std::vector<WorkSample> samples, int ranks,
                            const std::optional<TreeUnits>& before);

}  // namespace corpuscle::gravity
