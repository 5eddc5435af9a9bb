#include "compute/backend.hpp"
#include "compute/cpu_loops.hpp"
#include "gravity/active_gravity_on.hpp"
#include "gravity/blocks/block_steps_on.hpp"
#include "gravity/body_kernels_on.hpp"
#include "gravity/distributed/essential_on.hpp"
#include "gravity/distributed/migration_on.hpp"
#include "gravity/gas/hydro_on.hpp"
#include "gravity/solver.hpp"
#include "gravity/tree_densities.hpp"

namespace corpuscle::gravity {

void provide_cpu(Backend& backend) {
  backend.provide<Solver>(make_cpu_gravity_solver);
  backend.provide<BodyKernels, BodyKernelsOn<CpuLoops>>();
  backend
      .provide<DensityEstimator, TreeDensities<BodyKernelsOn<CpuLoops>, make_cpu_gravity_solver>>();
  backend.provide<ActiveGravity, ActiveGravityOn<CpuLoops>>();
  backend.provide<Hydro, HydroOn<CpuLoops>>();
  backend.provide<BlockSteps, BlockStepsOn<CpuLoops>>();
  backend.provide<BodyMover, BodyMoverOn<CpuLoops>>();
  backend.provide<EssentialTrees, EssentialTreesOn<CpuLoops>>();
}

}  // namespace corpuscle::gravity
