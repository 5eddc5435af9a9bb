#include "arrays/converter_on.hpp"
#include "compute/backend.hpp"
#include "cuda/primitives/loops.cuh"

namespace corpuscle::arrays {

void provide_cuda(Backend& backend) {
  backend.provide<Converter, ConverterOn<cuda::Loops>>();
}

}  // namespace corpuscle::arrays
