// The last frame of a LAMMPS dump, as the start of molecular dynamics.
#include <algorithm>
#include <map>

#include "base/strings.hpp"
#include "io/fluid/fluid_files.hpp"
#include "io/molecular/lammps/dump_heading.hpp"

namespace corpuscle::io {
namespace {

void check_box(const Cell& box, const std::string& path) {
  if (box.periodic != glm::bvec3(true))
    fail(
        "{}: its box has an open axis, but molecular dynamics needs periodic boundary conditions "
        "along all three axes.",
        path);
  for (int axis = 0; axis < 3; ++axis) {
    if (glm::length(box.edges[axis]) > (1 + 1e-15) * box.edges[axis][axis])
      fail("{}: its box is triclinic, and only boxes along x, y and z are simulated.", path);
  }
}

/// A dump has no bonds, so atoms that share a molecule would fall apart unseen.
void check_molecules(std::vector<int64_t> molecules, const std::string& path) {
  std::erase(molecules, 0);
  std::ranges::sort(molecules);
  if (std::ranges::adjacent_find(molecules) != molecules.end())
    fail(
        "{}: its atoms form molecules, whose bonds a dump cannot hold. Start from a data file or a "
        "checkpoint.",
        path);
}

}  // namespace

Fluid read_dump_fluid(const InputFile& file, const Warn& warn) {
  const auto last = find_last_frame(file, warn, [&](LineReader& lines, bool is_first) {
    const auto heading = read_dump_heading(lines, is_first);
    if (heading && !heading->units.empty() && heading->units != "lj")
      fail("{}: its units are {}, and only LAMMPS's lj units are simulated.", file.name(),
           excerpt(heading->units));
    return heading ? std::optional(heading->atoms) : std::nullopt;
  });
  if (!last) fail("{}: the file holds no coordinates.", file.name());
  LineReader lines(file, *last);
  const DumpHeading heading = read_dump_heading(lines, true).value();
  const glm::dmat3& edges = heading.box.edges;
  check_box(heading.box, file.name());
  Fluid fluid{{edges[0].x, edges[1].y, edges[2].z}, heading.box.corner, heading.time.value_or(0)};
  std::map<std::string_view, size_t> places;
  for (const char* name : {"id", "mol", "type", "mass", "q", "ix", "iy", "iz", "vx", "vy", "vz"}) {
    if (heading.has(name)) places[name] = heading.place_of(name);
  }

  DumpRows rows(lines, heading);
  const bool implies_images = rows.implies_images();
  std::vector<int64_t> molecules;
  std::map<uint32_t, double> masses;
  for (size_t i = 0; i < heading.atoms; ++i) {
    const std::span<const std::string_view> words = rows.next();
    const auto number = [&](std::string_view name) {
      return places.contains(name) ? lines.number(words[places[name]], name) : 0;
    };
    const auto integer = [&](std::string_view name, int64_t otherwise) {
      return places.contains(name) ? lines.integer(words[places[name]], text("the {}", name))
                                   : otherwise;
    };
    if (number("q") != 0) lines.refuse("the atom has a charge, and charges are not simulated.");
    const int64_t type = integer("type", 1);
    if (type < 1 || type > int64_t{most_atom_types})
      lines.refuse("atom types must be numbered from 1 to {}.", most_atom_types);
    fluid.types.push_back(type - 1);
    fluid.type_count = std::max<size_t>(fluid.type_count, type);
    if (masses.try_emplace(fluid.types.back(), number("mass")).first->second != number("mass"))
      lines.refuse(
          "atoms of type {} differ in their masses, but the simulation uses one mass for each "
          "type.",
          type);
    const dvec3 image = implies_images
                            ? rows.implied_image()
                            : dvec3(integer("ix", 0), integer("iy", 0), integer("iz", 0));
    fluid.positions.push_back(rows.position() +
                              (rows.is_unwrapped() ? dvec3(0) : image * fluid.box));
    if (places.contains("vx"))
      fluid.velocities.emplace_back(number("vx"), number("vy"), number("vz"));
    fluid.ids.push_back(integer("id", static_cast<int64_t>(i + 1)));
    molecules.push_back(integer("mol", 0));
  }
  check_molecules(std::move(molecules), file.name());
  if (places.contains("mass")) {
    fluid.coefficients["mass"].resize(fluid.type_count, 1);
    for (const auto& [type, mass] : masses) fluid.coefficients["mass"][type] = mass;
  }
  if (fluid.type_count > 1)
    warn(
        text("{}: a dump does not state epsilon and sigma, so those of its {} types are 1 unless "
             "they are set.",
             file.name(), fluid.type_count));
  return fluid;
}

}  // namespace corpuscle::io
