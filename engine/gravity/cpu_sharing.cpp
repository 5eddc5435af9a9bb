#include "core/cpu_loops.hpp"
#include "gravity/essential_on.hpp"
#include "gravity/migration_on.hpp"

namespace corpuscle {

std::unique_ptr<BodyMover> make_cpu_body_mover(Device& device) {
  return std::make_unique<BodyMoverOn<CpuLoops>>(device);
}

std::unique_ptr<EssentialTrees> make_cpu_essential_trees(Device& device) {
  return std::make_unique<EssentialTreesOn<CpuLoops>>(device);
}

}  // namespace corpuscle
