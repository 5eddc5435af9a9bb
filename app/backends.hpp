#pragma once

#include <memory>
#include <string_view>

#include "base/error.hpp"
#include "compute/backend.hpp"

namespace corpuscle::app {

/// `choice` is "cpu", "cuda" or "auto". Where there is no GPU to use, "cuda" throws, and "auto"
/// gives the CPU and says why.
std::unique_ptr<Backend> open_backend(std::string_view choice, const Warn& warn);

}  // namespace corpuscle::app
