#pragma once

#include "data/states/bodies.hpp"

namespace corpuscle::gravity {

/// On the first rank, the masses, ids and components of the bodies whose places are multiples of
/// `stride`.
Bodies gather_sample(const Bodies& own, uint64_t stride, Communicator& ranks);

}  // namespace corpuscle::gravity
