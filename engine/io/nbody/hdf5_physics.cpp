// The box, the softenings and the conventions for gas that an HDF5 snapshot states.
#include <glm/matrix.hpp>

#include <algorithm>
#include <cmath>

#include "base/strings.hpp"
#include "io/nbody/hdf5_header.hpp"

namespace corpuscle::io {
namespace {

using HighFive::File;

bool has_attribute(const File& file, const std::string& group, const std::string& name) {
  return file.exist(group) && file.getGroup(group).hasAttribute(name);
}

/// It is empty unless the attribute is one string.
std::string text_attribute(const File& file, const std::string& group, const std::string& name) {
  if (!has_attribute(file, group, name)) return "";
  const HighFive::Attribute found = file.getGroup(group).getAttribute(name);
  if (found.getDataType().getClass() != HighFive::DataTypeClass::String ||
      found.getSpace().getElementCount() != 1)
    return "";
  const auto value = found.read<std::string>();
  return value.substr(0, value.find('\0'));
}

/// SWIFT keeps its parameters as text, and the other codes as numbers.
std::optional<double> number_in(const File& file, const std::string& group,
                                const std::string& name) {
  const std::vector<double> values = group_attribute(file, group, name);
  return values.empty() ? parse_number(text_attribute(file, group, name)) : values[0];
}

/// A parameter of the run, in whichever group its code keeps those.
std::optional<double> run_parameter(const File& file, const std::string& name) {
  for (const char* group : {"Header", "Parameters", "RuntimePars"}) {
    if (const auto value = number_in(file, group, name)) return value;
  }
  return std::nullopt;
}

bool is_swift(const File& file) {
  return text_attribute(file, "Header", "Code") == "SWIFT" || file.exist("HydroScheme") ||
         has_attribute(file, "Units", "Unit length in cgs (U_L)");
}

bool is_arepo(const File& file) {
  return has_attribute(file, "Config", "VORONOI") || run_parameter(file, "GasSoftFactor") ||
         run_parameter(file, "SofteningTypeOfPartType0");
}

double scale_factor(const File& file) {
  return header_value(file, "Scale-factor", header_value(file, "Time", 1));
}

/// /Config has an attribute for each option that Gadget-4 or AREPO was compiled with.
std::optional<glm::bvec3> periodic_axes(const File& file) {
  const auto has_option = [&](const std::string& name) {
    return has_attribute(file, "Config", name);
  };
  if (has_option("GRAVITY_NOT_PERIODIC")) return glm::bvec3(false);
  std::optional<bool> repeats;
  for (const char* name : {"InitialConditions:periodic", "PeriodicBoundariesOn"}) {
    if (const auto flag = run_parameter(file, name); flag && !repeats) repeats = *flag != 0;
  }
  if (!repeats && file.exist("Config")) repeats = has_option("PERIODIC") || is_arepo(file);
  if (!repeats) return std::nullopt;
  glm::bvec3 axes(*repeats);
  for (int axis = 0; axis < 3; ++axis) {
    if (has_option(text("REFLECTIVE_{}", "XYZ"[axis])) ||
        number_in(file, "Config", "GRAVITY_TALLBOX") == axis)
      axes[axis] = false;
  }
  return axes;
}

/// In a universe that expands, a softening is comoving until it reaches a physical limit.
double present_softening(const File& file, std::optional<double> comoving,
                         std::optional<double> most_physical) {
  if (!comoving || !most_physical || !is_comoving_snapshot(file)) return comoving.value_or(0);
  return std::min(*comoving, *most_physical / scale_factor(file));
}

double swift_softening(const File& file, size_t type) {
  constexpr size_t background = 2;  // whose softenings follow their masses
  constexpr size_t neutrinos = 6;
  if (type == background) return 0;
  const char* kind = type == 1 ? "DM" : type == neutrinos ? "neutrino" : "baryon";
  const auto stated = [&](const std::string& name) {
    return number_in(file, "GravityScheme", name);
  };
  // The first name does have two spaces before its bracket.
  const auto comoving =
      stated(text("Comoving {} softening length (Plummer equivalent)  [internal units]", kind));
  const auto physical = stated(
      text("Maximal physical {} softening length (Plummer equivalent) [internal units]", kind));
  const double length = is_comoving_snapshot(file) ? present_softening(file, comoving, physical)
                                                   : physical.value_or(0);
  const auto internal = number_in(file, "InternalCodeUnits", "Unit length in cgs (U_L)");
  const auto saved = number_in(file, "Units", "Unit length in cgs (U_L)");
  return internal && saved ? length * (*internal / *saved) : length;
}

/// GIZMO states where a softening kernel ends. This is that reach over the Plummer length which has
/// the same potential at the centre, or 0 for a kernel that is not known.
double gizmo_reach_in_plummer_lengths(const File& file) {
  // The cubic, quartic and quintic splines, and Wendland's C2, C4 and C6.
  constexpr std::pair<double, double> kernels[] = {{3, 2.8}, {4, 3.1224}, {5, 3.4143},
                                                   {6, 3},   {7, 3.4375}, {9, 3.8281}};
  const double stated = header_value(file, "Kernel_Function_ID", 3);
  for (const auto& [id, ratio] : kernels) {
    if (id == stated) return ratio;
  }
  return 0;
}

}  // namespace

bool is_comoving_snapshot(const File& file) {
  if (const auto flag = number_in(file, "Cosmology", "Cosmological run")) return *flag != 0;
  if (const auto flag = run_parameter(file, "ComovingIntegrationOn")) return *flag != 0;
  return seems_comoving(header_value(file, "Time"), header_value(file, "Redshift"),
                        header_value(file, "Omega0"));
}

StatedBox stated_box(const File& file) {
  const std::vector<double> sizes = group_attribute(file, "Header", "BoxSize");
  if (sizes.empty()) return {};
  StatedBox box{dvec3(sizes[0]), periodic_axes(file)};
  for (int axis = 0; axis < 3; ++axis) {
    if (std::cmp_less(axis, sizes.size())) box.sides[axis] = sizes[axis];
    const std::string option = text("LONG_{}", "XYZ"[axis]);
    box.sides[axis] *= number_in(file, "Config", option).value_or(1) /
                       std::exp2(number_in(file, "Config", option + "_BITS").value_or(0));
  }
  return box;
}

std::optional<Cell> saved_box(const File& file) {
  const std::vector<double> edges = group_attribute(file, "Header", "BoxEdges");
  const std::vector<double> origin = group_attribute(file, "Header", "BoxOrigin");
  const std::vector<double> periodic = group_attribute(file, "Header", "BoxPeriodic");
  if (edges.size() != 9 || origin.size() != 3 || periodic.size() != 3) return std::nullopt;
  Cell box{.periodic = {periodic[0] != 0, periodic[1] != 0, periodic[2] != 0},
           .corner = {origin[0], origin[1], origin[2]}};
  for (int k = 0; k < 9; ++k) box.edges[k / 3][k % 3] = edges[k];
  if (!std::isnormal(glm::determinant(box.edges)) ||
      !std::isfinite(origin[0] + origin[1] + origin[2])) {
    fail("{}: BoxEdges and BoxOrigin in its /Header do not describe a box. Correct or remove them.",
         file.getName());
  }
  return box;
}

double stated_softening(const File& file, size_t type) {
  if (const auto saved = number_in(file, "Header", "PlummerSoftening")) return *saved;
  if (file.exist("GravityScheme")) return swift_softening(file, type);
  const std::vector<double> reaches =
      group_attribute(file, "Header", "Fixed_ForceSoftening_Keplerian_Kernel_Extent");
  // What AREPO and GIZMO state for gas may be only the least of its adaptive softenings.
  if (type == 0 && (!reaches.empty() || is_arepo(file))) return 0;
  if (type < reaches.size()) {
    const double ratio = gizmo_reach_in_plummer_lengths(file);
    return ratio > 0 ? reaches[type] / ratio : 0;
  }
  for (const char* word : {"Class", "Type"}) {  // of Gadget-4, and of AREPO
    if (const auto number = run_parameter(file, text("Softening{}OfPartType{}", word, type))) {
      return present_softening(file,
                               run_parameter(file, text("SofteningComoving{}{}", word, *number)),
                               run_parameter(file, text("SofteningMaxPhys{}{}", word, *number)));
    }
  }
  constexpr std::array older_names{"Gas", "Halo", "Disk", "Bulge", "Stars", "Bndry"};
  if (type >= older_names.size()) return 0;
  return present_softening(file, run_parameter(file, text("Softening{}", older_names[type])),
                           run_parameter(file, text("Softening{}MaxPhys", older_names[type])));
}

GasConventions gas_conventions(const File& file) {
  const double gamma = number_in(file, "HydroScheme", "Adiabatic index")
                           .value_or(number_in(file, "Config", "GAMMA").value_or(0));
  GasConventions gas{.has_entropies = header_value(file, "Flag_Entropy_ICs") == 1};
  if (gamma > 1) gas.gamma = gamma;
  if (!is_swift(file)) return gas;
  if (file.exist("Cosmology") && is_comoving_snapshot(file))
    gas.to_physical_energy = std::pow(scale_factor(file), -3 * (gas.gamma - 1));
  // Early versions name the kernel, and do not state its reach.
  constexpr std::pair<std::string_view, double> kernels[] = {
      {"Cubic spline (M4)", 1.825742},   {"Quartic spline (M5)", 2.018932},
      {"Quintic spline (M6)", 2.195775}, {"Wendland C2", 1.936492},
      {"Wendland C4", 2.207940},         {"Wendland C6", 2.449490}};
  gas.reach = kernels[0].second;
  const std::string kernel = text_attribute(file, "HydroScheme", "Kernel function");
  for (const auto& [name, reach] : kernels) {
    if (name == kernel) gas.reach = reach;
  }
  gas.reach = number_in(file, "HydroScheme", "Kernel gamma").value_or(gas.reach);
  return gas;
}

}  // namespace corpuscle::io
