// The CPU takes all the corners of a short ring at once, with the bits of one at a time.
#pragma once

#include "tissue/mechanics.hpp"

namespace corpuscle {

constexpr uint32_t wide_ring = 8;

vec2 wide_force(const RingView& view, const Mechanics& mechanics, uint32_t cell);
/// Gives false, and does nothing, unless the ring passes the test of a step.
bool measure_if_sound(const RingView& view, const Mechanics& mechanics, uint32_t cell);

}  // namespace corpuscle
