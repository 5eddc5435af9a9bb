#pragma once

#include "render/balls.hpp"

namespace corpuscle::cuda {

std::unique_ptr<BallWriter> make_ball_writer(Device& device);

}  // namespace corpuscle::cuda
