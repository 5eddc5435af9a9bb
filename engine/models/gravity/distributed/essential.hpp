// Locally essential trees: the cells and bodies of one rank's tree that another rank's walk needs.
//
// A walk opens cells by its leaves' tolerances, so those come first. Ranks swap outlines, which are
// the tops of their trees, and estimate the tolerances from them. They then swap regions, which are
// their outlines with the least tolerances. Each marks the cells that any region may open, and
// packs their contents. What a rank receives is laid after a copy of its own tree, as its forest:
//
// - Slot 1 is a link, which is a cell that every walk opens, to the first sender's portion.
// - A portion starts with a pair: a link to the next portion, and the sender's root.
// - A cell whose contents were not sent leads to the stand-ins, which lie before the portions.
//   Their masses are NaN, so that a walk that opened it could not pass for right.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "gravity/distributed/partition.hpp"
#include "gravity/walk.hpp"

namespace corpuscle::gravity {

/// The root is first. Children lie in pairs from `first`, and cells without any count as leaves.
using TreeOutline = std::vector<TreeCell>;
/// One for each cell of an outline.
using TreeRegions = std::vector<TreeRegion>;

/// A count of cells and of bodies, or a pair of offsets into their arrays.
struct Portion {
  uint64_t cells = 0;
  uint64_t bodies = 0;

  Portion operator+(const Portion& other) const {
    return {cells + other.cells, bodies + other.bodies};
  }
};

constexpr Portion stand_ins{2, leaf_capacity};

/// Where the portion for one rank is packed, and where it will lie in that rank's forest.
struct Placement {
  Portion packed;
  Portion planted;
  Portion stand_ins;       ///< Where the stand-ins start in the receiver's arrays.
  uint64_t next_cell = 0;  ///< The first cell of the receiver's next portion, or 0.
};

/// In the back end's memory.
struct ForestArrays {
  TreeCell* cells;
  Moments* moments;
  TreeBody* bodies;
};

/// A rank with any bodies calls these in their order, on one tree. Lists have an entry for each
/// rank, which is empty for this one and for those without bodies.
class EssentialTrees {
 public:
  virtual ~EssentialTrees() = default;

  virtual TreeOutline outline(const Tree& tree) = 0;
  virtual TreeRegions regions(const Tree& tree, const GravityOptions& options,
                              const std::vector<TreeOutline>& others) = 0;
  virtual std::vector<Portion> mark(const Tree& tree, const GravityOptions& options,
                                    const std::vector<TreeRegions>& others) = 0;
  /// Packs the marked cells for the other ranks, and writes this rank's own tree into its forest.
  virtual void pack(const Tree& tree, std::span<const Placement> placements,
                    const ForestArrays& packed, const ForestArrays& forest) = 0;

  virtual DistributedWalk walk() = 0;
  /// Retraces the walk of what was received, and counts the leaves that open a cell whose contents
  /// are missing, or that do not meet `mass` in all. The tree is in the forest's arrays.
  virtual uint64_t count_unserved(const Tree& tree, const GravityOptions& options, double mass) = 0;
  /// The work of all tree walks, in pairs of bodies.
  virtual double total_work(const Tree& tree) = 0;
  /// Bodies at equal steps of that work along the curve. `positions` are in the tree's input order.
  virtual std::vector<WorkSample> sample_work(const Tree& tree, const dvec3* positions,
                                              uint32_t samples) = 0;
};

}  // namespace corpuscle::gravity
