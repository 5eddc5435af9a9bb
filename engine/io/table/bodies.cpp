// Gravitating bodies, or any particles that are only shown, from a table.
#include <algorithm>
#include <cmath>

#include "base/strings.hpp"
#include "io/nbody/body_files.hpp"
#include "io/table/table.hpp"

namespace corpuscle::io {
namespace {

using table::Row;
using table::Table;

/// The columns of x, y, z, vx, vy, vz and the mass.
using Places = std::array<std::optional<size_t>, 7>;
constexpr size_t mass_column = 6;

/// Without names, the mass is whichever of the first and last columns is never negative.
Places assume_columns(const Table& table, const Warn& warn) {
  const size_t width = table.width();
  const auto could_be_mass = [&](size_t column) { return !table.summary(column).has_negative; };
  const bool has_mass = width == 4 || width == 7;
  if ((!has_mass && width != 2 && width != 3 && width != 6) ||
      (has_mass && could_be_mass(0) == could_be_mass(width - 1))) {
    fail(
        "{}: no heading says what its {} columns are. Put their names above them, such as: mass x "
        "y z vx vy vz.",
        table.name(), width);
  }
  const size_t first = has_mass && could_be_mass(0) ? 1 : 0;
  Places places;
  for (size_t column = 0; column < width - (has_mass ? 1 : 0); ++column)
    places[column] = first + column;
  if (has_mass) places[mass_column] = first == 1 ? 0 : width - 1;
  warn(text("{}: no line names its columns, so they are taken as {}x y{}{}{}.", table.name(),
            first == 1 ? "mass " : "", width > 2 ? " z" : "", width > 4 ? " vx vy vz" : "",
            has_mass && first == 0 ? " mass" : ""));
  return places;
}

Places find_columns(Table& table, const Warn& warn) {
  if (table.frame_sizes().empty())
    fail(
        "{}: it has no rows of bodies. A table needs rows of numbers under headings such as: mass "
        "x y z vx vy vz.",
        table.name());
  if (!table.is_named()) return assume_columns(table, warn);
  const auto [x, y, z] = table.take_positions();
  const auto [vx, vy, vz] = table.take_velocities();
  return {x, y, z, vx, vy, vz, table.take("mass masses m")};
}

bool is_arbitrary(const std::string& unit) {
  std::string letters = lower_case(unit);
  std::erase_if(letters, [](char c) { return !is_letter(c); });
  return letters.empty() || letters.starts_with("arb") ||
         is_one_of(letters,
                   "nbody nbodyunits nbu henon code codeunits sim simunits reduced dimensionless "
                   "none l v");
}

/// Takes the bodies' units from the headings, and gives the factor that brings each known column to
/// the unit of the first of its kind.
std::array<double, mass_column + 1> take_units(const Table& table, const Places& places,
                                               Bodies& bodies) {
  constexpr std::array quantities{Quantity::length, Quantity::speed, Quantity::mass};
  std::array<double, mass_column + 1> factors{1, 1, 1, 1, 1, 1, 1};
  std::array<double, quantities.size()> sizes{};
  for (size_t column = 0; column <= mass_column; ++column) {
    const std::optional<size_t> place = places[column];
    const std::string unit = place ? table.heading(*place).unit : "";
    if (is_arbitrary(unit)) continue;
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
  if (!places[3] && !places[4] && !places[5]) {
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

class BodyReader {
 public:
  BodyReader(const InputFile& file, const Warn& warn, bool is_shown)
      : table_(file, warn),
        places_(find_columns(table_, warn)),
        factors_(take_units(table_, places_, empty_)),
        id_(is_shown ? table_.take_ids() : table_.take_integers("id ids")),
        time_(table_.take_time()),
        constant_(table_.take("gravitationalconstant")) {
    empty_.has_velocities = places_[3] || places_[4] || places_[5];
    empty_.has_masses = places_[mass_column].has_value();
    component_ = table_.take("component");
    if (is_shown) {
      name_further_columns();
      return;
    }
    take_gas_columns(warn);
    // A run keeps the names of a few bodies, for their labels.
    constexpr uint64_t most_named = 1000;
    if (table_.frame_sizes().back() <= most_named) {
      if (const auto names = table_.take("name body planet object"))
        further_.push_back({"name", *names});
    }
    table_.warn_of_rest();
    std::vector<std::string> absent;
    for (size_t column = 0; column < (empty_.has_velocities ? mass_column : 3); ++column) {
      if (!places_[column])
        absent.push_back(text("{}{}", column < 3 ? "" : "v", "xyz"[column % 3]));
    }
    if (!absent.empty())
      warn(text("{}: it has no {}, so 0 is taken.", file.name(), join(absent, ", ")));
  }

  /// The frames from `first` on.
  std::vector<Bodies> read(size_t first, Part part) const {
    const std::vector<uint64_t>& sizes = table_.frame_sizes();
    std::vector<Bodies> frames(sizes.size() - first, empty_);
    for (size_t k = 0; k < frames.size(); ++k) {
      frames[k].wanted = part.of(sizes[first + k]);
      frames[k].append(sizes[first + k], Component::stars);
      if (energy_) frames[k].internal_energies.resize(frames[k].size());
      if (length_) frames[k].smoothing_lengths.resize(frames[k].size());
    }
    std::vector<uint64_t> passed(frames.size());
    table_.for_each_row([&](const Row& row) {
      if (row.frame < first) return;
      Bodies& bodies = frames[row.frame - first];
      const uint64_t place = passed[row.frame - first]++;
      if (place == 0) bodies.time = row.number_or_zero(time_);
      if (place == 0 && row.number_or_zero(constant_) > 0)
        bodies.gravitational_constant = row.number_or_zero(constant_);
      if (bodies.wanted.has(place)) add(row, bodies, place - bodies.before);
    });
    return frames;
  }
  size_t frame_count() const { return table_.frame_sizes().size(); }

 private:
  struct Further {
    std::string name;
    size_t column;
    size_t width = 1;
    size_t component = 0;
  };

  /// Gadget's SmoothingLength is twice our smoothing_length, so the spelling matters.
  void take_gas_columns(const Warn& warn) {
    energy_ = table_.take_spelled("internal_energy");
    if (!energy_) return;
    length_ = table_.take_spelled("smoothing_length");
    if (const std::string& unit = table_.heading(*energy_).unit; !is_arbitrary(unit)) {
      warn(
          text("{}: the unit {} of internal_energy is not converted. The values are taken in the "
               "square of the unit of speed.",
               table_.name(), excerpt(unit)));
    }
    if (!length_) return;
    const auto own = parse_unit(Quantity::length, table_.heading(*length_).unit);
    const auto of_x = parse_unit(Quantity::length, table_.heading(*places_[0]).unit);
    if (own && of_x) length_factor_ = *own / *of_x;
  }

  /// An empty cell is 0, as for a body that is not gas.
  double gas_value(const Row& row, size_t column) const {
    const double value = table::is_missing(row.text(column)) ? 0 : row.number(column);
    if (value < 0) {
      row.lines.refuse("{} is negative. Give 0 for a body that is not gas.",
                       excerpt(table_.heading(column).name));
    }
    return value;
  }

  /// Columns such as forces_x, forces_y and forces_z make one vector.
  void name_further_columns() {
    std::map<std::string, size_t> columns;
    for (const size_t column : table_.unused()) {
      if (table_.summary(column).numbers > 0 || table_.summary(column).has_text)
        columns.emplace(as_identifier(lower_case(table_.heading(column).name)), column);
    }
    for (const auto& [name, column] : columns) {
      const std::string stem = name.substr(0, name.size() - 1);
      const auto has = [&](char axis) {
        return columns.contains(stem + axis) && !table_.summary(columns[stem + axis]).has_text;
      };
      const bool is_vector = stem.size() > 1 && stem.ends_with('_') && name.back() >= 'x' &&
                             has('x') && has('y') && has('z') &&
                             !columns.contains(stem.substr(0, stem.size() - 1));
      further_.push_back(is_vector ? Further{stem.substr(0, stem.size() - 1), column, 3,
                                             static_cast<size_t>(name.back() - 'x')}
                                   : Further{name, column});
    }
  }

  void add(const Row& row, Bodies& bodies, size_t i) const {
    const auto value = [&](size_t column) {
      return factors_[column] * row.number_or_zero(places_[column]);
    };
    bodies.positions[i] = {value(0), value(1), value(2)};
    bodies.velocities[i] = {value(3), value(4), value(5)};
    if (bodies.has_masses) bodies.masses[i] = value(mass_column);
    if (id_) bodies.ids[i] = row.integer(*id_);
    if (component_) bodies.components[i] = component_named(row.text(*component_));
    if (energy_) bodies.internal_energies[i] = gas_value(row, *energy_);
    if (bodies.is_gas(i)) {
      bodies.components[i] = Component::gas;
      if (length_) bodies.smoothing_lengths[i] = length_factor_ * gas_value(row, *length_);
    }
    for (const Further& each : further_) {
      const std::string_view cell = row.text(each.column);
      if (table_.summary(each.column).has_text ||
          is_one_of(each.name, "name element resname chain segname altloc insertion")) {
        bodies.texts[each.name].push_back(cell);
      } else {
        bodies.column(each.name, each.width, i, 1)[each.component] =
            table::is_missing(cell) ? NAN : row.number(each.column);
      }
    }
  }

  Table table_;
  Places places_;
  Bodies empty_;  ///< with what all frames share
  std::array<double, mass_column + 1> factors_;
  std::optional<size_t> id_;
  std::optional<size_t> time_;
  std::optional<size_t> constant_;
  std::optional<size_t> component_;
  std::optional<size_t> energy_;
  std::optional<size_t> length_;
  double length_factor_ = 1;  ///< From the unit of the smoothing lengths to that of x.
  std::vector<Further> further_;
};

}  // namespace

Bodies read_table_bodies(const InputFile& file, const Warn& warn, BodyRequest request) {
  const BodyReader reader(file, warn, request.is_shown);
  if (request.is_shown && reader.frame_count() > 1)
    warn(text("{}: the last of its {} frames is taken.", file.name(), reader.frame_count()));
  return std::move(reader.read(reader.frame_count() - 1, request.part)[0]);
}

std::vector<Bodies> read_table_frames(const InputFile& file, const Warn& warn) {
  return BodyReader(file, warn, true).read(0, {});
}

}  // namespace corpuscle::io
