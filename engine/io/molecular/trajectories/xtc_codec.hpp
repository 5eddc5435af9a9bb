#pragma once

#include <span>
#include <string_view>

#include "base/vector.hpp"

namespace corpuscle::io {

/// What precedes the bits of an XTC frame. Coordinates are integers from `low` to `high`.
struct XtcPacking {
  float scale = 0;  ///< the length of one integer step
  ivec3 low{0};
  ivec3 high{0};
  int small_bits = 0;  ///< the bits that the first small offset takes
};

/// Unpacks a frame's positions. Gives false if the bits make no sense.
bool unpack_xtc(std::string_view bits, const XtcPacking& packing, std::span<vec3> positions);

}  // namespace corpuscle::io
