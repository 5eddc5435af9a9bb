#include "io/nbody/hdf5_header.hpp"

#include <algorithm>
#include <cmath>

#include "io/nbody/body_files.hpp"

namespace corpuscle::io {
namespace {

using HighFive::File;

double first_of(const File& file, const std::string& group, const std::string& name,
                double otherwise = 0) {
  const std::vector<double> values = group_attribute(file, group, name);
  return values.empty() ? otherwise : values[0];
}

bool is_usable(const BodyUnits& units) {
  return std::isnormal(units.gravitational_constant()) &&
         std::min({units.length, units.mass, units.speed}) > 0;
}

BodyUnits swift_units(const File& file, const std::string& group) {
  const double metres = first_of(file, group, "Unit length in cgs (U_L)") / 100;
  return {metres, first_of(file, group, "Unit mass in cgs (U_M)") / 1000,
          metres / first_of(file, group, "Unit time in cgs (U_t)")};
}

}  // namespace

std::vector<double> group_attribute(const File& file, const std::string& group,
                                    const std::string& name) {
  if (!file.exist(group.substr(0, group.find('/'))) || !file.exist(group)) return {};
  return read_attribute(file.getGroup(group), name);
}

double header_value(const File& file, const std::string& name, double otherwise) {
  return first_of(file, "Header", name, otherwise);
}

std::optional<BodyUnits> stated_units(const File& file) {
  std::vector found{swift_units(file, "Units")};
  for (const char* group : {"Header", "Parameters", "Units"}) {
    const auto in_si = [&](const char* length, const char* mass, const char* speed) {
      return BodyUnits{first_of(file, group, length) / 100, first_of(file, group, mass) / 1000,
                       first_of(file, group, speed) / 100};
    };
    found.push_back(in_si("UnitLength_in_cm", "UnitMass_in_g", "UnitVelocity_in_cm_per_s"));
    found.push_back(in_si("UnitLength_In_CGS", "UnitMass_In_CGS", "UnitVelocity_In_CGS"));  // GIZMO
  }
  const auto usable = std::ranges::find_if(found, is_usable);
  return usable == found.end() ? std::nullopt : std::optional(*usable);
}

std::optional<double> stated_g(const File& file) {
  for (const auto& [group, name] :
       {std::pair("Header", "GravitationalConstant"),
        {"Header", "Gravitational_Constant_In_Code_Inits"},  // as GIZMO spells it
        {"Header", "Gravitational_Constant_In_Code_Units"},
        {"Header", "GravityConstantInternal"},
        {"Parameters", "GravityConstantInternal"},
        {"RuntimePars", "GravityConstantInternal"}}) {
    if (const double own = first_of(file, group, name); own > 0) return own;
  }
  const std::optional<BodyUnits> units = stated_units(file);
  if (const double own = first_of(file, "PhysicalConstants/InternalUnits", "newton_G"); own > 0) {
    // SWIFT may save a snapshot in other units than it ran in.
    const BodyUnits internal = swift_units(file, "InternalCodeUnits");
    return units && is_usable(internal)
               ? own * (units->gravitational_constant() / internal.gravitational_constant())
               : own;
  }
  if (!units) return std::nullopt;
  for (const auto& [group, name] :
       {std::pair("PhysicalConstants/CGS", "newton_G"), {"Constants", "GRAVITY"}}) {
    if (const double in_cgs = first_of(file, group, name); in_cgs > 0)
      return in_cgs / 1000 * units->mass / (units->length * units->speed * units->speed);
  }
  return units->gravitational_constant();
}

double velocity_factor(const File& file) {
  if (is_usable(swift_units(file, "Units")) || file.exist("Cosmology"))
    return 1;  // SWIFT's are peculiar
  const double time = header_value(file, "Time");
  for (const char* group : {"Header", "Parameters", "RuntimePars"}) {
    if (const double flag = first_of(file, group, "ComovingIntegrationOn", -1); flag >= 0)
      return flag > 0 && time > 0 ? std::sqrt(time) : 1;
  }
  return comoving_velocity_factor(time, header_value(file, "Redshift"));
}

}  // namespace corpuscle::io
