#pragma once

#include "gravity/solver.hpp"

namespace corpuscle::cuda {

std::unique_ptr<gravity::Solver> make_gravity_solver(Device& device);

}  // namespace corpuscle::cuda
