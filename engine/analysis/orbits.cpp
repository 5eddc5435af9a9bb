// The Kepler orbits that bodies would follow about a centre, if nothing else pulled at them.
#include <glm/trigonometric.hpp>

#include <cmath>
#include <numbers>

#include "analysis/analysis.hpp"
#include "base/declare.hpp"
#include "base/strings.hpp"
#include "data/states/body_units.hpp"

namespace corpuscle::analysis {
namespace {

/// Angles are in degrees, from the plane z = 0 and the axis x.
struct OrbitalElements {
  double semi_major_axis = 0;  ///< It is negative for a hyperbola, and 0 for a parabola.
  double eccentricity = 0;
  double inclination = 0;
  double ascending_node = 0;
  double pericentre_argument = 0;
  double true_anomaly = 0;
  double mean_anomaly = 0;
  double period = 0;  ///< It is 0 unless the orbit is bound.
};

struct ElementColumn {
  const char* name;
  double OrbitalElements::* member;
  Dimension dimension;
};

constexpr ElementColumn element_columns[] = {
    {"semi_major_axis", &OrbitalElements::semi_major_axis, Dimension::length},
    {"eccentricity", &OrbitalElements::eccentricity, Dimension::none},
    {"inclination", &OrbitalElements::inclination, Dimension::angle},
    {"ascending_node", &OrbitalElements::ascending_node, Dimension::angle},
    {"pericentre_argument", &OrbitalElements::pericentre_argument, Dimension::angle},
    {"true_anomaly", &OrbitalElements::true_anomaly, Dimension::angle},
    {"mean_anomaly", &OrbitalElements::mean_anomaly, Dimension::angle},
    {"period", &OrbitalElements::period, Dimension::time}};

/// From 0 up to 360. An angle that only rounding keeps under a whole turn is 0.
double degrees_in_a_turn(double radians) {
  const double degrees = glm::degrees(radians) + (radians < 0 ? 360 : 0);
  return degrees < 360 - 2e-5 ? degrees + 0.0 : 0;
}

/// The position and the velocity are relative to the centre, and `mu` is G times both masses.
OrbitalElements elements_of(dvec3 position, dvec3 velocity, double mu) {
  // Frames hold floats, so a smaller tilt or eccentricity has no direction.
  constexpr double rounding = 1e-6;
  const double distance = glm::length(position);
  if (distance == 0) return {};
  const dvec3 spin = glm::cross(position, velocity);
  const dvec3 pole = spin != dvec3(0) ? glm::normalize(spin) : dvec3(0, 0, 1);
  const dvec3 eccentricity = glm::cross(velocity, spin) / mu - position / distance;
  const double e = glm::length(eccentricity);
  const double tilt = std::hypot(pole.x, pole.y);
  const dvec3 node = tilt > rounding ? dvec3(-pole.y, pole.x, 0) : dvec3(1, 0, 0);
  const dvec3 pericentre = e > rounding ? eccentricity : node;
  const auto angle = [&](dvec3 from, dvec3 to) {
    return std::atan2(glm::dot(glm::cross(from, to), pole), glm::dot(from, to));
  };
  const double binding = 2 / distance - glm::dot(velocity, velocity) / mu;  // 1 / a
  OrbitalElements elements{.semi_major_axis = binding != 0 ? 1 / binding : 0,
                           .eccentricity = e,
                           .inclination = glm::degrees(std::atan2(tilt, pole.z)),
                           .ascending_node = degrees_in_a_turn(std::atan2(node.y, node.x)),
                           .pericentre_argument = degrees_in_a_turn(angle(node, pericentre)),
                           .true_anomaly = degrees_in_a_turn(angle(pericentre, position))};
  // This is e sin E for the eccentric anomaly E, or e sinh H for the hyperbolic one.
  const double sine = glm::dot(position, velocity) * std::sqrt(std::abs(binding) / mu);
  if (binding > 0) {
    elements.period = 2 * std::numbers::pi / (binding * std::sqrt(mu * binding));
    elements.mean_anomaly = e > rounding
                                ? degrees_in_a_turn(std::atan2(sine, 1 - distance * binding) - sine)
                                : elements.true_anomaly;
  } else {
    elements.mean_anomaly = glm::degrees(sine - std::asinh(sine / e));
  }
  return elements;
}

/// A frame's bodies on the host, with all the digits that it has.
struct OrbitingBodies {
  explicit OrbitingBodies(const Frame& frame) : cell(frame.cell) {
    const auto doubles = [](const auto& values) {
      return std::vector<double>(values.host().begin(), values.host().end());
    };
    if (const NumberColumn* column = frame.column("velo"); column != nullptr && column->width == 3)
      velocities = column->visit(doubles);
    if (std::ranges::all_of(velocities, [](double value) { return value == 0; }))
      fail("Orbits need velocities, and this frame has none. Give a file that has them.");
    masses = frame.column("mass")->visit(doubles);
    if (frame.exact_positions.empty()) {
      positions.assign(frame.positions.host().begin(), frame.positions.host().end());
    } else {
      positions.assign(frame.exact_positions.host().begin(), frame.exact_positions.host().end());
    }
  }

  dvec3 velocity(size_t i) const {
    return {velocities[3 * i], velocities[3 * i + 1], velocities[3 * i + 2]};
  }
  dvec3 offset(size_t i, dvec3 from) const {
    return cell && cell->any_periodic() ? cell->nearest_image(positions[i] - from)
                                        : positions[i] - from;
  }

