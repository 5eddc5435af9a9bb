#pragma once

#include <memory>

#include "compute/distributed/communicator.hpp"

namespace corpuscle::app {

/// Those of the launcher that started this process, each with its own GPU first. Without a
/// launcher it is this process alone, and MPI is not started. Call it before any thread starts.
std::unique_ptr<Communicator> open_ranks();

}  // namespace corpuscle::app
