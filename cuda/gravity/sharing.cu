#include "cuda/gravity/providers.hpp"
#include "cuda/primitives/loops.cuh"
#include "gravity/essential_on.hpp"
#include "gravity/migration_on.hpp"

namespace corpuscle::cuda {

std::unique_ptr<BodyMover> make_body_mover(Device& device) {
  return std::make_unique<BodyMoverOn<Loops>>(device);
}

std::unique_ptr<EssentialTrees> make_essential_trees(Device& device) {
  return std::make_unique<EssentialTreesOn<Loops>>(device);
}

}  // namespace corpuscle::cuda
