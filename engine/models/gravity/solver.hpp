// Gravity by a tree. docs/methods/gravity.md gives the method and its accuracy.
#pragma once

#include <memory>

#include "base/error.hpp"
#include "base/progress.hpp"
#include "compute/device.hpp"
#include "data/particle_view.hpp"
#include "gravity/tree.hpp"

namespace corpuscle::gravity {

/// One rank's range of the Hilbert curve, in the units that all ranks share.
struct Domain {
  TreeUnits units;
  uint64_t first_key = 0;
  uint64_t end_key = 0;  ///< 0 if there is no domain

  /// Whether the cell of the first `bits` of one of its keys also has keys of another domain.
  CORPUSCLE_HD bool is_left_by(uint64_t key, int bits) const {
    return end_key != 0 && bits < 64 &&
           ((key ^ (first_key - 1)) >> (64 - bits) == 0 || (key ^ end_key) >> (64 - bits) == 0);
  }
};

/// At least one body, in the back end's memory.
struct PointMasses {
  uint32_t count = 0;
  const dvec3* positions = nullptr;
  const float* shares = nullptr;  ///< of the whole mass, or null if all are equal
  ParticleView particles;         ///< gives the positions if `positions` is null
  /// Without one, a tree finds its own units. With one, no leaf reaches beyond it.
  Domain domain;

  CORPUSCLE_HD dvec3 position(size_t i) const {
    return positions != nullptr ? positions[i] : particles.origin + dvec3(particles.position(i));
  }
};

/// For the walks of one rank, whose sources have two roots: its own in slot 0, and the others' in
/// slot 1. Its arrays are in the back end's memory, with an entry for each leaf of targets.
struct DistributedWalk {
  const vec2* tolerances = nullptr;  ///< of acceleration and potential, or null for any other walk
  float* work = nullptr;             ///< which is written, in pairs of bodies
  uint32_t end_leaf = UINT32_MAX;
  uint32_t end_root = 1;
  /// The leaves before this have walked their own root, and add to those fields and that work.
  uint32_t begun = 0;

  CORPUSCLE_HD uint32_t first_root(uint32_t leaf) const { return leaf < begun ? 1 : 0; }
};

constexpr double default_theta = 0.5;

struct GravityOptions {
  double softening = 0;
  double theta = default_theta;  ///< 0 is the direct sum
  double strength = 1;           ///< G times the whole mass
  DistributedWalk shared;
};

class Runaway : public Error {
 public:
  Runaway() : Error("A body has left the range of numbers.") {}
};

/// Keeps its scratch memory from one call to the next. What it gives depends on nothing else.
class Solver {
 public:
  virtual ~Solver() = default;

  /// The tree lasts until the next is built. Throws Runaway.
  virtual Tree build(const PointMasses& bodies) = 0;
  /// Writes the acceleration and potential that `sources` give each of `targets`, in the order of
  /// their input. The two have the same units, and may be one tree: no body then pulls itself.
  virtual void solve(const Tree& sources, const Tree& targets, const GravityOptions& options,
                     vec4* fields, Progress& progress) = 0;
  /// Tells its GPU from any other, on any machine. It is empty on the CPU.
  virtual std::string card() const { return {}; }
};

std::unique_ptr<Solver> make_cpu_gravity_solver(Device& device);

}  // namespace corpuscle::gravity
