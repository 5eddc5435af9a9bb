// The classic tests of gas, with G = 1. docs/reference/gas.md gives their figures. Their particles
// are of equal mass, and start on a face-centred cubic lattice, so there are only about as many as
// are asked for.
#pragma once

#include "data/states/bodies.hpp"

namespace corpuscle::gravity {

struct GasModel {
  std::string_view name;
  /// `gamma` turns its pressures into internal energies.
  Bodies (*make)(size_t count, double gamma);
  bool has_self_gravity = false;
  bool is_isothermal = false;
};

std::span<const GasModel> gas_models();

}  // namespace corpuscle::gravity
