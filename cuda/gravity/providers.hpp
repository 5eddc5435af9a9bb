#pragma once

#include "gravity/body_kernels.hpp"
#include "gravity/essential.hpp"
#include "gravity/migration.hpp"
#include "gravity/solver.hpp"

namespace corpuscle::cuda {

std::unique_ptr<GravitySolver> make_gravity_solver(Device& device);
std::unique_ptr<BodyKernels> make_body_kernels(Device& device);
std::unique_ptr<BodyMover> make_body_mover(Device& device);
std::unique_ptr<EssentialTrees> make_essential_trees(Device& device);

}  // namespace corpuscle::cuda
