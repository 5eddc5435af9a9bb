#pragma once

#include "tissue/system.hpp"
#include "tissue/tiler.hpp"

namespace corpuscle::cuda {

std::unique_ptr<TissueSystem> make_tissue_system(Device& device);
std::unique_ptr<Tiler> make_tiler(Device& device);

}  // namespace corpuscle::cuda
