#pragma once

#include "analysis/kernel.hpp"
#include "analysis/travel_kernels.hpp"

namespace corpuscle::analysis {

/// Sums of a particle's offsets from its position in the first frame, over the frames that have it.
struct OffsetSums {
  double frames;
  dvec3 offsets;
  double squares;
};

struct AddOffsets {
  const uint32_t* chosen;
  const Whereabouts* start;
  const Whereabouts* now;
  OffsetSums* sums;

  CORPUSCLE_HD void operator()(size_t k) const {
    const Whereabouts place = now[chosen[k]];
    if (place.row == no_row) return;
    const dvec3 offset = place.unwrapped() - start[chosen[k]].unwrapped();
    sums[k] = {sums[k].frames + 1, sums[k].offsets + offset,
               sums[k].squares + glm::dot(offset, offset)};
  }
};

struct FindFluctuations {
  const uint32_t* chosen;
  const OffsetSums* sums;
  float* values;

  CORPUSCLE_HD void operator()(size_t k) const {
    const double frames = fmax(sums[k].frames, 1.0);
    const dvec3 mean = sums[k].offsets / frames;
    values[chosen[k]] =
        static_cast<float>(sqrt(fmax(sums[k].squares / frames - glm::dot(mean, mean), 0.0)));
  }
};

template <class Loops>
void provide_rmsf(Backend& backend) {
  provide_kernels<Loops, AddOffsets, FindFluctuations>(backend);
}

}  // namespace corpuscle::analysis
