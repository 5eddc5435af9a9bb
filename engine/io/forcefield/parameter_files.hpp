#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/progress.hpp"
#include "io/stream/input_file.hpp"
#include "molecule/forcefield/force_field.hpp"

namespace corpuscle::io {

constexpr std::string_view charmm_extensions = "prm par str rtf inp";
constexpr std::string_view gromacs_extensions = "top itp";

/// CHARMM and GROMACS files, by their extensions. Of two values for a type, the later counts.
molecule::ForceField read_force_field(const std::vector<std::string>& paths,
                                      const Progress& progress);
const molecule::ForceField& built_in_force_field();

void read_charmm(const InputFile& file, molecule::ForceField& field);
/// The files are read as if each included the next.
void read_gromacs(const std::vector<std::string>& paths, molecule::ForceField& field,
                  const Progress& progress);

}  // namespace corpuscle::io
