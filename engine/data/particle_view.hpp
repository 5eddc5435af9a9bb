#pragma once

#include <cstdint>

#include "base/colour.hpp"
#include "base/vector.hpp"

namespace corpuscle {

/// The particles that a layer chose from a frame, in the back end's memory, as kernels take them.
struct ParticleView {
  uint32_t count = 0;
  const vec3* positions = nullptr;    ///< of the whole frame, measured from `origin`
  const float* radii = nullptr;       ///< of the whole frame
  const uint32_t* indices = nullptr;  ///< `count` places in the frame
  const Rgba* colours = nullptr;      ///< `count` colours
  dvec3 origin{0};

  CORPUSCLE_HD vec3 position(uint32_t i) const { return positions[indices[i]]; }
  CORPUSCLE_HD float radius(uint32_t i) const { return radii[indices[i]]; }
};

}  // namespace corpuscle
