#pragma once

#include "data/frame.hpp"
#include "molecule/fitting/superposer.hpp"

namespace corpuscle::molecule {

/// Rotates the columns that are vectors in space: those of three numbers, and those that come as
/// three columns, such as LAMMPS's mux, muy and muz. Colours, sizes and counts of cells stay.
void turn_vectors(Frame& frame, const glm::mat3& turn, Superposer& superposer, Device& device);

}  // namespace corpuscle::molecule
