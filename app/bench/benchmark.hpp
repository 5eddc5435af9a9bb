#pragma once

#include <functional>
#include <string>
#include <vector>

#include "base/parameter.hpp"
#include "base/progress.hpp"
#include "compute/backend.hpp"
#include "data/frame.hpp"

namespace corpuscle::app {

struct BenchmarkResult {
  double ms = 0;
  double accuracy = 0;
  std::string accuracy_measure;
  std::vector<Assignment> details;
};

struct Benchmark {
  using Run = std::function<BenchmarkResult(Backend&, const Frame& input, Progress&)>;

  std::string name;
  bool suits_cpu = false;
  Run run;
};

/// Adds "sizes-METHOD-SIZE" for each of some sizes. They run only if they are named.
std::vector<Benchmark> with_sizes(std::vector<Benchmark> all, std::string_view method,
                                  std::initializer_list<int64_t> sizes,
                                  const std::function<Benchmark::Run(int64_t)>& at_size);

/// The median time by the wall clock, after warming up. `work` must wait for its result.
double median_ms(const std::function<void()>& work, Progress& progress);

}  // namespace corpuscle::app
