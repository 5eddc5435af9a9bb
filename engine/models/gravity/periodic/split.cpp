#include "gravity/periodic/split.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace corpuscle::gravity {
namespace {

constexpr double turn = 2 * std::numbers::pi;

/// The cutoff in the mesh's widest cells. The mesh's errors partly cancel among many bodies, and
/// with few a wide cutoff costs little.
double cutoff_in_cells(size_t bodies) {
  return bodies < 10'000 ? 8 : 6;
}

double sinc(double x) {
  return x == 0 ? 1 : std::sin(x) / x;
}

ivec3 mesh_counts(dvec3 sides, size_t bodies) {
  const double longest = std::max({sides.x, sides.y, sides.z});
  const double spacing = std::clamp(
      std::cbrt(sides.x / (2.0 * static_cast<double>(bodies))) * std::cbrt(sides.y * sides.z),
      longest / 512, longest / 32);
  return glm::exp2(glm::max(glm::round(glm::log2(sides / spacing)), 3.0));
}

/// The radii and the weights of a quadrature of the short part over its sphere.
std::vector<dvec2> short_part(double softening) {
  constexpr int points = 512;
  const ForceSplit<double> split(1, softening);
  std::vector<dvec2> shells;
  // Simpson's rule in the root of r, which resolves a small softening.
  for (int i = 1; i < points; ++i) {
    const double root = static_cast<double>(i) / points;
    const double r = root * root;
    const double part = 1 / std::sqrt(r * r + split.squared_softening) - split.smooth<0>(r * r);
    shells.emplace_back(r,
                        2 * turn * r * r * part * 2 * root * (i % 2 == 1 ? 4 : 2) / (3 * points));
  }
  return shells;
}

/// Hockney and Eastwood's weighting, which spares the modes that the mesh aliases most.
double deconvolution(double half_phase) {
  const auto squared_window = [](double x) {
    return std::pow(sinc(x), 2 * MeshPlan::spline_points);
  };
  double aliases = 0;
  for (int k = -2; k <= 2; ++k) aliases += squared_window(half_phase + k * turn / 2);
  return squared_window(half_phase) / (aliases * aliases);
}

}  // namespace

MeshPlan::MeshPlan(const PeriodicBox& box, size_t bodies, double softening)
    : counts(mesh_counts(box.sides, bodies)), spectrum(table_size) {
  const dvec3 cell = box.sides / dvec3(counts);
  cutoff = cutoff_in_cells(bodies) * std::max({cell.x, cell.y, cell.z});
  const dvec3 sides = box.sides / cutoff;
  const double volume = sides.x * sides.y * sides.z;
  // Beyond this, the smooth part has nothing left that a float would hold.
  constexpr double highest_wave = 64;
  wave_step = highest_wave / table_size;

  const std::vector<dvec2> shells = short_part(softening / cutoff);
  const auto short_transform = [&](double wave) {
    double sum = 0;
    for (const dvec2 shell : shells) sum += shell.y * sinc(wave * shell.x);
    return sum;
  };
  mean = static_cast<float>(-short_transform(0) / volume);
#pragma omp parallel for
  for (int i = 0; i < table_size; ++i) {
    const double wave = i * wave_step;
    const double x = wave * softening / cutoff;
    const double plummer = x < 1e-9 ? 1 : x > 100 ? 0 : x * std::cyl_bessel_k(1.0, x);
    spectrum[i] =
        static_cast<float>((2 * turn * plummer - wave * wave * short_transform(wave)) / volume);
  }
  for (int axis = 0; axis < 3; ++axis) {
    const int count = counts[axis];
    for (int i = 0; i < count; ++i) {
      const int mode = 2 * i > count ? i - count : i;
      modes.emplace_back(std::pow(turn * mode / sides[axis], 2),
                         deconvolution(turn / 2 * mode / count));
      roots.emplace_back(std::cos(turn * i / count), -std::sin(turn * i / count));
    }
  }
}

}  // namespace corpuscle::gravity
