#include "cuda/md/system.hpp"
#include "cuda/primitives/crew.cuh"
#include "cuda/primitives/loops.cuh"
#include "md/system_on.hpp"

namespace corpuscle::cuda {

std::unique_ptr<MdSystem> make_md_system(Device& device) {
  return std::make_unique<MdSystemOn<Loops, GridCrew>>(device);
}

}  // namespace corpuscle::cuda
