#pragma once

#include "surface/quicksurf.hpp"

namespace corpuscle::cuda {

std::unique_ptr<surface::QuickSurf> make_quicksurf(Device& device);

}  // namespace corpuscle::cuda
