// Lennard-Jones atoms and harmonic bonds in a back end's memory. An atom's rank is its place in
// the input.
#pragma once

#include <algorithm>
#include <memory>
#include <span>

#include "base/error.hpp"
#include "base/progress.hpp"
#include "compute/fire.hpp"
#include "data/frame.hpp"
#include "data/pull.hpp"
#include "data/states/fluid.hpp"

namespace corpuscle::md {

/// The most atoms. Their lists are found by 32-bit places.
constexpr size_t max_md_atoms = 100'000'000;
constexpr size_t rdf_bins = 100;

/// What a checkpoint keeps of an atom.
struct AtomState {
  /// In 2³² parts of each side of the box, so that it wraps by itself and scales with the box.
  glm::uvec3 place{0};
  uint32_t type = 0;
  vec3 velocity{0};
  ivec3 image{0};
  dvec3 origin{0};  ///< of its displacement, in boxes

  CORPUSCLE_HD dvec3 in_boxes() const { return dvec3(image) + dvec3(place) * 0x1p-32; }
  void move_to(dvec3 boxes) {
    const glm::vec<3, int64_t> parts(glm::round(boxes * 0x1p32));
    place = parts;
    image = parts >> int64_t{32};
  }
};

enum class Thermostat { none, rescale, bussi, langevin };

struct Params {
  dvec3 box{0};
  std::vector<double> masses;
  std::vector<dvec2> pairs;  ///< epsilon and sigma for each pair of types
  std::vector<dvec2> bonds;  ///< K and r0 for each type
  double cutoff = 2.5;
  bool is_shifted = false;
  double skin = 0.3;
  double dt = 0.005;

  Thermostat thermostat = Thermostat::none;
  double temperature = 1;
  double damping = 1;
  int64_t drift_interval = 0;
  bool minimises = false;
  double tolerance = 0;
  uint64_t seed = 1;

  bool operator==(const Params&) const = default;
  double smallest_sigma() const {
    return std::ranges::min(pairs, {}, [](dvec2 pair) { return pair.y; }).y;
  }
};

struct MdSums {
  double pair_energy = 0;
  double bond_energy = 0;
  double virial = 0;
  double twice_kinetic = 0;
  dvec3 momentum{0};
  dvec3 travel{0};
  double travel_squared = 0;
  double gyration_squared = 0;  ///< the sum over molecules of their squared radii
  double largest_force = 0;
};

/// The two atoms that are nearest for their sigma. A bonded pair counts only if it has no length.
struct ClosestPair {
  float sigmas = HUGE_VALF;
  uint32_t first = 0;
  uint32_t second = 0;
};

/// The run has blown up. The message is a clause, for the caller to put in a sentence.
class AtomsRunaway : public Error {
 public:
  using Error::Error;
};

/// After advance() has thrown, only load() and restore() may be called.
class System {
 public:
  virtual ~System() = default;

  /// `molecules` lists the ranks in each.
  virtual void set_bonds(size_t atoms, std::span<const TypedBond> bonds,
                         const std::vector<std::vector<uint32_t>>& molecules) = 0;
  /// It sorts the atoms and builds their lists anew, and what follows depends on nothing earlier.
  virtual void load(std::span<const AtomState> atoms, const Params& params) = 0;
  virtual void set_params(const Params& params) = 0;
  /// The pull names atoms by rank, and `shares` gives each one's part of the force. It stays in
  /// force after load().
  virtual void set_pull(const Pull& pull, std::span<const float> shares) = 0;
  virtual void remember() = 0;
  virtual void restore(const Params& params) = 0;
  /// Gives the sums at each multiple of `interval` after the first step and before the last. An
  /// `interval` of 0 gives none, and is required in a minimisation.
  virtual std::vector<MdSums> advance(int64_t first_step, int64_t steps, int64_t interval,
                                      Fire& fire, Progress& progress) = 0;
  virtual void forget_travel() = 0;

  virtual MdSums sums() = 0;
  virtual ClosestPair closest_pair() = 0;
  /// For each bin of distance up to `range`, the mean number of atoms around one. Large systems are
  /// sampled, and `turn` chooses the sample.
  virtual std::vector<double> count_pairs(double range, uint64_t turn) = 0;
  virtual int64_t list_builds() = 0;
  virtual std::vector<AtomState> atoms() = 0;
  /// Positions from the box's corner, with the columns velo, forces, displacement and potential.
  virtual Frame frame() = 0;
};

}  // namespace corpuscle::md
