#include "cuda/gravity/block_system.hpp"
#include "cuda/primitives/loops.cuh"
#include "gravity/active_gravity_on.hpp"
#include "gravity/blocks/block_steps_on.hpp"
#include "gravity/gas/hydro_on.hpp"

namespace corpuscle::cuda {

void provide_block_system(Backend& backend) {
  backend.provide<gravity::ActiveGravity, gravity::ActiveGravityOn<Loops>>();
  backend.provide<gravity::Hydro, gravity::HydroOn<Loops>>();
  backend.provide<gravity::BlockSteps, gravity::BlockStepsOn<Loops>>();
}

}  // namespace corpuscle::cuda
