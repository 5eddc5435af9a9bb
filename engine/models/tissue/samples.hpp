// What the steps of a DelaunaySystem note of each cell on their way, from which its log comes.
#pragma once

#include "tissue/survey.hpp"

namespace corpuscle::tissue {

/// Adds one corner's part of the virial, edge energy and border of a cell, whose stress is `own`.
CORPUSCLE_HD inline void add_load(CellLoad& load, const Mechanics& mechanics, uint32_t cell,
                                  Stress own, const Corner& corner) {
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
}

/// The traits, shape, load and force of a cell of a Delaunay tessellation, from one walk around it.
/// `find_force(visit)` must call `visit` with each corner.
template <class FindForce>
CORPUSCLE_HD CellReport report_on(const RingView& view, const Mechanics& mechanics, uint32_t cell,
                                  FindForce find_force) {
  const Stress own = mechanics.stresses[cell];
  CellReport report{mechanics.traits[cell]};
  report.shape = CellShape(view.rings[cell], [&](auto measure) {
    const vec2 force = find_force([&](const Corner& corner) {
      measure(corner);
      add_load(report.load, mechanics, cell, own, corner);
    });
    report.force = vec3(force, 0);
  });
  return report;
}

/// It fills two sectors of a GPU's memory, so that samples can be read in any order without waste.
struct alignas(16) CellSample {
  CellTraits traits;
  Outline outline;
  vec2 psi6;
  Spot spot;
  float force;
  float edge_energy;
  vec3 virial;  ///< xx, yy and xy
  float heading;
};
static_assert(sizeof(CellSample) == 64);

/// The counts of a run of steps so far.
struct StepCounts {
  uint32_t limited_moves;
  uint32_t gained_neighbours;
};

/// Room for rows of samples, each in the sorted order of the cells. A run of steps takes the first
/// row after `first` steps, and the others `interval` apart.
struct SampleRows {
  CellSample* samples = nullptr;
  float* borders = nullptr;  ///< The length of each cell's border, or null if there is one type.
  StepCounts* counts = nullptr;
  uint32_t first = UINT32_MAX;
  uint32_t interval = 0;
  uint32_t most = 0;

  CORPUSCLE_HD void keep(size_t place, const CellReport& report, Spot spot, float heading) const {
    const Virial& virial = report.load.virial;
    samples[place] = {report.traits,
                      report.shape.outline,
                      report.shape.psi6,
                      spot,
                      glm::length(vec2(report.force)),
                      report.load.edge_energy,
                      {vec2(virial.normal), virial.shear.x},
                      heading};
    if (borders != nullptr) borders[place] = report.load.border;
  }
};

/// Sums each row of samples into `results`. It adds them in the order of the input, so that no sum
/// depends on how the cells are sorted; `slots` gives each cell's place in a row. The cells' states
/// may be older than the samples, if no cell has since gone half way across the box.
template <class Loops>
void sum_samples(Loops& loops, const SampleRows& rows, uint32_t taken,
                 std::span<const CellState> all, const uint32_t* slots, const CellLaws& laws,
                 TissueSums* results) {
  const CellState* cells = all.data();
  const size_t count = all.size();
  const ShearedTorus torus(laws.box);
  loops.reduce_rows(
      results, taken, count, TissueSums(),
      [=] CORPUSCLE_HD(uint32_t row, size_t i) {
        const size_t place = row * count + slots[i];
        const CellSample sample = rows.samples[place];
        CellState cell{.travel = cells[i].travel, .spot = cells[i].spot, .heading = sample.heading};
        cell.move_to({sample.spot.x, sample.spot.y, 0}, torus);
        CellReport report{sample.traits};
        report.shape.outline = sample.outline;
        report.shape.psi6 = sample.psi6;
        report.load = {{{vec2(sample.virial), 0}, {sample.virial.z, 0, 0}},
                       sample.edge_energy,
                       rows.borders == nullptr ? 0 : rows.borders[place]};
        report.force = {sample.force, 0, 0};
        return sums_of(cell, report, laws);
      },
      std::plus<>());
}

}  // namespace corpuscle::tissue
