// Changes to the cells themselves: division, death, and the brush.
#pragma once

#include "compute/random.hpp"
#include "tissue/faults.hpp"
#include "tissue/system.hpp"

namespace corpuscle::tissue {

/// Fates are chosen so that their sum counts the cells that stay in its lower 32 bits, and the
/// cells that are born in its upper 32.
namespace fate {
constexpr uint64_t dies = 0;
constexpr uint64_t lives = 1;
constexpr uint64_t divides = lives + (uint64_t{1} << 32);
}  // namespace fate

/// The step's random numbers for a cell, apart from those of its motion.
CORPUSCLE_HD inline Random fate_random(uint64_t seed, int64_t step, int64_t id) {
  return {~seed, static_cast<uint64_t>(step), static_cast<uint64_t>(id)};
}

/// `fates` are overwritten, and so is `spare`. Gives whether any cell divided or died.
template <class Loops>
bool meet_fates(Loops& loops, Buffer<CellState>& all, Buffer<CellState>& spare, uint64_t* fates,
                const CellReport* reports, const TissueBox& box, uint64_t seed,
                TissueClock& clock) {
  const size_t count = all.size();
  loops.running_sum(fates, count);
  const uint64_t totals = loops.fetch(fates + count - 1);
  if (totals == count) return false;
  const uint32_t staying = totals & 0xffffffff;
  const uint32_t born = totals >> 32;
  check_box(box, size_t{staying} + born);
  const CellState* cells = all.data();
  CellState* next = spare.resize(staying + born);
  const ShearedTorus torus(box);
  const TissueClock now = clock;
  loops.for_each(count, [=] CORPUSCLE_HD(size_t i) {
    const uint64_t before = i == 0 ? 0 : fates[i - 1];
    if (fates[i] - before == fate::dies) return;
    CellState cell = cells[i];
    if (fates[i] - before == fate::divides) {
      CellState daughter = cell;
      daughter.id = now.next_id + static_cast<int64_t>(before >> 32);
      Random random = fate_random(seed + 1, now.step, daughter.id);
      const auto axis = static_cast<float>(random.angle());
      // Half of the radius of a circle or sphere with the cell's ratio of area to perimeter
      const Outline outline = reports[i].shape.outline;
      vec3 apart = outline.area / outline.perimeter * vec3(cosf(axis), sinf(axis), 0);
      daughter.heading = static_cast<float>(random.angle());
      if (!box.is_flat()) {
        apart = 1.5F * outline.area / outline.perimeter * vec3(random.direction());
        daughter.point_along(random.direction());
      }
      daughter.place_at(torus.moved(cell.site(), apart));
      cell.place_at(torus.moved(cell.site(), -apart));
      next[staying + (before >> 32)] = daughter;
    }
    next[before & 0xffffffff] = cell;
  });
  std::swap(all, spare);
  clock.next_id += born;
  return true;
}

template <class Loops>
void draw_fates(Loops& loops, std::span<const CellState> all, double division, double death,
                uint64_t seed, int64_t step, uint64_t* fates) {
  const CellState* cells = all.data();
  loops.for_each(all.size(), [=] CORPUSCLE_HD(size_t i) {
    const double chance = fate_random(seed, step, cells[i].id).uniform();
    const bool is_fixed = cells[i].is_pinned || cells[i].is_held;
    fates[i] = is_fixed                    ? fate::lives
               : chance < death            ? fate::dies
               : chance < death + division ? fate::divides
                                           : fate::lives;
  });
}

/// Changes the cells, and writes their fates.
template <class Loops>
void apply_brush(Loops& loops, std::span<CellState> all, const Brush& brush, const TissueBox& box,
                 uint64_t* fates) {
  CellState* cells = all.data();
  const ShearedTorus torus(box);
  const Site at = box.site_of(brush.at);
  const auto distance = [=] CORPUSCLE_HD(size_t i) {
    return glm::length(torus.between(at, cells[i].site()));
  };
  const float radius = loops.reduce(
      all.size(), FLT_MAX,
      [=] CORPUSCLE_HD(size_t i) { return fmaxf(distance(i), static_cast<float>(brush.radius)); },
      [] CORPUSCLE_HD(float a, float b) { return fminf(a, b); });
  loops.for_each(all.size(), [=] CORPUSCLE_HD(size_t i) {
    CellState& cell = cells[i];
    const bool is_under = distance(i) <= radius;
    if (is_under && brush.tool == Brush::paint) cell.type = brush.type;
    if (is_under && (brush.tool == Brush::pin || brush.tool == Brush::free))
      cell.is_pinned = brush.tool == Brush::pin;
    if (brush.tool == Brush::drag && cell.is_held)
      cell.place_at(box.site_of(box.length_of(cell.site()) + brush.at));
    if (brush.tool != Brush::drag) cell.is_held = is_under && brush.tool == Brush::grab;
    fates[i] = is_under && brush.tool == Brush::remove   ? fate::dies
               : is_under && brush.tool == Brush::divide ? fate::divides
                                                         : fate::lives;
  });
}

}  // namespace corpuscle::tissue
