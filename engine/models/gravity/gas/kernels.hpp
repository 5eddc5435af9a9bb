// Smoothing kernels as functions of q = r / h, for q below 2. W is `norm` times the value over h³.
#pragma once

#include "base/vector.hpp"
#include "compute/fast_math.hpp"

namespace corpuscle::gravity {

/// The M4 spline.
struct CubicKernel {
  static constexpr float norm = 1 / 3.14159265F;

  /// The value and its slope, both of which are 0 from 2 on.
  CORPUSCLE_HD static vec2 at(float q) {
    const float outer = fmaxf(2 - q, 0);
    const float inner = fmaxf(1 - q, 0);
    return {0.25F * outer * outer * outer - inner * inner * inner,
            3 * inner * inner - 0.75F * outer * outer};
  }
};

/// Wendland's C2.
struct WendlandKernel {
  static constexpr float norm = 21 / (16 * 3.14159265F);

  CORPUSCLE_HD static vec2 at(float q) {
    const float left = fmaxf(1 - 0.5F * q, 0);
    const float cubed = left * left * left;
    return {cubed * left * (2 * q + 1), -5 * q * cubed};
  }
};

}  // namespace corpuscle::gravity
