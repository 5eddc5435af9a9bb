#pragma once

#include "app/bench/benchmark.hpp"

namespace corpuscle::app {

/// Whole steps of gravity, on as many ranks as were launched.
std::vector<Benchmark> step_benchmarks();

}  // namespace corpuscle::app
