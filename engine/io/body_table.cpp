// Bodies as rows of text.
#include <algorithm>

#include "core/strings.hpp"
#include "io/body_files.hpp"
#include "io/number_table.hpp"

namespace corpuscle {
namespace {

constexpr std::array<std::string_view, 8> column_names{"x posx rx",
                                                       "y posy ry",
                                                       "z posz rz",
                                                       "vx velx velocityx xdot",
                                                       "vy vely velocityy ydot",
                                                       "vz velz velocityz zdot",
                                                       "m mass masses",
                                                       "id ids"};
constexpr size_t mass_column = 6;

/// Without names, the mass is whichever of the first and last columns is never negative.
std::vector<std::optional<size_t>> assume_columns(const NumberTable& table, const std::string& name,
                                                  const Warn& warn) {
  const size_t width = table.width;
  const auto could_be_mass = [&](size_t column) { return !table.has_negative[column]; };
  const bool has_mass = width == 4 || width == 7;
  if ((!has_mass && width != 3 && width != 6) ||
      (has_mass && could_be_mass(0) == could_be_mass(width - 1))) {
    fail(
        "{}: it does not show what its {} columns are. Put their names above them, such as: mass x "
        "y z vx vy vz.",
        name, width);
  }
  const size_t first = has_mass && could_be_mass(0) ? 1 : 0;
  std::vector<std::optional<size_t>> places(column_names.size());
  for (size_t column = 0; column < width / 3 * 3; ++column) places[column] = first + column;
  if (has_mass) places[mass_column] = first == 1 ? 0 : width - 1;
  warn(text("{}: no line names its columns, so they are taken as {}x y z{}{}.", name,
            first == 1 ? "mass " : "", width > 4 ? " vx vy vz" : "",
            has_mass && first == 0 ? " mass" : ""));
  return places;
}

/// What stands in brackets or after a slash, unless it only says that the unit is arbitrary.
std::string unit_in(const std::string& heading) {
  const size_t start = heading.find_first_of("[(/");
  if (start == std::string::npos) return "";
  std::string unit = heading.substr(start + 1, heading.find_last_of("])") - start - 1);
  std::erase_if(unit, [](char c) { return c == '(' || c == '['; });
  std::string letters = lower_case(unit);
  std::erase_if(letters, [](char c) { return !is_letter(c); });
  const bool is_arbitrary = letters.empty() || letters.starts_with("arb") ||
                            is_one_of(letters,
                                      "nbody nbodyunits nbu henon code codeunits sim simunits "
                                      "reduced dimensionless none l v");
  return is_arbitrary ? "" : std::string(trim(unit));
}

/// Takes the bodies' units from the headings, and gives the factor that brings each known column to
/// the unit of the first of its kind.
std::array<double, mass_column + 1> take_units(const NumberTable& table, Bodies& bodies) {
  constexpr std::array quantities{Quantity::length, Quantity::speed, Quantity::mass};
  std::array<double, mass_column + 1> factors{1, 1, 1, 1, 1, 1, 1};
  std::array<double, quantities.size()> sizes{};
  for (size_t column = 0; column <= mass_column && !table.names.empty(); ++column) {
    const std::optional<size_t> place = table.places[column];
    const std::string unit = place ? unit_in(table.names[*place]) : "";
    if (unit.empty()) continue;
    double& first = sizes[column / 3];
    if (const auto size = parse_unit(quantities[column / 3], unit)) {
      if (first == 0) first = *size;
      factors[column] = *size / first;
    } else {
      bodies.unit_problem = text("the unit {} in its headings is not known", excerpt(unit));
    }
  }
  auto [length, speed, mass] = sizes;
  if (!bodies.unit_problem.empty() || length + speed + mass == 0) return factors;
  if (!table.places[3] && !table.places[4] && !table.places[5]) {
    // Bodies at rest may have any unit of speed, so they get the usual one for their scale.
    speed = parse_unit(Quantity::speed, length > 1e13   ? "km/s"
                                        : length > 1e10 ? "au/yr"
                                                        : "m/s")
                .value();
  }
  if (length > 0 && speed > 0 && mass > 0) {
    bodies.units = BodyUnits{length, mass, speed};
    bodies.gravitational_constant = bodies.units->gravitational_constant();
  } else {
    bodies.unit_problem =
        text("its headings state units, but none for its {}", length == 0 ? "positions"
                                                              : mass == 0 ? "masses"
                                                                          : "velocities");
  }
  return factors;
}

}  // namespace

Bodies read_table_bodies(const InputFile& file, const Warn& warn, Part part) {
  Bodies bodies;
  if (part.count > 1) {
    bodies.wanted = part.of(read_number_table(file, column_names, 3, ignore_warning, {0, 0}).rows);
  }
  NumberTable table = read_number_table(file, column_names, 3, warn, bodies.wanted);
  auto& places = table.places;
  if (table.rows == 0)
    fail("{}: it has no rows of bodies, under names such as: mass x y z vx vy vz.", file.name());
  if (places.empty()) places = assume_columns(table, file.name(), warn);
  std::vector<std::string> absent;
  for (size_t column = 0; column < mass_column; ++column) {
    if (!places[column]) absent.push_back(split(column_names[column], ' ')[0]);
  }
  if (!absent.empty())
    warn(text("{}: it has no {}, for which 0 is taken.", file.name(), join(absent, ", ")));
  if (!places[mass_column]) warn(text("{}: it has no masses, so each is 1.", file.name()));

  const auto factors = take_units(table, bodies);
  bodies.append(table.rows, Component::stars);
  if (!table.ids.empty()) bodies.ids = std::move(table.ids);
  for (size_t i = 0; i < bodies.size(); ++i) {
    const auto value = [&](size_t column) { return factors[column] * table.at(i, column); };
    bodies.positions[i] = {value(0), value(1), value(2)};
    bodies.velocities[i] = {value(3), value(4), value(5)};
    if (places[mass_column]) bodies.masses[i] = value(mass_column);
  }
  return bodies;
}

}  // namespace corpuscle
