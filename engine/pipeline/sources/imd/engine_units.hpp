#pragma once

#include "io/imd/protocol.hpp"
#include "pipeline/sources/imd/streamed_atoms.hpp"

namespace corpuscle::pipeline {

/// The units in which an engine speaks IMD. Version 3 fixes them, but LAMMPS converts nothing.
struct EngineUnits {
  static std::vector<std::string> choices();
  /// `choice` is one of those, or auto to go by the topology's file and by what the engine sends.
  static EngineUnits of(const std::string& choice, const StreamedAtoms& atoms,
                        const io::imd::Session& session);

  io::imd::Scales scales;
  /// The size of its unit of applied force, in the program's. It is 0 if that is not known.
  double applied_force = 0;
  std::string energy;  ///< The name of its unit.
};

}  // namespace corpuscle::pipeline
