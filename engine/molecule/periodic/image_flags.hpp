// Image flags, which count how often a particle has crossed the periodic cell along each edge.
#pragma once

#include <array>

#include "data/frame.hpp"

namespace corpuscle::molecule {

constexpr std::array<const char*, 3> image_flag_columns{"ix", "iy", "iz"};

/// Whether the frame itself has them. Those of the structure that named its atoms do not count.
bool has_image_flags(const Frame& frame);
/// Moves each particle to its own image, and sets the flags to 0.
void apply_image_flags(Frame& frame);

}  // namespace corpuscle::molecule
