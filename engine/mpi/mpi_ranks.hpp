#pragma once

#include <memory>

#include "core/ranks.hpp"

namespace corpuscle {

/// Starts MPI, which ends with the result. Each rank takes its share of the cores.
std::unique_ptr<Ranks> make_mpi_ranks();

}  // namespace corpuscle
