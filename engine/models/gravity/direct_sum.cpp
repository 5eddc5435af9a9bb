#include <algorithm>

#include "compute/wide_vectors.hpp"
#include "gravity/few_body_system.hpp"

namespace corpuscle::gravity {

void DirectSum::resize(size_t count) {
  for (int axis = 0; axis < 3; ++axis) {
    positions_[axis].resize(count);
    velocities_[axis].resize(count);
  }
  strengths_.resize(count);
}

void DirectSum::set(size_t source, dvec3 position, dvec3 velocity, double strength) {
  for (int axis = 0; axis < 3; ++axis) {
    positions_[axis][source] = position[axis];
    velocities_[axis][source] = velocity[axis];
  }
  strengths_[source] = strength;
}

CORPUSCLE_WIDE_VECTORS DirectPull DirectSum::on(size_t own_source, dvec3 position, dvec3 velocity,
                                                double softening) const {
  const double own_strength = own_source < strengths_.size() ? strengths_[own_source] : 0;
  // OpenMP reduces only scalars.
  double ax = 0;
  double ay = 0;
  double az = 0;
  double jx = 0;
  double jy = 0;
  double jz = 0;
  double potential = 0;
  double rate = 0;
  const size_t own = std::min(own_source, strengths_.size());
  for (const auto& [begin, end] :
       {std::pair(size_t{0}, own),
        std::pair(std::min(own + 1, strengths_.size()), strengths_.size())}) {
    const size_t first = begin;
    const size_t last = end;
#pragma omp simd reduction(+ : ax, ay, az, jx, jy, jz, potential) reduction(max : rate)
    for (size_t k = first; k < last; ++k) {
      const double x = positions_[0][k] - position.x;
      const double y = positions_[1][k] - position.y;
      const double z = positions_[2][k] - position.z;
      const double u = velocities_[0][k] - velocity.x;
      const double v = velocities_[1][k] - velocity.y;
      const double w = velocities_[2][k] - velocity.z;
      const double squared = x * x + y * y + z * z + softening * softening;
      const double inverse = (squared > 0 ? 1 : 0) / std::sqrt(squared > 0 ? squared : 1);
      const double inverse_squared = inverse * inverse;
      const double depth = strengths_[k] * inverse;
      const double pull = depth * inverse_squared;
      const double approach = 3 * (x * u + y * v + z * w) * inverse_squared;
      ax += pull * x;
      ay += pull * y;
      az += pull * z;
      jx += pull * (u - approach * x);
      jy += pull * (v - approach * y);
      jz += pull * (w - approach * z);
      potential -= depth;
      const double fall = depth + own_strength * inverse;
      const double passage = u * u + v * v + w * w;
      const double fastest = (fall > passage ? fall : passage) * inverse_squared;
      rate = fastest > rate ? fastest : rate;
    }
  }
  return {{ax, ay, az}, {jx, jy, jz}, potential, rate};
}

DirectPull fixed_pull(const FixedPotential& fixed, dvec3 position, dvec3 velocity) {
  const glm::dvec4 field = fixed.at(position);
  DirectPull pull{dvec3(field), dvec3(0), field.w};
  // Each term changes over a distance, which is crossed at a speed or by falling.
  const auto changes_over = [&](double distance, double speed, double acceleration) {
    if (distance == 0) return;
    pull.rate_squared = std::max(
        {pull.rate_squared, speed * speed / (distance * distance), acceleration / distance});
  };
  const double radius = glm::length(position);
  const double speed = glm::length(velocity);
  const double acceleration = glm::length(pull.acceleration);
  if (fixed.point != 0) changes_over(std::hypot(radius, fixed.softening), speed, acceleration);
  if (fixed.nfw != 0)
    changes_over(std::hypot(radius, 1e-3 * fixed.nfw_radius), speed, acceleration);
  if (fixed.disc != 0) {
    changes_over(std::hypot(radius, fixed.disc_radius + fixed.disc_height), speed, acceleration);
    changes_over(std::hypot(position.z, fixed.disc_height), velocity.z, acceleration);
  }
  if (pull.rate_squared == 0) return pull;
  // A central difference over this time is right to 1e-10, in both truncation and rounding.
  const double moment = 1e-5 / std::sqrt(pull.rate_squared);
  pull.jerk =
      dvec3(fixed.at(position + moment * velocity) - fixed.at(position - moment * velocity)) /
      (2 * moment);
  return pull;
}

}  // namespace corpuscle::gravity
