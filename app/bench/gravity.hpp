#pragma once

#include "app/bench/benchmark.hpp"

namespace corpuscle {

std::vector<Benchmark> gravity_benchmarks();

}  // namespace corpuscle
