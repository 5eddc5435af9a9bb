#include "arrays/converter_on.hpp"
#include "compute/backend.hpp"
#include "compute/cpu_loops.hpp"

namespace corpuscle::arrays {

void provide_cpu(Backend& backend) {
  backend.provide<Converter, ConverterOn<CpuLoops>>();
}

}  // namespace corpuscle::arrays