  std::optional<Cell> cell;
  std::vector<dvec3> positions;
  std::vector<double> velocities;  ///< three for each body
  std::vector<double> masses;
};

struct OrbitCentre {
  double mass = 0;
  dvec3 position{0};
  dvec3 velocity{0};
};

OrbitCentre centre_of_mass(const OrbitingBodies& bodies, std::span<const uint32_t> members) {
  if (members.empty())
    fail("The selection in the parameter about has no bodies, so the orbits have no centre.");
  const dvec3 start = bodies.positions[members[0]];
  OrbitCentre sum;
  for (const uint32_t i : members) {
    sum.mass += bodies.masses[i];
    sum.position += bodies.masses[i] * bodies.offset(i, start);
    sum.velocity += bodies.masses[i] * bodies.velocity(i);
  }
  if (!(sum.mass > 0))
    fail(
        "The centre of the orbits has no mass. Select bodies that have mass in the parameter "
        "about.");
  return {sum.mass, start + sum.position / sum.mass, sum.velocity / sum.mass};
}

DataTable orbit_table(const Frame& frame, const std::vector<uint32_t>& members,
                      const std::vector<OrbitalElements>& orbits) {
  DataTable table;
  table.add("index", {members.begin(), members.end()});
  for (const ElementColumn& each : element_columns) {
    table.add(each.name,
              mapped(orbits, [&](const OrbitalElements& orbit) { return orbit.*each.member; }),
              each.dimension);
  }
  const TextColumn* names = find_in(frame.topology->texts, "name");
  if (names != nullptr && names->labels().size() > 1) {
    table.add("name", mapped(members, [&](uint32_t i) -> double { return names->codes()[i]; }));
    table.columns.back().labels = std::make_shared<const std::vector<std::string>>(names->labels());
  }
  return table;
}

class OrbitsModifier final : public Analysis {
 public:
  using Analysis::Analysis;

 private:
  void analyse(Frame& frame, const Array<uint32_t>& chosen, Progress& /*progress*/) override {
    const OrbitingBodies bodies(frame);
    const std::vector<uint32_t> central = central_bodies(bodies);
    const OrbitCentre centre = centre_of_mass(bodies, central);
    const double g = frame.scalars["g"] = gravitational_constant(frame);
    std::vector<bool> is_central(frame.count());
    for (const uint32_t i : central) is_central[i] = true;

    std::vector<uint32_t> members;
    std::vector<OrbitalElements> orbits;
    double bound = 0;
    OrbitalElements sum;
    for (const uint32_t i : chosen.host()) {
      if (is_central[i]) continue;
      members.push_back(i);
      const OrbitalElements& orbit = orbits.emplace_back(
          elements_of(bodies.offset(i, centre.position), bodies.velocity(i) - centre.velocity,
                      g * (centre.mass + std::max(bodies.masses[i], 0.0))));
      if (orbit.period == 0) continue;
      ++bound;
      sum.eccentricity += orbit.eccentricity;
      sum.semi_major_axis += orbit.semi_major_axis;
    }
    for (const ElementColumn& each : element_columns) {
      std::vector<double> values(frame.count());
      for (size_t k = 0; k < members.size(); ++k) values[members[k]] = orbits[k].*each.member;
      (frame.columns[each.name] = exact_column(std::move(values))).dimension = each.dimension;
    }
    frame.tables["orbits"] = orbit_table(frame, members, orbits);
    frame.scalars["bound"] = bound;
    frame.scalars["mean_eccentricity"] = sum.eccentricity / std::max(bound, 1.0);
    frame.scalars["mean_semi_major_axis"] = sum.semi_major_axis / std::max(bound, 1.0);
    frame.result_column = "eccentricity";
  }

  std::vector<uint32_t> central_bodies(const OrbitingBodies& bodies) {
    if (trim(settings.word("about")).empty()) {
      return {
          static_cast<uint32_t>(std::ranges::max_element(bodies.masses) - bodies.masses.begin())};
    }
    const std::span<const uint32_t> members = about_.choose(present()).host();
    return {members.begin(), members.end()};
  }

  /// It is 1 for a file that states neither G nor its units, as in a simulation.
  double gravitational_constant(const Frame& frame) const {
    if (settings.number("g") > 0) return settings.number("g");
    if (const double* own = find_in(frame.scalars, "g"); own != nullptr && *own > 0) return *own;
    const auto stated = [&](std::string_view key) {
      const std::string* value = find_in(frame.topology->metadata, key);
      return value != nullptr ? *value : "";
    };
    if (const auto g = parse_number(stated("G")); g > 0) return *g;
    const auto units =
        BodyUnits::named(stated("Length_unit"), stated("Mass_unit"), stated("Speed_unit"));
    return units ? units->gravitational_constant() : 1;
  }

  Chooser about_{settings, workspace.backend(), "about"};
};

}  // namespace

const pipeline::ModifierKind& orbits_modifier_kind() {
  static const pipeline::Plottables plottables{
      {{"mean_eccentricity", "Mean eccentricity"},
       {"mean_semi_major_axis", "Mean semi-major axis", Dimension::length},
       {"bound", "Bound bodies"},
       {"g", "G", Dimension::none, false}}};
  static const Parameters own{
      declare::text(
          "about", "",
          "A selection of the bodies whose centre of mass the others orbit. If it is empty, the "
          "centre is the heaviest body."),
      declare::automatic(declare::number("g", 0, {0, 1e30}, {},
                                         "The gravitational constant G. With 0, it is taken from "
                                         "the simulation or the file, or else is 1."))};
  static const pipeline::ModifierKind kind{
      "orbits",
      "Orbital elements",
      "Finds each body's Kepler orbit about the heaviest body or a selection, in columns such as "
      "semi_major_axis and eccentricity.",
      analysis_parameters(own, plottables),
      make_analysis<OrbitsModifier>,
      plottables};
  return kind;
}

}  // namespace corpuscle::analysis
