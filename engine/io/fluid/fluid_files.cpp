#include "io/fluid/fluid_files.hpp"

#include <algorithm>

#include "base/strings.hpp"
#include "io/export/frame_files.hpp"
#include "io/formats.hpp"

namespace corpuscle::io {

Fluid read_fluid(const std::string& path, std::string_view format, const Warn& warn,
                 const Progress& progress) {
  const InputFile file(path, progress);
  const std::string_view name = choose_format(path, format).name;
  if (!is_one_of(name, "extxyz lammps dump")) {
    fail(
        "{}: molecular dynamics starts from extended XYZ, or from a LAMMPS data file or dump. If "
        "this file is one of these, say so with --format extxyz, lammps or dump.",
        path);
  }
  Fluid fluid = name == "extxyz" ? read_extxyz_fluid(file, warn)
                : name == "dump" ? read_dump_fluid(file, warn)
                                 : read_lammps_data(file);
  if (fluid.size() < 2)
    fail("{}: it has {} atoms, and at least two are needed.", path, fluid.size());
  if (!(std::min({fluid.box.x, fluid.box.y, fluid.box.z}) > 0))
    fail("{}: its box has no volume.", path);
  for (size_t i = 0; i < fluid.size(); ++i) {
    if (!(glm::length(fluid.image(i)) < 1e9) ||
        (!fluid.velocities.empty() && !(glm::length(fluid.velocities[i]) < 1e15)))
      fail("{}: the position or the velocity of atom {} is too large.", path, fluid.ids[i]);
  }
  std::vector<int64_t> ids = fluid.ids;
  std::ranges::sort(ids);
  if (const auto twice = std::ranges::adjacent_find(ids); twice != ids.end())
    fail("{}: two atoms have the id {}.", path, *twice);
  return fluid;
}

void write_fluid(OutputFile& file, const Fluid& fluid) {
  const std::string extension = extension_of(file.path());
  if (is_one_of(extension, lammps_data_extensions)) return write_lammps_data(file, fluid);
  if (is_one_of(extension, "dump lammpstrj")) return write_lammps_dump(file, fluid);
  if (extension == "csv") return write_csv_fluid(file, fluid);
  if (!is_one_of(extension, "xtc dcd")) return write_extxyz_fluid(file, fluid);
  // A unit of length is written as an ångström.
  Coordinates frame{.step = fluid.step,
                    .time = fluid.time,
                    .cell = Cell{{fluid.box.x, 0, 0, 0, fluid.box.y, 0, 0, 0, fluid.box.z}},
                    .steps_a_unit = 1000};
  for (size_t i = 0; i < fluid.size(); ++i) frame.positions.push_back(fluid.wrapped(i));
  extension == "xtc" ? write_xtc_frame(file, frame) : write_dcd_frame(file, frame);
}

}  // namespace corpuscle::io
