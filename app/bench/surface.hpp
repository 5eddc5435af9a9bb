#pragma once

#include "app/bench/benchmark.hpp"

namespace corpuscle::app {

/// Surfaces of a structure tiled to 90 thousand, 1 million and 9 million atoms, alone and drawn.
std::vector<Benchmark> surface_benchmarks();

}  // namespace corpuscle::app
