// The atoms of molecular dynamics in extended XYZ.
#include <algorithm>
#include <cmath>
#include <set>

#include "base/strings.hpp"
#include "io/extxyz/extxyz.hpp"
#include "io/fluid/fluid_files.hpp"
#include "molecule/chemistry/elements.hpp"

namespace corpuscle::io {
namespace {

void check_header(const ExtxyzHeader& header, const std::string& name, const Warn& warn) {
  const glm::dmat3& edges = header.lattice;
  if (edges == glm::dmat3(0))
    fail("{}: it has no Lattice, and molecular dynamics needs a periodic box.", name);
  if (header.cell && header.cell->periodic != glm::bvec3(true))
    fail(
        "{}: its pbc leaves an axis open, but molecular dynamics needs periodic boundary "
        "conditions along all three axes.",
        name);
  for (int axis = 0; axis < 3; ++axis) {
    if (glm::length(edges[axis]) > (1 + 1e-15) * edges[axis][axis])
      fail("{}: its box is triclinic, and only boxes along x, y and z are simulated.", name);
  }
  if (header.bonds > 0)
    fail(
        "{}: it was saved from a run with {} bonds, which extended XYZ cannot hold. Start from a "
        "data file or a checkpoint.",
        name, header.bonds);
  for (const ExtxyzHeader::Property& each : header.properties) {
    if (!is_one_of(lower_case(each.name),
                   "species pos velo vel velocity momenta type id mass epsilon sigma rmin_half "
                   "charge charges initial_charges q forces radius"))
      warn(text("{}: the column {} is not used.", name, excerpt(each.name)));
  }
}

}  // namespace

Fluid read_extxyz_fluid(const InputFile& file, const Warn& warn) {
  const std::optional<Place> last = find_last_extxyz_frame(file, warn);
  if (!last) return {};
  LineReader lines(file, *last);
  const size_t count = read_extxyz_count(lines, true).value();
  const ExtxyzHeader header = read_extxyz_header(lines);
  check_header(header, file.name(), warn);
  Fluid fluid{{header.lattice[0].x, header.lattice[1].y, header.lattice[2].z},
              header.origin,
              header.time.value_or(0)};
  const size_t position = header.place_of("pos", 3).value();
  const auto velocity = header.place_of("velo vel velocity", 3);
  const auto momentum = header.place_of("momenta", 3);
  const auto id = header.place_of("id", 1);
  const auto charge = header.place_of("charge charges initial_charges q", 1);
  const auto type =
      header.place_of("type", 1) ? header.place_of("type", 1) : header.place_of("species", 1);
  const auto sigma = header.place_of("sigma", 1);
  const std::pair<const char*, std::optional<size_t>> columns[] = {
      {"mass", header.place_of("mass", 1)},
      {"epsilon", header.place_of("epsilon", 1)},
      {"sigma", sigma ? sigma : header.place_of("rmin_half", 1)}};
  if (momentum && !velocity && !columns[0].second) lines.refuse("it has momenta but no masses.");

  // Atoms of one label that differ in a coefficient are of different kinds.
  using Kind = std::pair<std::string, std::array<double, 3>>;
  std::vector<Kind> kinds;
  const auto symbol = header.place_of("species", 1);
  std::set<std::string> species;
  ExtxyzRows rows(lines, header);
  for (size_t i = 0; i < count; ++i) {
    rows.next();
    if (charge && rows.number(*charge, "the charge") != 0)
      lines.refuse("the atom has a charge, and charges are not simulated.");
    Kind kind{std::string(type ? rows.word(*type) : ""), {}};
    for (size_t k = 0; k < 3; ++k)
      kind.second[k] = columns[k].second ? rows.number(*columns[k].second, columns[k].first) : 1;
    fluid.types.push_back(std::ranges::find(kinds, kind) - kinds.begin());
    if (fluid.types.back() == kinds.size()) kinds.push_back(kind);
    if (kinds.size() > most_atom_types)
      lines.refuse(
          "the atoms have over {} combinations of type, mass, epsilon and sigma, which is the "
          "limit on atom types.",
          most_atom_types);
    if (symbol && species.size() <= most_atom_types) species.emplace(rows.word(*symbol));
    fluid.positions.push_back(rows.three(position, "a position"));
    if (velocity || momentum)
      fluid.velocities.push_back(velocity ? rows.three(*velocity, "a velocity")
                                          : rows.three(*momentum, "a momentum") / kind.second[0]);
    fluid.ids.push_back(id ? rows.integer(*id, "the id") : static_cast<int64_t>(i + 1));
  }

  auto numbers =
      mapped(kinds, [](const Kind& kind) { return parse_integer(kind.first).value_or(-1); });
  const bool keeps_numbers = std::ranges::all_of(numbers, [&](int64_t number) {
    return number >= 0 && number < int64_t{most_atom_types} + (!contains(numbers, 0) ? 1 : 0) &&
           std::ranges::count(numbers, number) == 1;
  });
  const int64_t first = keeps_numbers && !contains(numbers, 0) ? 1 : 0;
  std::vector<std::string> renamed;
  for (size_t k = 0; k < kinds.size(); ++k) {
    numbers[k] = keeps_numbers ? numbers[k] - first : static_cast<int64_t>(k);
    renamed.push_back(text("{} is {}", excerpt(kinds[k].first), numbers[k] + 1));
    fluid.type_count = std::max<size_t>(fluid.type_count, numbers[k] + 1);
  }
  if (std::ranges::all_of(
          species, [](const std::string& name) { return molecule::atomic_number_of(name) != 0; }))
    fluid.elements = species.size();
  if (first == 0 && kinds.size() > 1)
    warn(text("{}: types count from 1, so {}.", file.name(), join(renamed, ", ")));
  for (uint32_t& each : fluid.types) each = numbers[each];
  for (size_t column = 0; column < 3; ++column) {
    if (!columns[column].second) continue;
    std::vector<double>& values = fluid.coefficients[columns[column].first] =
        std::vector(fluid.type_count, 1.0);
    for (size_t k = 0; k < kinds.size(); ++k) {
      const double value = kinds[k].second[column];
      values[numbers[k]] = column == 1             ? std::abs(value)
                           : column == 2 && !sigma ? value / rmin_half_per_sigma
                                                   : value;
    }
  }
  fluid.cutoff = header.cutoff;
  if (!header.pairs.empty() && header.pairs.size() != 2 * fluid.type_count * fluid.type_count) {
    fail("{}: LJ_pairs does not hold an epsilon and a sigma for each pair of its {} types.",
         file.name(), fluid.type_count);
  }
  for (size_t k = 0; k < header.pairs.size(); k += 2)
    fluid.pairs.emplace_back(header.pairs[k], header.pairs[k + 1]);
  return fluid;
}

void write_extxyz_fluid(OutputFile& file, const Fluid& fluid) {
  const auto pairs = mapped(fluid.pairs, [](dvec2 pair) { return text("{} {}", pair.x, pair.y); });
  file.write(text(
      "{}\nLattice=\"{} 0 0 0 {} 0 0 0 {}\" Origin=\"{} {} {}\" "
      "Properties=species:S:1:pos:R:3:velo:R:3:forces:R:3:type:I:1:id:I:1:mass:R:1:"
      "epsilon:R:1:sigma:R:1:rmin_half:R:1:radius:R:1 Time={} Step={} Bonds={} LJ_cutoff={} "
      "LJ_pairs=\"{}\" pbc=\"T T T\"\n",
      fluid.size(), fluid.box.x, fluid.box.y, fluid.box.z, fluid.corner.x, fluid.corner.y,
      fluid.corner.z, fluid.time, fluid.step, fluid.bonds.size(), fluid.cutoff, join(pairs, " ")));
  std::vector<std::string> by_type;
  for (size_t type = 0; type < fluid.type_count; ++type) {
    const auto of = [&](const char* name) { return fluid.coefficients.at(name)[type]; };
    by_type.push_back(text("{} {} {} {:.8g} {}", of("mass"), of("epsilon"), of("sigma"),
                           of("sigma") * rmin_half_per_sigma, of("sigma") / 2));
  }
  for (size_t i = 0; i < fluid.size(); ++i) {
    const dvec3 p = fluid.wrapped(i);
    const vec3 v = fluid.velocities[i];
    const vec3 f = fluid.forces[i];
    file.write(text("X {:.13g} {:.13g} {:.13g} {} {} {} {} {} {} {} {} {}\n", p.x, p.y, p.z, v.x,
                    v.y, v.z, f.x, f.y, f.z, fluid.types[i] + 1, fluid.ids[i],
                    by_type[fluid.types[i]]));
  }
}

}  // namespace corpuscle::io
