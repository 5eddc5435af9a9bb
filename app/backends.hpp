#pragma once

#include <memory>
#include <string_view>

#include "base/error.hpp"
#include "compute/backend.hpp"
#include "compute/distributed/communicator.hpp"

namespace corpuscle::app {

/// `choice` is "cpu", "cuda" or "auto". Where there is no GPU to use, "cuda" throws, and "auto"
/// gives the CPU and says why.
std::unique_ptr<Backend> open_backend(std::string_view choice, const Warn& warn);
/// As open_backend(), but a GPU starts on another thread, so that files can be read meanwhile.
std::unique_ptr<Backend> start_backend(const std::string& choice, const Warn& warn);

/// The MPI ranks of the launcher that started this process. Each gets its own GPU as device 0.
/// Without a launcher it is this process alone, and MPI is not started. Call it before any thread
/// starts.
std::unique_ptr<Communicator> open_ranks();

}  // namespace corpuscle::app
