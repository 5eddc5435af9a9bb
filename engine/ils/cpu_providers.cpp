#include "compute/backend.hpp"
#include "compute/cpu_loops.hpp"
#include "ils/map_sums.hpp"
#include "ils/sampler.hpp"

namespace corpuscle::ils {

void provide_cpu(Backend& backend) {
  backend.provide<Sampler>(make_cpu_ils_sampler);
  backend.provide<MapSums, MapSumsOn<CpuLoops>>();
}

}  // namespace corpuscle::ils
