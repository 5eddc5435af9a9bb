#include "io/nbody/tipsy_parameters.hpp"

#include <cmath>
#include <filesystem>

#include "base/strings.hpp"
#include "io/stream/line_reader.hpp"

namespace corpuscle::io {

TipsyParameters::TipsyParameters(const std::string& snapshot) {
  std::filesystem::path path = snapshot;
  if (is_one_of(path.extension().string(), ".gz .bz2 .xz .zst")) path.replace_extension();
  path_ = path.replace_extension("param");
  if (std::error_code absent; path_ == snapshot || !std::filesystem::is_regular_file(path, absent))
    return;
  const InputFile file(path_, Progress());
  LineReader lines(file);
  while (const auto line = lines.next_filled()) {
    const std::vector<std::string> sides = split(line->substr(0, line->find('#')), '=');
    if (sides.size() != 2) continue;
    const std::string& name = sides[0];
    const bool is_positive = is_one_of(name, "dKpcUnit dMsolUnit dGasConst dMeanMolWeight");
    if (!is_positive &&
        !is_one_of(name, "dConstGamma bComove bPeriodic dPeriod dxPeriod dyPeriod dzPeriod"))
      continue;
    const double value = numbers_[name] = lines.number(sides[1], name);
    if (is_positive && value <= 0) lines.refuse("{} must be above 0.", name);
    if (name == "dConstGamma" && value <= 1) lines.refuse("{} must be above 1.", name);
  }
}

double TipsyParameters::number(std::string_view name, double otherwise) const {
  const double* found = find_in(numbers_, name);
  return found != nullptr ? *found : otherwise;
}

/// The unit of speed is the one that makes G 1.
std::optional<BodyUnits> TipsyParameters::units() const {
  BodyUnits units{number("dKpcUnit", 0) * parse_unit(Quantity::length, "kpc").value(),
                  number("dMsolUnit", 0) * parse_unit(Quantity::mass, "Msun").value()};
  units.speed = std::sqrt(units.gravitational_constant());
  return std::isnormal(units.speed) ? std::optional(units) : std::nullopt;
}

void TipsyParameters::describe(Bodies& bodies) const {
  bodies.is_comoving = number("bComove", 0) != 0;
  bodies.units = units();
  if (bodies.units) bodies.gravitational_constant = 1;
  if (number("bPeriodic", 0) == 0) return;
  Cell box;
  for (int axis = 0; axis < 3; ++axis) {
    // A period of 0, or a huge one, marks an open axis.
    const double period = number(text("d{}Period", "xyz"[axis]), number("dPeriod", 1));
    box.periodic[axis] = period > 0 && period < 1e30;
    if (box.periodic[axis]) box.edges[axis][axis] = period;
    box.corner[axis] = -box.edges[axis][axis] / 2;
  }
  if (box.any_periodic()) bodies.box = box;
}

double TipsyParameters::specific_heat() const {
  constexpr double boltzmann_over_hydrogen_mass = 1.380649e-23 / 1.6735575e-27;  // in J/kg/K
  const std::optional<BodyUnits> stated = units();
  const double gas_constant = stated
                                  ? boltzmann_over_hydrogen_mass / (stated->speed * stated->speed)
                                  : number("dGasConst", 1);
  return gas_constant / ((number("dConstGamma", 5.0 / 3) - 1) * number("dMeanMolWeight", 1));
}

}  // namespace corpuscle::io
