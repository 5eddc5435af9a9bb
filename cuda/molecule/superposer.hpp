#pragma once

#include "molecule/superposer.hpp"

namespace corpuscle::cuda {

std::unique_ptr<Superposer> make_superposer(Device& device);

}  // namespace corpuscle::cuda
