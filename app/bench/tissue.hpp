#pragma once

#include "app/bench/benchmark.hpp"

namespace corpuscle::app {

std::vector<Benchmark> tissue_benchmarks();

}  // namespace corpuscle::app
