#include "pipeline/sources/imd/engine_units.hpp"

#include "base/strings.hpp"
#include "io/units.hpp"
#include "molecule/attributes.hpp"

namespace corpuscle::pipeline {
namespace {

/// The engine or unit style that the topology and the session suggest, or "" if there is no hint.
std::string likely_units(const StreamedAtoms& atoms, const io::imd::Session& session) {
  const Topology& topology = *atoms.structure().topology;
  if (!topology.lammps_units.empty()) return topology.lammps_units;
  if (is_one_of(atoms.format(), "gro tpr")) return "gromacs";
  if (session.promises(io::imd::Message::energies) ||
      (session.version == 2 && is_one_of(atoms.format(), "psf prmtop pdb mmcif crd")))
    return "namd";
  return molecule::has_elements(topology) ? "" : "lj";
}

}  // namespace

std::vector<std::string> EngineUnits::choices() {
  return split("auto gromacs namd lj real metal si cgs electron micro nano", ' ');
}

EngineUnits EngineUnits::of(const std::string& choice, const StreamedAtoms& atoms,
                            const io::imd::Session& session) {
  constexpr double kilojoules_per_kilocalorie = 4.184;
  const std::string name = choice == "auto" ? likely_units(atoms, session) : choice;
  if (name.empty()) return {};
  if (const std::optional<io::LammpsUnits> style = io::LammpsUnits::of(name))
    return {{style->length, style->time, style->velocity, style->force}, style->force};
  if (session.version == 3) return {{}, 1, "kJ/mol"};
  return {{}, kilojoules_per_kilocalorie, name == "gromacs" ? "kJ/mol" : "kcal/mol"};
}

}  // namespace corpuscle::pipeline
