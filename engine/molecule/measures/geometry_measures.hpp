#pragma once

#include "molecule/periodic/periodic_molecules.hpp"

namespace corpuscle::molecule {

/// Takes the atoms as they lie, without making molecules whole. If they have no mass, all weigh the
/// same.
dvec3 centre_of_mass(const Frame& frame, std::span<const uint32_t> atoms);
/// Weighted by mass, with the atoms' molecules whole and together.
double radius_of_gyration(const Frame& frame, std::span<const uint32_t> atoms,
                          PeriodicMolecules& molecules);
/// The centre of mass of each group, with its molecules whole and together. Each follows a molecule
/// that it shares with the group before, or else takes the image nearest to that group's centre.
std::vector<dvec3> joined_centres(const Frame& frame,
                                  std::span<const std::span<const uint32_t>> groups,
                                  PeriodicMolecules& molecules);
/// The distance of two points, or in degrees the angle of three or the dihedral of four, with
/// IUPAC's sign.
double measure_points(std::span<const dvec3> points);

}  // namespace corpuscle::molecule
