#pragma once

#include "app/bench/benchmark.hpp"

namespace corpuscle::app {

std::vector<Benchmark> ils_benchmarks();

}  // namespace corpuscle::app
