#include "tissue/wide_ring.hpp"

#include <algorithm>

#include "core/wide_vectors.hpp"

namespace corpuscle {
namespace {

/// A ring from two before its start. Its last arm fills the lanes that are left.
struct Arms {
  static constexpr uint32_t size = wide_ring + 2;

  uint32_t count;
  uint32_t cells[size];
  int32_t x[size];
  int32_t y[size];

  [[gnu::always_inline]] Arms(const RingView& view, uint32_t cell) : count(view.rings[cell].count) {
    const uint32_t* neighbours = view.neighbours + view.rings[cell].first;
    const Spot own = view.spots[cell];
    for (uint32_t k = 0; k < size; ++k) {
      cells[k] = neighbours[k < 2 ? count - 2 + k : std::min(k - 2, count - 1)];
      const Offset offset = between(own, view.spots[cells[k]]);
      x[k] = offset.x;
      y[k] = offset.y;
    }
  }

  [[gnu::always_inline]] Arm at(const Torus& torus, uint32_t k) const {
    return {torus, 0, {x[k], y[k]}};
  }
};

/// Lanes beyond the ring's end add nothing, and no branch depends on where that is.
[[gnu::always_inline]] inline float in_order(const float (&terms)[wide_ring]) {
  float sum = 0;
  for (const float term : terms) sum += term;
  return sum;
}

[[gnu::flatten, gnu::always_inline]] inline vec2 force_of(const RingView& view,
                                                          const Mechanics& mechanics,
                                                          uint32_t cell) {
  const Arms arms(view, cell);
  const Torus torus = view.torus;
  const Stress own = mechanics.stresses[cell];
  float areas[Arms::size];
  float perimeters[Arms::size];
  float to_arm[Arms::size]{};
  float to_last[Arms::size]{};
  for (uint32_t k = 1; k < Arms::size; ++k) {
    areas[k] = mechanics.stresses[arms.cells[k]].area;
    perimeters[k] = mechanics.stresses[arms.cells[k]].perimeter;
  }
  for (uint32_t k = 1; k < Arms::size && mechanics.tensions != nullptr; ++k) {
    to_arm[k] = mechanics.tension(cell, arms.cells[k]);
    to_last[k] = mechanics.tension(arms.cells[k - 1], arms.cells[k]);
  }
  float x[wide_ring];
  float y[wide_ring];
#pragma GCC unroll 1
  for (uint32_t k = 0; k < wide_ring; ++k) {
    const Arm p = arms.at(torus, k + 1);
    const Arm q = arms.at(torus, k + 2);
    const vec2 force = corner_force(Corner(torus, p, q), own, {areas[k + 1], perimeters[k + 1]},
                                    {areas[k + 2], perimeters[k + 2]},
                                    {to_arm[k + 1], to_arm[k + 2], to_last[k + 2]});
    x[k] = k < arms.count ? force.x : 0;
    y[k] = k < arms.count ? force.y : 0;
  }
  return {in_order(x), in_order(y)};
}

[[gnu::flatten, gnu::always_inline]] inline bool measure(const RingView& view,
                                                         const Mechanics& mechanics,
                                                         uint32_t cell) {
  const Arms arms(view, cell);
  const Torus torus = view.torus;
  float areas[wide_ring];
  float perimeters[wide_ring];
  uint32_t turns = 0;  // to which each fault adds two
#pragma GCC unroll 1
  for (uint32_t k = 0; k < wide_ring; ++k) {
    const Arm p = arms.at(torus, k + 1);
    const Arm q = arms.at(torus, k + 2);
    const Corner corner(torus, p, q);
    Outline part;
    part.add(corner);
    const int side = Torus::rough_side(arms.at(torus, k).vector(), p.vector(), q.vector());
    const uint32_t faults = (corner.twice_area > 0 ? 0 : 2) +
                            (corner.lies_within(torus, torus.half()) ? 0 : 2) + (side > 0 ? 0 : 2);
    turns += k < arms.count ? corner.turns() + faults : 0;
    areas[k] = k < arms.count ? part.area : 0;
    perimeters[k] = k < arms.count ? part.perimeter : 0;
  }
  if (turns == 1) mechanics.set_stress(cell, {in_order(areas), in_order(perimeters)});
  return turns == 1;
}

}  // namespace

CORPUSCLE_WIDE_VECTORS vec2 wide_force(const RingView& view, const Mechanics& mechanics,
                                       uint32_t cell) {
  return force_of(view, mechanics, cell);
}

CORPUSCLE_WIDE_VECTORS bool measure_if_sound(const RingView& view, const Mechanics& mechanics,
                                             uint32_t cell) {
  return measure(view, mechanics, cell);
}

}  // namespace corpuscle
