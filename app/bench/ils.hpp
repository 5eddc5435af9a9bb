#pragma once

#include "app/bench/benchmark.hpp"

namespace corpuscle {

std::vector<Benchmark> ils_benchmarks();

}  // namespace corpuscle
