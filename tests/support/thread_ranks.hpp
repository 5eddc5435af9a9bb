#pragma once

#include "compute/distributed/communicator.hpp"

namespace corpuscle::test {

/// Runs work as so many ranks, which are threads of this process. If one throws, the others are
/// cancelled, and this throws the same. Catch2's assertions cannot be used within.
void on_ranks(int count, const std::function<void(Communicator&)>& work);

}  // namespace corpuscle::test
