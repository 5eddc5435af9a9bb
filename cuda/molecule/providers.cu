#include "compute/backend.hpp"
#include "cuda/primitives/loops.cuh"
#include "molecule/column_colourer.hpp"
#include "molecule/fitting/superposer.hpp"
#include "molecule/periodic/molecule_unwrapper.hpp"

namespace corpuscle::molecule {

void provide_cuda(Backend& backend) {
  backend.provide<ColumnColourer, ColumnColourerOn<cuda::Loops>>();
  backend.provide<MoleculeUnwrapper, MoleculeUnwrapperOn<cuda::Loops>>();
  backend.provide<Superposer, SuperposerOn<cuda::Loops>>();
}

}  // namespace corpuscle::molecule
