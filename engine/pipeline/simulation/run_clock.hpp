#pragma once

#include <cstdint>

namespace corpuscle::pipeline {

/// The time at a step and the time step since, so that time is no long sum.
struct RunClock {
  int64_t known_step = 0;
  double known_time = 0;
  double dt = 0;

  double time_at(int64_t step) const {
    return known_time + static_cast<double>(step - known_step) * dt;
  }
  void set_dt(int64_t step, double next_dt) {
    if (next_dt != dt) *this = {step, time_at(step), next_dt};
  }
};

/// The first multiple of `interval` after `step`.
constexpr int64_t next_multiple(int64_t step, int64_t interval) {
  return step - step % interval + interval;
}

}  // namespace corpuscle::pipeline
