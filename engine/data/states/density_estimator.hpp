#pragma once

#include "data/frame.hpp"
#include "data/states/bodies.hpp"

namespace corpuscle {

class DensityEstimator {
 public:
  virtual ~DensityEstimator() = default;
  /// Gives a frame of these bodies an origin in their midst, and the columns density and smoothing.
  /// The columns lie on the host. Any thread may call it.
  virtual void estimate(const Bodies& bodies, Frame& frame) = 0;
};

}  // namespace corpuscle
