// Where atoms lie once a periodic cell no longer splits their molecules. Measures start from this.
// Only the molecules that a selection touches are visited, on the host and in double.
#pragma once

#include <span>
#include <vector>

#include "molecule/periodic/molecule_forest.hpp"

namespace corpuscle::molecule {

/// Some atoms of a frame, each moved by whole cells.
struct PlacedAtoms {
  struct Molecule {
    uint32_t root = 0;
    uint32_t count = 0;  ///< of its atoms that are among these
    dvec3 sum{0};        ///< of their positions, when the root is where the frame has it
    dvec3 shift{0};      ///< The periodic shift that the molecule is given.

    dvec3 centroid() const { return sum / static_cast<double>(count) + shift; }
  };

  std::vector<dvec3> positions;  ///< in the world, in the order of the atoms
  /// Without a periodic cell, these two are empty.
  std::vector<Molecule> molecules;
  std::vector<uint32_t> molecule_of;  ///< for each atom
  bool has_moved = false;             ///< whether any is not where the frame has it

  dvec3 centroid() const;
  void shift_by(dvec3 shift);
  /// The shift that lays these beside `others`: along a molecule that both are of, or else so that
  /// `centre` takes its image nearest to `others_centre`.
  dvec3 shift_toward(const PlacedAtoms& others, dvec3 centre, dvec3 others_centre,
                     const std::optional<Cell>& cell) const;
};

/// It keeps the molecules of the latest topology. One thread may use it at a time.
class PeriodicMolecules {
 public:
  /// Each molecule is whole, in the image that has most of these atoms of it.
  PlacedAtoms whole(const Frame& frame, std::span<const uint32_t> atoms);
  /// The molecules are also brought together, unless they fill the cell as a solvent does.
  PlacedAtoms gathered(const Frame& frame, std::span<const uint32_t> atoms);
  /// The frame's positions, with these atoms gathered.
  Array<vec3> with_gathered(const Frame& frame, std::span<const uint32_t> atoms);

 private:
  struct Visit {
    uint64_t turn = 0;  ///< The call for which the other members are valid.
    vec3 cells{0};      ///< by which the atom must move to join its root
    uint32_t molecule = 0;
  };

  std::shared_ptr<const Topology> topology_;
  std::vector<ForestNode> forest_;
  std::vector<Visit> visits_;
  uint64_t turn_ = 0;
};

/// Gathers molecules as PeriodicMolecules does, for kernels that take every chosen atom.
class MoleculeGatherer {
 public:
  virtual ~MoleculeGatherer() = default;
  /// Positions by atom, in the back end's memory, of which those of `atoms` are set. They last
  /// until the next call. The frame must be periodic.
  virtual const vec3* gathered(const Frame& frame, const Array<uint32_t>& atoms) = 0;
};

}  // namespace corpuscle::molecule
