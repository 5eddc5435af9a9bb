// What the steps of a DelaunaySystem note of each cell on their way, from which its log comes.
#pragma once

#include "tissue/survey.hpp"

namespace corpuscle::tissue {

/// The virial, edge energy and border of a cell of a Delaunay tessellation. It also measures the
/// cell's `shape`.
CORPUSCLE_HD inline CellLoad load_on(const RingView& view, const Mechanics& mechanics,
                                     uint32_t cell, CellShape& shape) {
  const Stress own = mechanics.stresses[cell];
  CellLoad load;
  shape = CellShape(view, cell, [&](const Corner& corner) {
    const auto add = [&](const Arm& arm, const Arm& other, float sign) {
      const float along = arm.along(corner.point);
      const float tension = mechanics.tension(cell, arm.cell) / 2;
      const vec2 normal = arm.vector() * arm.inverse_length;
      const float slope =
          corner_slope(normal, own.perimeter + tension, other.vector() * other.inverse_length,
                       own.perimeter + mechanics.tension(cell, other.cell) / 2);
      load.virial.add(
          vec3(arm.vector(), 0),
          vec3(side_end_slope(normal, arm.inverse_length, along, sign * own.area, slope), 0));
      load.edge_energy += tension * sign * along;
      if (mechanics.types > 1 && mechanics.traits[arm.cell].type != mechanics.traits[cell].type)
        load.border += sign * along / 2;
    };
    add(corner.p, corner.q, 1);
    add(corner.q, corner.p, -1);
  });
  return load;
}

struct alignas(16) CellSample {
  Outline outline;
  vec2 psi6;
  Spot spot;
  float force;
  float edge_energy;
  vec3 virial;  ///< xx, yy and xy
  float heading;
};

/// The counts of a run of steps so far.
struct StepCounts {
  uint32_t limited_moves;
  uint32_t gained_neighbours;
};

/// Room for rows of samples, each in the order of the input. A run of steps takes the first row
/// after `first` steps, and the others `interval` apart.
struct SampleRows {
  CellSample* samples = nullptr;
  float* borders = nullptr;  ///< The length of each cell's border, or null if there is one type.
  StepCounts* counts = nullptr;
  uint32_t first = UINT32_MAX;
  uint32_t interval = 0;
  uint32_t most = 0;

  CORPUSCLE_HD void take(size_t place, const RingView& view, const Mechanics& mechanics,
                         uint32_t cell, vec2 force, float heading) const {
    CellShape shape;
    const CellLoad load = load_on(view, mechanics, cell, shape);
    samples[place] = {shape.outline,    shape.psi6,
                      view.spots[cell], glm::length(force),
                      load.edge_energy, {vec2(load.virial.normal), load.virial.shear.x},
                      heading};
    if (borders != nullptr) borders[place] = load.border;
  }
};

/// Sums each row of samples into `results`. The cells' states may be older than the samples, if no
/// cell has since gone half way across the box.
template <class Loops>
void sum_samples(Loops& loops, const SampleRows& rows, uint32_t taken,
                 std::span<const CellState> all, const CellLaws& laws, TissueSums* results) {
  const CellState* cells = all.data();
  const size_t count = all.size();
  const ShearedTorus torus(laws.box);
  loops.reduce_rows(
      results, taken, count, TissueSums(),
      [=] CORPUSCLE_HD(uint32_t row, size_t i) {
        const CellSample sample = rows.samples[row * count + i];
        CellState cell = cells[i];
        cell.move_to({sample.spot.x, sample.spot.y, 0}, torus);
        cell.heading = sample.heading;
        CellReport report{laws.traits_of(cell)};
        report.shape.outline = sample.outline;
        report.shape.psi6 = sample.psi6;
        report.load = {{{vec2(sample.virial), 0}, {sample.virial.z, 0, 0}},
                       sample.edge_energy,
                       rows.borders == nullptr ? 0 : rows.borders[row * count + i]};
        report.force = {sample.force, 0, 0};
        return sums_of(cell, report, laws);
      },
      std::plus<>());
}

}  // namespace corpuscle::tissue
