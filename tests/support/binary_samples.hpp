#pragma once

#include <string>

namespace corpuscle::test {

/// Two waters held by SETTLE, in a cube of 3 nm, with atom i at i + 1 Å along x. Version 110 is of
/// GROMACS 2016, and 129 of 2023.
std::string water_tpr(int version);
/// Two frames of three particles. The second has only its step and its positions.
std::string trimer_gsd();

}  // namespace corpuscle::test
