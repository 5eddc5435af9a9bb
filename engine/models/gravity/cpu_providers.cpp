#include "compute/backend.hpp"
#include "compute/cpu_loops.hpp"
#include "gravity/body_kernels_on.hpp"
#include "gravity/distributed/essential_on.hpp"
#include "gravity/distributed/migration_on.hpp"
#include "gravity/solver.hpp"
#include "gravity/tree_densities.hpp"

namespace corpuscle::gravity {

void provide_cpu(Backend& backend) {
  backend.provide<Solver>(make_cpu_gravity_solver);
  backend.provide<BodyKernels, BodyKernelsOn<CpuLoops>>();
  backend
      .provide<DensityEstimator, TreeDensities<BodyKernelsOn<CpuLoops>, make_cpu_gravity_solver>>();
  backend.provide<BodyMover, BodyMoverOn<CpuLoops>>();
  backend.provide<EssentialTrees, EssentialTreesOn<CpuLoops>>();
}

}  // namespace corpuscle::gravity
