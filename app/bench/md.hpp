#pragma once

#include "app/bench/benchmark.hpp"

namespace corpuscle::app {

std::vector<Benchmark> md_benchmarks();

}  // namespace corpuscle::app
