#pragma once

#include "app/bench/benchmark.hpp"

namespace corpuscle {

std::vector<Benchmark> tissue_benchmarks();

}  // namespace corpuscle
