#include "compute/backend.hpp"
#include "compute/cpu_loops.hpp"
#include "compute/thread_grid.hpp"
#include "tissue/delaunay_system_on.hpp"
#include "tissue/polygon_mesher_on.hpp"
#include "tissue/vertex/vertex_system_on.hpp"
#include "tissue/voronoi/voronoi_system_on.hpp"

namespace corpuscle::tissue {

void provide_cpu(Backend& backend) {
  backend.provide<DelaunaySystem, DelaunaySystemOn<CpuLoops, CpuThreadGrid>>();
  backend.provide<VoronoiSystem, VoronoiSystemOn<CpuLoops>>();
  backend.provide<VertexSystem, VertexSystemOn<CpuLoops, CpuThreadGrid>>();
  backend.provide<PolygonMesher, PolygonMesherOn<CpuLoops, CpuThreadGrid>>();
}

}  // namespace corpuscle::tissue
