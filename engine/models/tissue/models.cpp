#include "tissue/models.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "compute/random.hpp"

namespace corpuscle::tissue {
namespace {

/// Beyond any step's.
constexpr uint64_t placing = UINT64_MAX;

dvec2 box_for(dvec2 given, double area) {
  if (given == dvec2(0)) return dvec2(std::sqrt(area));
  return {given.x > 0 ? given.x : area / given.y, given.y > 0 ? given.y : area / given.x};
}

void fill_lattice(const MonolayerPlan& plan, Monolayer& monolayer) {
  const bool is_hexagonal = plan.points == MonolayerPlan::Points::hexagonal;
  const double flatness = is_hexagonal ? std::sqrt(0.75) : 1;
  const auto cells = static_cast<double>(plan.cells);
  const double period = is_hexagonal ? 2 : 1;
  const double rows =
      period *
      std::clamp(
          std::round(std::sqrt(cells * monolayer.box.y / monolayer.box.x / flatness) / period), 1.0,
          cells);
  const dvec2 counts(std::max(std::round(cells / rows), 1.0), rows);
  monolayer.box = plan.box == dvec2(0) ? counts * dvec2(1, flatness) / std::sqrt(flatness)
                                       : box_for(plan.box, counts.x * counts.y);
  for (glm::ivec2 at(0); at.y < counts.y; ++at.y) {
    const dvec2 shift(is_hexagonal ? 0.25 + 0.5 * (at.y % 2) : 0.5, 0.5);
    for (at.x = 0; at.x < counts.x; ++at.x)
      monolayer.positions.push_back((dvec2(at) + shift) * monolayer.box / counts);
  }
}

/// The share of cells that come before this one in the pattern. The last are of type 0.
double place_in_pattern(const MonolayerPlan& plan, dvec2 position, dvec2 box, size_t cell) {
  if (plan.pattern == MonolayerPlan::Types::mixed)
    return Random(plan.seed, placing - 1, cell).uniform();
  if (plan.pattern == MonolayerPlan::Types::bands)
    return glm::fract(position.x / box.x - (1 - plan.share) / 2);
  const dvec2 offset = position - box / 2.0;
  return std::numbers::pi * glm::dot(offset, offset) / (box.x * box.y);
}

}  // namespace

Monolayer make_monolayer(const MonolayerPlan& plan) {
  Monolayer monolayer{box_for(plan.box, static_cast<double>(plan.cells))};
  if (plan.points != MonolayerPlan::Points::random) fill_lattice(plan, monolayer);
  for (size_t i = 0; plan.points == MonolayerPlan::Points::random && i < plan.cells; ++i) {
    Random random(plan.seed, placing, i);
    monolayer.positions.push_back(dvec2{random.uniform(), random.uniform()} * monolayer.box);
  }
  std::vector<double>& types = monolayer.columns["type"];
  for (const dvec2 position : monolayer.positions) {
    const double place = place_in_pattern(plan, position, monolayer.box, types.size());
    const bool is_other = place < plan.share && plan.types > 1;
    types.push_back(
        is_other ? 1 + std::floor(place / plan.share * static_cast<double>(plan.types - 1)) : 0);
  }
  return monolayer;
}

}  // namespace corpuscle::tissue
