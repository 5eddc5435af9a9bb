// The steps of a fit that have files of their own.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "data/cell.hpp"
#include "data/frame.hpp"
#include "data/topology.hpp"
#include "molecule/fitting/superposer.hpp"

namespace corpuscle::molecule {

/// Aligns the residues of two lists of atoms (Needleman and Wunsch 1970, with free ends), and keeps
/// of each list the atoms whose names occur on both sides of an aligned pair, in the same order.
void pair_by_sequence(const Topology& first, std::vector<uint32_t>& first_atoms,
                      const Topology& second, std::vector<uint32_t>& second_atoms);

/// An order in which to visit every point, some more than once, in steps so short that each is to
/// the nearest periodic image. It follows the points' own order where that is short enough for
/// `moving_in`, the cell that they will move in, and joins those runs where they come closest.
std::vector<uint32_t> near_walk(std::span<const vec3> points, const std::optional<Cell>& cell,
                                const std::optional<Cell>& moving_in);

/// Rotates the columns that are vectors in space: those of three numbers, and those that come as
/// three columns, such as LAMMPS's mux, muy and muz. Colours, sizes and counts of cells stay.
void turn_vectors(Frame& frame, const glm::mat3& turn, Superposer& superposer, Device& device);

}  // namespace corpuscle::molecule
