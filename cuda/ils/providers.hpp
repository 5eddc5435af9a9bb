#pragma once

#include "ils/map_sums.hpp"
#include "ils/sampler.hpp"

namespace corpuscle::cuda {

std::unique_ptr<IlsSampler> make_ils_sampler(Device& device);
std::unique_ptr<MapSums> make_map_sums(Device& device);

}  // namespace corpuscle::cuda
