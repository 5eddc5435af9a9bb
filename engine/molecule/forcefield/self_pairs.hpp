#pragma once

#include <span>

#include "data/frame.hpp"

namespace corpuscle::molecule {

/// For a fluid of several types, adds the columns self_epsilon and self_rmin: those of each atom's
/// pair with the first atom, which no mixing rule need give. Types count from 0, and `pairs` has
/// epsilon and sigma for each pair of `type_count`.
void add_self_pairs(NumberColumns& columns, std::span<const uint32_t> types, size_t type_count,
                    std::span<const dvec2> pairs);

}  // namespace corpuscle::molecule
