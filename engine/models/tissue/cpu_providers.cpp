#include "compute/backend.hpp"
#include "compute/cpu_loops.hpp"
#include "compute/thread_grid.hpp"
#include "tissue/polygon_mesher_on.hpp"
#include "tissue/system_on.hpp"

namespace corpuscle::tissue {

void provide_cpu(Backend& backend) {
  backend.provide<System, SystemOn<CpuLoops, CpuThreadGrid>>();
  backend.provide<PolygonMesher, PolygonMesherOn<CpuLoops, CpuThreadGrid>>();
}

}  // namespace corpuscle::tissue
