#pragma once

#include "ils/sampler.hpp"

namespace corpuscle::cuda {

std::unique_ptr<ils::Sampler> make_ils_sampler(Device& device);

}  // namespace corpuscle::cuda
