#pragma once

#include "ils/sampler.hpp"

namespace corpuscle::cuda {

std::unique_ptr<IlsSampler> make_ils_sampler(Device& device);

}  // namespace corpuscle::cuda
