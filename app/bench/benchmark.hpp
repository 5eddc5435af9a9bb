#pragma once

#include <functional>
#include <string>
#include <vector>

#include "core/backend.hpp"
#include "core/frame.hpp"
#include "core/parameter.hpp"
#include "core/progress.hpp"

namespace corpuscle {

struct Measurement {
  double ms = 0;
  double accuracy = 0;
  std::string accuracy_measure;
  std::vector<Assignment> details;
};

struct Benchmark {
  std::string name;
  bool suits_cpu = false;
  std::function<Measurement(Backend&, const Frame& input, Progress&)> run;
};

/// The median time by the wall clock, after warming up. `work` must wait for its result.
double median_ms(const std::function<void()>& work, Progress& progress);

}  // namespace corpuscle
