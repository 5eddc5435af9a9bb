#include "cuda/molecule/column_colourer.hpp"
#include "cuda/primitives/loops.cuh"

namespace corpuscle::cuda {

std::unique_ptr<ColumnColourer> make_column_colourer(Device& device) {
  return std::make_unique<ColumnColourerOn<Loops>>(device);
}

}  // namespace corpuscle::cuda
