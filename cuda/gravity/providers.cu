#include "compute/backend.hpp"
#include "cuda/gravity/block_system.hpp"
#include "cuda/gravity/solver.hpp"
#include "cuda/primitives/loops.cuh"
#include "gravity/body_kernels_on.hpp"
#include "gravity/distributed/essential_on.hpp"
#include "gravity/distributed/migration_on.hpp"
#include "gravity/tree_densities.hpp"

namespace corpuscle::gravity {

void provide_cuda(Backend& backend) {
  backend.provide<Solver>(cuda::make_gravity_solver);
  backend.provide<BodyKernels, BodyKernelsOn<cuda::Loops>>();
  backend.provide<DensityEstimator,
                  TreeDensities<BodyKernelsOn<cuda::Loops>, cuda::make_gravity_solver>>();
  cuda::provide_block_system(backend);
  backend.provide<BodyMover, BodyMoverOn<cuda::Loops>>();
  backend.provide<EssentialTrees, EssentialTreesOn<cuda::Loops>>();
}

}  // namespace corpuscle::gravity
