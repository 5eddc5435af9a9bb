#include "io/forcefield/parameter_files.hpp"

#include "base/strings.hpp"
#include "io/formats.hpp"

namespace corpuscle::io {

molecule::ForceField read_force_field(const std::vector<std::string>& paths,
                                      const Progress& progress) {
  molecule::ForceField field;
  std::vector<std::string> gromacs;
  for (const std::string& path : paths) {
    if (is_one_of(extension_of(path), gromacs_extensions)) {
      gromacs.push_back(path);
    } else if (is_one_of(extension_of(path), charmm_extensions)) {
      read_charmm(InputFile(path, progress), field);
    } else {
      fail("{}: a force field's name must end in .{} for CHARMM, or in .{} for GROMACS.", path,
           join(split(charmm_extensions, ' '), ", ."),
           join(split(gromacs_extensions, ' '), " or ."));
    }
  }
  read_gromacs(gromacs, field, progress);
  if (!paths.empty() && field.types.empty() && field.pairs.empty()) {
    fail("There are no Lennard-Jones values in {}. Add the file with NONBONDED or [ atomtypes ].",
         join(paths, ", "));
  }
  return field;
}

const molecule::ForceField& built_in_force_field() {
  static const molecule::ForceField field =
      read_force_field({text("{}force_field/charmm36.str", built_in_prefix)}, Progress());
  return field;
}

}  // namespace corpuscle::io
