#pragma once

#include "core/frame.hpp"

namespace corpuscle {

/// Of the atoms as they lie. Where they have no mass, all weigh the same.
dvec3 centre_of_mass(const Frame& frame, std::span<const uint32_t> atoms);
double radius_of_gyration(const Frame& frame, std::span<const uint32_t> atoms);

/// Moves each point to its periodic image nearest the one before.
void join_points(std::span<dvec3> points, const std::optional<Cell>& cell);
/// The distance of two points, or in degrees the angle of three or the dihedral of four, with
/// IUPAC's sign.
double measure_points(std::span<const dvec3> points);

}  // namespace corpuscle
