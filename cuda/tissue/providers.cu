#include "cuda/primitives/crew.cuh"
#include "cuda/primitives/loops.cuh"
#include "cuda/tissue/providers.hpp"
#include "tissue/system_on.hpp"
#include "tissue/tiler_on.hpp"

namespace corpuscle::cuda {

std::unique_ptr<TissueSystem> make_tissue_system(Device& device) {
  return std::make_unique<TissueSystemOn<Loops, GridCrew>>(device);
}

std::unique_ptr<Tiler> make_tiler(Device& device) {
  return std::make_unique<TilerOn<Loops, GridCrew>>(device);
}

}  // namespace corpuscle::cuda
