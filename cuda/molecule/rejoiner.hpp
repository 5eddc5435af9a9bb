#pragma once

#include "molecule/rejoiner.hpp"

namespace corpuscle::cuda {

std::unique_ptr<Rejoiner> make_rejoiner(Device& device);

}  // namespace corpuscle::cuda
