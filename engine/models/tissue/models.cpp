#include "tissue/models.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "compute/random.hpp"

namespace corpuscle::tissue {
namespace {

/// The random stream that places cells. It lies beyond the stream of any time step.
constexpr uint64_t placing = UINT64_MAX;

dvec3 box_for(const TissuePlan& plan, double size) {
  const int axes = plan.is_flat ? 2 : 3;
  dvec3 box(0);
  int open = 0;
  for (int axis = 0; axis < axes; ++axis)
    plan.box[axis] > 0 ? void(size /= plan.box[axis]) : void(++open);
  const double side = open == 3 ? std::cbrt(size) : open == 2 ? std::sqrt(size) : size;
  for (int axis = 0; axis < axes; ++axis) box[axis] = plan.box[axis] > 0 ? plan.box[axis] : side;
  return box;
}

void fill_cubic_lattice(const TissuePlan& plan, CellCentres& centres) {
  const int basis = plan.points == TissuePlan::Points::hexagonal ? 2 : 1;
  const double side = std::cbrt(centres.box.x * centres.box.y * centres.box.z * basis /
                                static_cast<double>(plan.cells));
  const ivec3 counts(
      glm::clamp(glm::round(centres.box / side), 1.0, static_cast<double>(plan.cells)));
  const int64_t cubes = int64_t{counts.x} * counts.y * counts.z;
  centres.box = box_for(plan, static_cast<double>(basis * cubes));
  for (int64_t i = 0; i < basis * cubes; ++i) {
    const int64_t cube = i / basis;
    const ivec3 at(cube % counts.x, cube / counts.x % counts.y, cube / counts.x / counts.y);
    centres.positions.push_back((dvec3(at) + (i % basis == 0 ? 0.25 : 0.75)) * centres.box /
                                dvec3(counts));
  }
}

void fill_lattice(const TissuePlan& plan, CellCentres& centres) {
  const bool is_hexagonal = plan.points == TissuePlan::Points::hexagonal;
  const double flatness = is_hexagonal ? std::sqrt(0.75) : 1;
  const auto cells = static_cast<double>(plan.cells);
  const double period = is_hexagonal ? 2 : 1;
  const double rows =
      period *
      std::clamp(std::round(std::sqrt(cells * centres.box.y / centres.box.x / flatness) / period),
                 1.0, cells);
  const dvec2 counts(std::max(std::round(cells / rows), 1.0), rows);
  centres.box = dvec2(plan.box) == dvec2(0)
                    ? dvec3(counts * dvec2(1, flatness) / std::sqrt(flatness), 0)
                    : box_for(plan, counts.x * counts.y);
  for (glm::ivec2 at(0); at.y < counts.y; ++at.y) {
    const dvec2 shift(is_hexagonal ? 0.25 + 0.5 * (at.y % 2) : 0.5, 0.5);
    for (at.x = 0; at.x < counts.x; ++at.x)
      centres.positions.emplace_back((dvec2(at) + shift) * dvec2(centres.box) / counts, 0);
  }
}

/// The share of cells that come before this one in the pattern. The last are of type 0.
double place_in_pattern(const TissuePlan& plan, dvec3 position, dvec3 box, size_t cell) {
  if (plan.pattern == TissuePlan::Types::mixed)
    return Random(plan.seed, placing - 1, cell).uniform();
  if (plan.pattern == TissuePlan::Types::bands)
    return glm::fract(position.x / box.x - (1 - plan.share) / 2);
  const dvec3 offset = position - box / 2.0;
  const double squared = glm::dot(offset, offset);
  const double place = std::numbers::pi * squared / (box.x * box.y) *
                       (plan.is_flat ? 1 : 4 * std::sqrt(squared) / (3 * box.z));
  const bool is_mixed = plan.pattern == TissuePlan::Types::cluster && place < plan.share;
  return is_mixed ? plan.share * Random(plan.seed, placing - 1, cell).uniform() : place;
}

}  // namespace

CellCentres make_cell_centres(const TissuePlan& plan) {
  CellCentres centres{box_for(plan, static_cast<double>(plan.cells)), {true, true, !plan.is_flat}};
  if (plan.points != TissuePlan::Points::random)
    (plan.is_flat ? fill_lattice : fill_cubic_lattice)(plan, centres);
  for (size_t i = 0; plan.points == TissuePlan::Points::random && i < plan.cells; ++i) {
    Random random(plan.seed, placing, i);
    centres.positions.push_back(dvec3{random.uniform(), random.uniform(), random.uniform()} *
                                centres.box);
  }
  if (!plan.is_flat) centres.corner.z = -centres.box.z / 2;
  std::vector<double>& types = centres.columns["type"];
  for (dvec3& position : centres.positions) {
    const double place = place_in_pattern(plan, position, centres.box, types.size());
    const bool is_other = place < plan.share && plan.types > 1;
    types.push_back(
        is_other ? 1 + std::floor(place / plan.share * static_cast<double>(plan.types - 1)) : 0);
    position += centres.corner;
  }
  return centres;
}

}  // namespace corpuscle::tissue
