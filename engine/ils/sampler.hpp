// Implicit ligand sampling (Cohen, Arkhipov, Braun and Schulten 2006): the free energy of placing a
// probe in each voxel of one frame. docs/ils.md gives the formula and the approximation.
#pragma once

#include <memory>
#include <optional>

#include "core/cell.hpp"
#include "core/grid.hpp"
#include "core/particle_view.hpp"
#include "core/progress.hpp"
#include "ils/probe.hpp"

namespace corpuscle {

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

struct IlsAtoms {
  ParticleView particles;
  const float* epsilons = nullptr;    ///< of the whole frame, and not negative
  const float* half_rmins = nullptr;  ///< of the whole frame
  std::optional<Cell> cell;
};

/// The voxels that cover a box, starting at its low corner. Throws if they are too many.
Lattice lattice_over(dvec3 low, dvec3 high, double spacing);

/// A sampler keeps its scratch memory from one frame to the next.
class IlsSampler {
 public:
  virtual ~IlsSampler() = default;
  /// Writes each voxel's energy in kT, not yet capped, to the back end's memory.
  virtual void sample(const IlsAtoms& atoms, const IlsOptions& options, float* energies,
                      Progress& progress) = 0;
};

std::unique_ptr<IlsSampler> make_cpu_ils_sampler(Device& device);

}  // namespace corpuscle
