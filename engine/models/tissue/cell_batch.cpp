#include "tissue/cell_batch.hpp"

#include <algorithm>

#include "compute/wide_vectors.hpp"

namespace corpuscle::tissue {
namespace {

constexpr uint32_t lanes = CellBatch::most;
template <class T>
using Each = CellBatch::Each<T>;

/// One arm of each cell.
struct Arms {
  Each<uint32_t> cells;
  Each<int32_t> x;
  Each<int32_t> y;
  Each<float> inverse_lengths;

  Arm at(const Torus& torus, uint32_t lane) const {
    Arm arm(torus, 0, {x[lane], y[lane]});
    arm.inverse_length = inverse_lengths[lane];
    return arm;
  }
};

/// The last cell fills the lanes that are left.
struct BatchRings {
  Each<uint32_t> cells;
  Each<uint32_t> firsts;
  Each<int32_t> counts;
  Each<Spot> spots;
  int32_t longest = 0;

  BatchRings(const RingView& view, CellBatch batch) {
    for (uint32_t lane = 0; lane < lanes; ++lane) {
      const uint32_t cell = cells[lane] = batch.first + std::min(lane, batch.count - 1);
      firsts[lane] = view.rings[cell].first;
      counts[lane] = static_cast<int32_t>(view.rings[cell].count);
      spots[lane] = view.spots[cell];
      longest = std::max(longest, counts[lane]);
    }
  }

  /// Below 0, `k` counts from the end. A ring that has ended gives its last arm again.
  void fetch(const RingView& view, const Torus& torus, int32_t k, Arms& arms) const {
    for (uint32_t lane = 0; lane < lanes; ++lane) {
      const int32_t place = k < 0 ? counts[lane] + k : std::min(k, counts[lane] - 1);
      arms.cells[lane] = view.neighbours[firsts[lane] + place];
      const Offset offset = between(spots[lane], view.spots[arms.cells[lane]]);
      arms.x[lane] = offset.x;
      arms.y[lane] = offset.y;
    }
#pragma GCC unroll 1
    for (uint32_t lane = 0; lane < lanes; ++lane)
      arms.inverse_lengths[lane] = Arm(torus, 0, {arms.x[lane], arms.y[lane]}).inverse_length;
  }
};

struct Stresses {
  Each<float> areas;
  Each<float> perimeters;

  void fetch(const Mechanics& mechanics, const Each<uint32_t>& cells) {
    for (uint32_t lane = 0; lane < lanes; ++lane) {
      areas[lane] = mechanics.stresses[cells[lane]].area;
      perimeters[lane] = mechanics.stresses[cells[lane]].perimeter;
    }
  }
  Stress at(uint32_t lane) const { return {areas[lane], perimeters[lane]}; }
};

[[gnu::flatten]] CORPUSCLE_WIDE_VECTORS Each<vec2> forces_on(CellBatch batch, const RingView& view,
                                                             const Mechanics& mechanics) {
  const Torus torus = view.torus;
  const BatchRings rings(view, batch);
  Arms p;
  Arms q;
  Stresses own;
  Stresses at_p;
  Stresses at_q;
  own.fetch(mechanics, rings.cells);
  rings.fetch(view, torus, -1, q);
  at_q.fetch(mechanics, q.cells);
  Each<float> across_p{};
  Each<float> across_q{};
  Each<float> across_chord{};
  Each<float> x{};
  Each<float> y{};
  for (int32_t k = 0; k < rings.longest; ++k) {
    p = q;
    at_p = at_q;
    rings.fetch(view, torus, k, q);
    at_q.fetch(mechanics, q.cells);
    for (uint32_t lane = 0; lane < lanes && mechanics.tensions != nullptr; ++lane) {
      across_p[lane] = mechanics.tension(rings.cells[lane], p.cells[lane]);
      across_q[lane] = mechanics.tension(rings.cells[lane], q.cells[lane]);
      across_chord[lane] = mechanics.tension(p.cells[lane], q.cells[lane]);
    }
#pragma GCC unroll 1
    for (uint32_t lane = 0; lane < lanes; ++lane) {
      const Arm first = p.at(torus, lane);
      const Arm second = q.at(torus, lane);
      const vec2 force =
          corner_force(Corner(torus, first, second), own.at(lane), at_p.at(lane), at_q.at(lane),
                       {across_p[lane], across_q[lane], across_chord[lane]});
      x[lane] += k < rings.counts[lane] ? force.x : 0;
      y[lane] += k < rings.counts[lane] ? force.y : 0;
    }
  }
  Each<vec2> forces;
  for (uint32_t lane = 0; lane < lanes; ++lane) forces[lane] = {x[lane], y[lane]};
  return forces;
}

[[gnu::flatten]] CORPUSCLE_WIDE_VECTORS Each<bool> measure(CellBatch batch, const RingView& view,
                                                           const Mechanics& mechanics) {
  const Torus torus = view.torus;
  const BatchRings rings(view, batch);
  Arms before;
  Arms p;
  Arms q;
  rings.fetch(view, torus, -2, p);
  rings.fetch(view, torus, -1, q);
  Each<float> areas{};
  Each<float> perimeters{};
  Each<uint32_t> turns{};  // to which each fault adds two
  for (int32_t k = 0; k < rings.longest; ++k) {
    before = p;
    p = q;
    rings.fetch(view, torus, k, q);
#pragma GCC unroll 1
    for (uint32_t lane = 0; lane < lanes; ++lane) {
      const Arm first = p.at(torus, lane);
      const Arm second = q.at(torus, lane);
      const Corner corner(torus, first, second);
      Outline part;
      part.add(corner);
      const int side =
          Torus::rough_side(before.at(torus, lane).vector(), first.vector(), second.vector());
      const uint32_t faults = (corner.twice_area > 0 ? 0 : 2) +
                              (corner.lies_within(torus, torus.half()) ? 0 : 2) +
                              (side > 0 ? 0 : 2);
      turns[lane] += k < rings.counts[lane] ? corner.turns() + faults : 0;
      areas[lane] += k < rings.counts[lane] ? part.area : 0;
      perimeters[lane] += k < rings.counts[lane] ? part.perimeter : 0;
    }
  }
  Each<bool> is_sound{};
  for (uint32_t lane = 0; lane < batch.count; ++lane) {
    is_sound[lane] = turns[lane] == 1;
    if (is_sound[lane]) mechanics.set_stress(rings.cells[lane], {areas[lane], perimeters[lane]});
  }
  return is_sound;
}

}  // namespace

Each<vec2> CellBatch::forces(const RingView& view, const Mechanics& mechanics) const {
  return forces_on(*this, view, mechanics);
}

Each<bool> CellBatch::measure_if_sound(const RingView& view, const Mechanics& mechanics) const {
  return measure(*this, view, mechanics);
}

}  // namespace corpuscle::tissue
