#include "compute/backend.hpp"
#include "compute/cpu_loops.hpp"
#include "ils/map_sums.hpp"
#include "ils/sampler.hpp"

namespace corpuscle {

void provide_cpu_ils(Backend& backend) {
  backend.provide<IlsSampler>(make_cpu_ils_sampler);
  backend.provide<MapSums, MapSumsOn<CpuLoops>>();
}

}  // namespace corpuscle
