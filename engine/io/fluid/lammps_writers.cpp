// LAMMPS's data files, and its dumps of the style custom.
#include <algorithm>

#include "io/fluid/fluid_files.hpp"

namespace corpuscle::io {
namespace {

/// LAMMPS has no ids under 1, so others are raised together.
int64_t id_offset(const Fluid& fluid) {
  return std::max<int64_t>(1 - std::ranges::min(fluid.ids), 0);
}

std::string place_of(const Fluid& fluid, size_t atom) {
  const dvec3 p = fluid.wrapped(atom);
  const ivec3 image = fluid.image(atom);
  return text("{:.13g} {:.13g} {:.13g} {} {} {}", p.x, p.y, p.z, image.x, image.y, image.z);
}

std::string in_floats(vec3 vector) {
  return text("{} {} {}", vector.x, vector.y, vector.z);
}

int64_t molecule_of(const Fluid& fluid, size_t atom) {
  return fluid.molecules.empty() ? 0 : fluid.molecules[atom];
}

void write_coefficients(OutputFile& file, const Fluid& fluid) {
  const auto& of = fluid.coefficients;
  const size_t types = fluid.type_count;
  file.write("\nMasses\n\n");
  for (size_t a = 0; a < types; ++a) file.write(text("{} {}\n", a + 1, of.at("mass")[a]));
  // Every pair is listed, so that the reader's rule of mixing does not matter.
  file.write("\nPairIJ Coeffs # lj/cut\n\n");
  for (size_t a = 0; a < types; ++a) {
    for (size_t b = a; b < types; ++b)
      file.write(text("{} {} {} {} {}\n", a + 1, b + 1, fluid.pairs[a * types + b].x,
                      fluid.pairs[a * types + b].y, fluid.cutoff));
  }
  if (!fluid.bonds.empty()) file.write("\nBond Coeffs # harmonic\n\n");
  for (size_t a = 0; a < fluid.bond_type_count && !fluid.bonds.empty(); ++a)
    file.write(text("{} {} {}\n", a + 1, of.at("bond_k")[a], of.at("bond_r0")[a]));
}

}  // namespace

void write_lammps_data(OutputFile& file, const Fluid& fluid) {
  const bool has_bonds = !fluid.bonds.empty();
  file.write(text(
      "LAMMPS data file from Corpuscle, timestep = {}, units = lj\n\n{} atoms\n{} atom types\n",
      fluid.step, fluid.size(), fluid.type_count));
  if (has_bonds)
    file.write(text("{} bonds\n{} bond types\n", fluid.bonds.size(), fluid.bond_type_count));
  file.write("\n");
  for (int axis = 0; axis < 3; ++axis)
    file.write(text("{0} {1} {2}lo {2}hi\n", fluid.corner[axis],
                    fluid.corner[axis] + fluid.box[axis], "xyz"[axis]));
  write_coefficients(file, fluid);

  const int64_t offset = id_offset(fluid);
  file.write(text("\nAtoms # {}\n\n", has_bonds ? "bond" : "atomic"));
  for (size_t i = 0; i < fluid.size(); ++i) {
    file.write(text("{} {}{} {}\n", fluid.ids[i] + offset,
                    has_bonds ? text("{} ", molecule_of(fluid, i)) : "", fluid.types[i] + 1,
                    place_of(fluid, i)));
  }
  file.write("\nVelocities\n\n");
  for (size_t i = 0; i < fluid.size(); ++i)
    file.write(text("{} {}\n", fluid.ids[i] + offset, in_floats(fluid.velocities[i])));
  if (has_bonds) file.write("\nBonds\n\n");
  for (size_t i = 0; i < fluid.bonds.size(); ++i) {
    const TypedBond& bond = fluid.bonds[i];
    file.write(text("{} {} {} {}\n", i + 1, bond.type + 1, fluid.ids[bond.first] + offset,
                    fluid.ids[bond.second] + offset));
  }
}

void write_lammps_dump(OutputFile& file, const Fluid& fluid) {
  file.write(text("ITEM: TIMESTEP\n{}\nITEM: NUMBER OF ATOMS\n{}\nITEM: BOX BOUNDS pp pp pp\n",
                  fluid.step, fluid.size()));
  for (int axis = 0; axis < 3; ++axis)
    file.write(text("{} {}\n", fluid.corner[axis], fluid.corner[axis] + fluid.box[axis]));
  file.write("ITEM: ATOMS id mol type x y z ix iy iz vx vy vz fx fy fz\n");
  const int64_t offset = id_offset(fluid);
  for (size_t i = 0; i < fluid.size(); ++i) {
    file.write(text("{} {} {} {} {} {}\n", fluid.ids[i] + offset, molecule_of(fluid, i),
                    fluid.types[i] + 1, place_of(fluid, i), in_floats(fluid.velocities[i]),
                    in_floats(fluid.forces[i])));
  }
}

}  // namespace corpuscle::io
