#include "compute/backend.hpp"
#include "cuda/primitives/loops.cuh"
#include "molecule/column_colourer.hpp"
#include "molecule/fitting/superposer.hpp"
#include "molecule/periodic/molecule_unwrapper.hpp"

namespace corpuscle {

void provide_cuda_molecule(Backend& backend) {
  backend.provide<ColumnColourer, ColumnColourerOn<cuda::Loops>>();
  backend.provide<MoleculeUnwrapper, MoleculeUnwrapperOn<cuda::Loops>>();
  backend.provide<Superposer, SuperposerOn<cuda::Loops>>();
}

}  // namespace corpuscle
