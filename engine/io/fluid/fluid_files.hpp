// The atoms of molecular dynamics, in full precision. Each format has a file of its own here.
#pragma once

#include <string_view>

#include "data/states/fluid.hpp"
#include "io/stream/input_file.hpp"
#include "io/stream/output_file.hpp"

namespace corpuscle::io {

constexpr std::string_view lammps_data_extensions = "data lmp";
constexpr std::string_view fluid_trajectory_extensions = "extxyz xyz dump lammpstrj xtc dcd";

/// Reads and checks extended XYZ, or a LAMMPS data file or dump. Of several frames, it takes the
/// last.
Fluid read_fluid(const std::string& path, std::string_view format, const Warn& warn,
                 const Progress& progress);
/// Writes in the format of the file's extension. A trajectory gains one frame.
void write_fluid(OutputFile& file, const Fluid& fluid);

Fluid read_dump_fluid(const InputFile& file, const Warn& warn);
Fluid read_extxyz_fluid(const InputFile& file, const Warn& warn);
Fluid read_lammps_data(const InputFile& file);

void write_extxyz_fluid(OutputFile& file, const Fluid& fluid);
void write_lammps_data(OutputFile& file, const Fluid& fluid);
void write_lammps_dump(OutputFile& file, const Fluid& fluid);

}  // namespace corpuscle::io
