#pragma once

#include "md/system.hpp"

namespace corpuscle::cuda {

std::unique_ptr<MdSystem> make_md_system(Device& device);

}  // namespace corpuscle::cuda
