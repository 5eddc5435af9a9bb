#include "compute/backend.hpp"
#include "compute/cpu_loops.hpp"
#include "molecule/column_colourer.hpp"
#include "molecule/fitting/superposer.hpp"
#include "molecule/periodic/molecule_unwrapper.hpp"

namespace corpuscle::molecule {

void provide_cpu(Backend& backend) {
  backend.provide<ColumnColourer, ColumnColourerOn<CpuLoops>>();
  backend.provide<MoleculeUnwrapper, MoleculeUnwrapperOn<CpuLoops>>();
  backend.provide<Superposer, SuperposerOn<CpuLoops>>();
}

}  // namespace corpuscle::molecule
