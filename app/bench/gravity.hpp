#pragma once

#include "app/bench/benchmark.hpp"

namespace corpuscle::app {

std::vector<Benchmark> gravity_benchmarks();

}  // namespace corpuscle::app
