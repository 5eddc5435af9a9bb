#include "cuda/primitives/loops.cuh"
#include "cuda/render/rasteriser.hpp"
#include "render/rasteriser_on.hpp"

namespace corpuscle::cuda {

std::unique_ptr<Rasteriser> make_rasteriser(Device& device) {
  return std::make_unique<RasteriserOn<Loops>>(device);
}

}  // namespace corpuscle::cuda
