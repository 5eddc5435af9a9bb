#include "gravity/sphere.hpp"

#include <algorithm>
#include <numeric>

namespace corpuscle::gravity {
namespace {

// Tables run over radii in even steps of their logarithm, and over speeds in even steps of their
// root.
constexpr int shells = 768;
constexpr double innermost = 1e-4;
constexpr double log_step = 0.027;
constexpr int speeds = 256;

double radius_at(double shell) {
  return innermost * std::exp(log_step * shell);
}
double shell_at(double radius) {
  return std::clamp(std::log(radius / innermost) / log_step, 0.0, shells - 1.0);
}

double interpolated(const std::vector<double>& table, double place) {
  const size_t below = std::min(static_cast<size_t>(place), table.size() - 2);
  return std::lerp(table[below], table[below + 1], place - static_cast<double>(below));
}

/// Where a rising table reaches a value.
double place_of(const std::vector<double>& table, double value) {
  const size_t above = std::clamp<size_t>(std::ranges::lower_bound(table, value) - table.begin(), 1,
                                          table.size() - 1);
  const double rise = table[above] - table[above - 1];
  return static_cast<double>(above - 1) +
         (rise > 0 ? std::clamp((value - table[above - 1]) / rise, 0.0, 1.0) : 0);
}

}  // namespace

MassProfile::MassProfile(const Profile& density, double mass) : masses_(shells) {
  masses_[0] = density(innermost) * std::pow(innermost, 3) / 3;
  for (int i = 1; i < shells; ++i) {
    const double middle = radius_at(i - 0.5);
    masses_[i] = masses_[i - 1] + density(middle) * std::pow(middle, 3) * log_step;
  }
  const double scale = mass / masses_.back();
  for (double& each : masses_) each *= scale;
}

double MassProfile::within(double radius) const {
  return interpolated(masses_, shell_at(radius));
}

double MassProfile::radius_holding(double share) const {
  return radius_at(place_of(masses_, share * masses_.back()));
}

SpeedProfile::SpeedProfile(const Profile& density, const Profile& mass_within)
    : depths_(shells), chances_(shells) {
  depths_.back() = mass_within(radius_at(shells - 1)) / radius_at(shells - 1);
  for (int i = shells - 2; i >= 0; --i) {
    depths_[i] = depths_[i + 1] + (mass_within(radius_at(i)) / radius_at(i) +
                                   mass_within(radius_at(i + 1)) / radius_at(i + 1)) /
                                      2 * log_step;
  }
  // The slope of the density against the depth, whose own slope is taken as even in each shell.
  std::vector<double> slopes(shells);
  for (int i = 0; i < shells; ++i) {
    const double r = radius_at(i);
    slopes[i] = (density(r * 0.9999) - density(r * 1.0001)) / 2e-4 * r / mass_within(r);
  }
  std::vector<double> distribution(shells);
  for (int e = 0; e < shells; ++e) {
    for (int i = e; i + 1 < shells; ++i) {
      distribution[e] += (slopes[i] - slopes[i + 1]) / (std::sqrt(depths_[e] - depths_[i]) +
                                                        std::sqrt(depths_[e] - depths_[i + 1]));
    }
  }
  std::vector<double> rising_depths(depths_.rbegin(), depths_.rend());
  for (int i = 0; i < shells; ++i) {
    chances_[i].resize(speeds + 1);
    for (int k = 0; k < speeds; ++k) {
      const double root = (k + 0.5) / speeds;
      const double energy = depths_[i] * (1 - std::pow(root, 4));
      const double chance =
          std::pow(root, 5) *
          interpolated(distribution, shells - 1 - place_of(rising_depths, energy));
      chances_[i][k + 1] = chances_[i][k] + std::max(chance, 0.0);
    }
  }
}

double SpeedProfile::draw(double radius, Random& random) const {
  const double shell = shell_at(radius);
  const std::vector<double>& chances = chances_[std::lround(shell)];
  const double root = place_of(chances, random.uniform() * chances.back()) / speeds;
  return root * root * std::sqrt(2 * interpolated(depths_, shell));
}

}  // namespace corpuscle::gravity
