// The units of files, and their sizes in the program's own: Å, ps, Å/ps, kJ/mol/Å, Da and e.
#pragma once

#include <optional>
#include <string_view>

namespace corpuscle::io {

constexpr double angstroms_per_nanometre = 10;
constexpr double angstroms_per_bohr = 0.529177210903;
/// CHARMM's unit of time.
constexpr double picoseconds_per_akma = 0.04888821;

enum class Measurand { length, time, velocity, force, mass, charge };

/// What brings values in a stated unit to the program's. It reads H5MD's grammar ("kJ mol-1 nm-1",
/// "10-10 m") and that of NetCDF files ("kilocalorie/mole/angstrom"). A blank or reduced unit gives
/// 1. It is empty if the unit is not known, or is of something else.
std::optional<double> conversion_factor(std::string_view unit, Measurand measurand);

/// What brings the values of a LAMMPS unit style to the program's. Reduced units stay as they are.
struct LammpsUnits {
  double length = 1;
  double time = 1;
  double velocity = 1;
  double force = 1;
  double mass = 1;
  double charge = 1;

  /// Empty for an unknown style. No style at all converts nothing.
  static std::optional<LammpsUnits> of(std::string_view style);
};

}  // namespace corpuscle::io
