#include "app/bench/ewald_sum.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

namespace corpuscle::app {
namespace {

/// Both sums end where their Gaussians have fallen to exp(-reach²).
constexpr double ewald_reach = 3.8;

}  // namespace

EwaldSum::EwaldSum(std::span<const dvec3> positions, std::span<const double> masses, dvec3 sides,
                   double softening)
    : positions_(positions),
      masses_(masses),
      sides_(sides),
      softening_(softening),
      alpha_(2 * ewald_reach / std::min({sides.x, sides.y, sides.z})) {
  using std::numbers::pi;
  const dvec3 step = 2 * pi / sides;
  const ivec3 most = 2 * alpha_ * ewald_reach / step;
  const int rows = (2 * most.y + 1) * (most.z + 1);
  const int columns = 2 * most.x + 1;
  waves_.resize(static_cast<size_t>(rows) * columns);
#pragma omp parallel for schedule(dynamic)
  for (int row = 0; row < rows; ++row) {
    const dvec3 first =
        step * dvec3(-most.x, row % (2 * most.y + 1) - most.y, row / (2 * most.y + 1));
    const std::span<Wave> own(&waves_[static_cast<size_t>(row) * columns], columns);
    for (int x = 0; x < columns; ++x) {
      const dvec3 number = {step.x * (x - most.x), first.y, first.z};
      const double squared = glm::dot(number, number);
      own[x].number = number;
      own[x].weight = squared == 0 ? 0
                                   : (number.z == 0 ? 4 : 8) * pi / (sides.x * sides.y * sides.z) *
                                         std::exp(-squared / (4 * alpha_ * alpha_)) / squared;
    }
    for (size_t j = 0; j < positions.size(); ++j) {
      std::complex<double> term = masses[j] * std::polar(1.0, glm::dot(first, positions[j]));
      const std::complex<double> turn = std::polar(1.0, step.x * positions[j].x);
      for (Wave& wave : own) wave.mass += std::exchange(term, term * turn);
    }
  }
}

glm::dvec4 EwaldSum::field_on(size_t body) const {
  using std::numbers::inv_sqrtpi;
  dvec3 acceleration(0);
  double depth = -2 * alpha_ * inv_sqrtpi * masses_[body];
  for (size_t j = 0; j < positions_.size(); ++j) {
    depth -= std::numbers::pi / (alpha_ * alpha_ * sides_.x * sides_.y * sides_.z) * masses_[j];
    if (j == body) continue;
    dvec3 offset = positions_[j] - positions_[body];
    offset -= sides_ * glm::round(offset / sides_);
    const double r = glm::length(offset);
    const double softened = 1 / std::sqrt(r * r + softening_ * softening_);
    const bool is_near = alpha_ * r < ewald_reach;
    const double smooth = (is_near ? std::erf(alpha_ * r) : 1) / r;
    const double peak = is_near ? 2 * alpha_ * inv_sqrtpi * std::exp(-alpha_ * alpha_ * r * r) : 0;
    depth += masses_[j] * (softened - smooth);
    acceleration +=
        masses_[j] * (softened * softened * softened - (smooth - peak) / (r * r)) * offset;
  }
  for (const Wave& wave : waves_) {
    const std::complex<double> seen =
        wave.weight * wave.mass * std::polar(1.0, -glm::dot(wave.number, positions_[body]));
    depth += seen.real();
    acceleration += seen.imag() * wave.number;
  }
  return {acceleration, -depth};
}

}  // namespace corpuscle::app
