#include "surface/grid_plan.hpp"

#include <glm/matrix.hpp>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "core/error.hpp"
#include "core/strings.hpp"

namespace corpuscle {
namespace {

constexpr std::string_view cure = "Use a larger spacing, a smaller radius scale or fewer atoms.";

/// In σ. Cutting at 3.5 loses under 0.3% of the volume at an isovalue of 0.5. A lower isovalue
/// moves the cut outward, so that what is lost stays the same share of it.
double cutoff(double isovalue) {
  return std::sqrt(3.5 * 3.5 + 2 * std::log(std::max(0.5 / isovalue, 1.0)));
}

}  // namespace

double gaussian_reach(const QuickSurfOptions& options) {
  return cutoff(options.isovalue) * options.radius_scale;
}

SurfaceGrid make_surface_grid(const QuickSurfOptions& options, dvec3 origin) {
  const double cut = cutoff(options.isovalue);
  SurfaceGrid grid{
      .anchor = glm::round(origin / options.spacing) * options.spacing - origin,
      .spacing = static_cast<float>(options.spacing),
      .points_per_length = static_cast<float>(1 / options.spacing),
      .reach_per_radius = static_cast<float>(cut * options.radius_scale / options.spacing),
      .exponent_at_reach = static_cast<float>(-cut * cut / 2 * std::numbers::log2e),
      .isovalue = static_cast<float>(options.isovalue)};
  if (!options.within) return grid;
  const glm::dmat3 to_fractions = options.within->to_periodic_fractions();
  grid.is_cut = true;
  grid.first_fractions = to_fractions * (origin + dvec3(grid.anchor) - options.within->corner);
  for (int axis = 0; axis < 3; ++axis)
    grid.fraction_steps[axis] = glm::transpose(to_fractions)[axis] * options.spacing;
  return grid;
}

void GridBudget::admit(const PairCensus& census, uint64_t bricks, double spacing) {
  if (census.pairs >= PairCensus::too_many) {
    throw OutOfMemory(
        text("A surface grid with spacing {:g} is too large to hold for these particles. {}",
             spacing, cure));
  }
  constexpr double bytes_per_pair = 16;
  constexpr double bytes_per_brick = brick_points * sizeof(float) + brick_rows * 10;
  const double bytes = bytes_per_pair * census.pairs +
                       bytes_per_brick * std::max<uint64_t>(bricks, census.most_of_one_particle);
  // Asking the device is slow, so a steady frame, which fits in what it already has, does not.
  if (bytes <= admitted_bytes_) return;
  const double room = admitted_bytes_ + device_.available();
  if (bytes > room) {
    throw OutOfMemory(text("A surface grid with spacing {:g} needs at least {}, and {} has {}. {}",
                           spacing, size_in_words(bytes), device_.name(), size_in_words(room),
                           cure));
  }
  admitted_bytes_ = bytes;
}

void GridBudget::admit(const MeshSize& mesh, double spacing) {
  constexpr uint64_t most_triangles = 700'000'000;  // OpenGL counts indices in 31 bits
  if (mesh.triangles <= most_triangles) return;
  throw OutOfMemory(text("A surface with spacing {:g} has {} triangles, over the limit of {}. {}",
                         spacing, with_commas(mesh.triangles), with_commas(most_triangles), cure));
}

}  // namespace corpuscle
