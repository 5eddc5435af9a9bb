// What each cell's energy does to its neighbours' points. A cell needs only its own shape for that,
// so no two need agree on a tiny side, and their forces are summed as whole numbers, in any order.
#pragma once

#include "tissue/voronoi/cell_cutter.hpp"

namespace corpuscle::tissue {

/// The neighbours of each rank, in a plane anticlockwise. Each list starts with their count, which
/// may be more than it holds.
struct NeighbourLists {
  uint32_t* entries;
  uint32_t stride;

  CORPUSCLE_HD uint32_t* of(uint32_t rank) const { return entries + size_t{rank} * stride; }
  CORPUSCLE_HD bool is_whole(uint32_t rank) const { return of(rank)[0] < stride; }
  CORPUSCLE_HD uint32_t count(uint32_t rank) const { return glm::min(of(rank)[0], stride - 1); }
  CORPUSCLE_HD uint32_t at(uint32_t rank, uint32_t k) const { return of(rank)[1 + k]; }
  /// Whether its list is whole and lacks the other.
  CORPUSCLE_HD bool lacks(uint32_t rank, uint32_t other) const {
    for (uint32_t k = 0; k < count(rank); ++k) {
      if (at(rank, k) == other) return false;
    }
    return is_whole(rank);
  }
};

/// All that the measuring of cells reads and writes.
struct PullArrays {
  CellCutter cutter;
  CellLaws laws;
  float edge_tension;
  float counts_a_force;
  const CellState* cells;
  const uint8_t* types;  ///< by slot
  Parts* forces;         ///< by slot
  CellReport* reports;   ///< They get all but the force and the velocity.
  NeighbourLists lists;
};

/// Gathers what one cell's sides do.
class CellPulls {
 public:
  CORPUSCLE_HD CellPulls(const PullArrays& all, uint32_t slot)
      : all_(all),
        slot_(slot),
        rank_(all.cutter.grid.sites[slot].rank),
        report{all.laws.traits_of(all.cells[rank_])} {}

  /// This cell's half of the tension of a shared side.
  CORPUSCLE_HD float tension(const Bisector& side) const {
    return all_.laws.tensions == nullptr
               ? 0
               : all_.laws.tension(report.traits.type, all_.types[side.slot]) / 2;
  }
  CORPUSCLE_HD Stress stress() const {
    return all_.laws.stress(report.traits, report.shape.outline);
  }

  /// `slope` is the gradient of the cell's energy with respect to the neighbour's point.
  CORPUSCLE_HD void add_side(const Bisector& side, float size, vec3 slope) {
    constexpr float most_counts = 0x1p52F;
    report.load.virial.add(side.offset, slope);
    report.load.edge_energy += tension(side) * size;
    if (all_.laws.types > 1 && all_.types[side.slot] != report.traits.type)
      report.load.border += size / 2;
    if (++report.shape.neighbours < all_.lists.stride)
      all_.lists.of(rank_)[report.shape.neighbours] = all_.cutter.grid.sites[side.slot].rank;
    Parts counts;
    for (int axis = 0; axis < 3; ++axis)
      counts[axis] =
          llrintf(fminf(fmaxf(all_.counts_a_force * slope[axis], -most_counts), most_counts));
    own_force += counts;
    push(side.slot, -counts);
  }

  CORPUSCLE_HD void finish() {
    push(slot_, own_force);
    all_.lists.of(rank_)[0] = report.shape.neighbours;
    report.pressure = -stress().area;
    all_.reports[rank_] = report;
  }

 private:
  CORPUSCLE_HD void push(uint32_t slot, Parts counts) const {
    for (int axis = 0; axis < all_.laws.box.dimensions(); ++axis)
      add_atomically(all_.forces[slot][axis], counts[axis]);
  }

  const PullArrays& all_;
  uint32_t slot_;
  uint32_t rank_;

 public:
  CellReport report;
  Parts own_force{0};  ///< It balances those on the neighbours.
};

}  // namespace corpuscle::tissue
