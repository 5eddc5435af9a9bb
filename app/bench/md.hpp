#pragma once

#include "app/bench/benchmark.hpp"

namespace corpuscle {

std::vector<Benchmark> md_benchmarks();

}  // namespace corpuscle
