// What suits a system of bodies, where the user leaves the choice to the program.
#pragma once

#include "base/parameter.hpp"
#include "gravity/body_system.hpp"

namespace corpuscle::gravity {

/// How mass is shared among all ranks' bodies.
struct MassCensus {
  uint64_t bodies = 0;
  uint64_t massive = 0;
  double mass = 0;
  double squared_mass = 0;  ///< the sum of the squared masses
  double log_mass = 0;      ///< the sum of the logarithms of the masses that are not 0
  uint64_t gas = 0;
  bool is_periodic = false;

  static MassCensus of(const Bodies& bodies, Communicator& ranks);
  /// Whether the direct sum is as quick as the tree.
  bool suits_direct_sum() const;
};

/// The default softening length. `size` is the half-mass radius.
double usual_softening(const MassCensus& census, double point_mass, double size);

struct GravityScheme {
  bool is_direct = false;
  bool is_in_double = false;
  bool is_adaptive = false;
  bool has_blocks = false;
  /// Whether it takes a BlockSystem, as gas and a periodic box do even with one step for all.
  bool is_general = false;

  bool operator==(const GravityScheme&) const = default;
};

/// The scheme that the parameters `method` and `integrator` choose. Throws if it cannot take these
/// bodies.
GravityScheme gravity_scheme(const Settings& settings, const MassCensus& census, double softening,
                             double size, bool has_self_gravity, bool has_ranks);

/// The default time step: a power of two in which the body that is pulled hardest falls a small
/// part of the softening length, or without one, of its distance from what pulls it. The bodies
/// need their fields. With block steps it is up to 16 times that, as far as half of the bodies can
/// take it whole.
double usual_dt(const Bodies& bodies, const BodySums& sums, const Params& params, double mass,
                Communicator& ranks);

}  // namespace corpuscle::gravity
