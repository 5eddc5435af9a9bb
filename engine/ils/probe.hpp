// The small rigid molecule that is placed at every point, and the ways in which it is turned.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/vector.hpp"

namespace corpuscle::ils {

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
/// In any letter case. Empty if there is none of that name.
Probe named_probe(std::string_view name);

/// The directions of an orientation level from 2 up, which are VMD's.
std::vector<dvec3> probe_directions(int level);

/// The probe's atoms about their centroid, for one orientation after another. Orientations that
/// the probe's symmetry makes equal come once. At level 1 the probe is not turned.
std::vector<dvec3> probe_poses(const Probe& probe, int level);

}  // namespace corpuscle::ils
