// Implicit ligand sampling (Cohen, Arkhipov, Braun and Schulten 2006): the free energy of placing a
// probe in each voxel of one frame. docs/methods/ils.md gives the formula and the approximation.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/progress.hpp"
#include "base/vector.hpp"
#include "data/cell.hpp"
#include "data/grid.hpp"
#include "data/particle_view.hpp"

namespace corpuscle::ils {

// The small rigid molecule that is placed at every point, and the ways in which it is turned.

struct ProbeAtom {
  dvec3 position{0};
  double epsilon = 0;
  double rmin_half = 0;
  std::string element;
  std::string type;  ///< in the force field, if it is known

  bool operator==(const ProbeAtom&) const = default;
};

using Probe = std::vector<ProbeAtom>;

std::vector<std::string> probe_names();
/// The name may be in any letter case. The probe is empty if the name is unknown.
Probe named_probe(std::string_view name);

/// The directions of an orientation level from 2 up, which are VMD's.
std::vector<dvec3> probe_directions(int level);

/// The probe's atoms about their centroid, for one orientation after another. Orientations that
/// the probe's symmetry makes equal come once. At level 1 the probe is not turned.
std::vector<dvec3> probe_poses(const Probe& probe, int level);

/// The energy of a voxel in which every sample clashes.
constexpr float blocked_energy = 1e30F;

struct IlsOptions {
  Probe probe;
  Lattice lattice;  ///< of cubes, along the world's axes
  int subres = 3;
  int orient = 7;
  double cutoff = 12;
  double thermal_energy = 1;  ///< kT, in the unit of the epsilons
  double max_energy = 85;     ///< in kT: the map is right up to here

  bool operator==(const IlsOptions&) const = default;
};

/// The Lennard-Jones values of all the atoms of a frame, in the back end's memory.
struct IlsValues {
  const float* epsilons = nullptr;  ///< not negative
  const float* half_rmins = nullptr;
  /// These two are null unless some pairs do not follow the mixing rule. Each atom has a row of
  /// `fixed_pairs`, counted from 1, or 0 if it needs none. For each of the probe's atoms whose
  /// epsilon is not 0, a row has the root of epsilon and the Rmin/2 that would mix to the pair's
  /// values. The atom's own values above are then the largest of its row.
  const uint8_t* rows = nullptr;
  const vec2* fixed_pairs = nullptr;
};

struct IlsAtoms {
  ParticleView particles;
  IlsValues values;
  std::optional<Cell> cell;
};

/// The voxels that cover a box, starting at its low corner. Throws if they are too many.
Lattice lattice_over(dvec3 low, dvec3 high, double spacing);

/// A sampler keeps its scratch memory from one frame to the next.
class Sampler {
 public:
  virtual ~Sampler() = default;
  /// Writes each voxel's energy in kT, not yet capped, to the back end's memory.
  virtual void sample(const IlsAtoms& atoms, const IlsOptions& options, float* energies,
                      Progress& progress) = 0;
};

}  // namespace corpuscle::ils
