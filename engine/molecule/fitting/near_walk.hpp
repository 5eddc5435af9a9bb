#pragma once

#include <optional>
#include <span>
#include <vector>

#include "data/cell.hpp"

namespace corpuscle::molecule {

/// An order in which to visit every point, some more than once, in steps so short that each is to
/// the nearest periodic image. It follows the points' own order where that is short enough for
/// `moving_in`, the cell that they will move in, and joins those runs where they come closest.
std::vector<uint32_t> near_walk(std::span<const vec3> points, const std::optional<Cell>& cell,
                                const std::optional<Cell>& moving_in);

}  // namespace corpuscle::molecule
