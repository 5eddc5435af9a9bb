#include "compute/backend.hpp"
#include "compute/cpu_loops.hpp"
#include "surface/ball_writer.hpp"
#include "surface/cpu_brick_sorter.hpp"
#include "surface/excluded/excluded_on.hpp"
#include "surface/extruder.hpp"
#include "surface/glow_writer.hpp"
#include "surface/map_mesher_on.hpp"
#include "surface/marching_cubes.hpp"
#include "surface/mesh_colourer.hpp"
#include "surface/mesh_measurer.hpp"
#include "surface/mesh_trimmer.hpp"
#include "surface/periodic_images.hpp"
#include "surface/quicksurf.hpp"
#include "surface/ribbons_on.hpp"

namespace corpuscle::surface {

void provide_cpu(Backend& backend) {
  backend.provide<QuickSurf>(make_cpu_quicksurf);
  backend.provide<ExcludedSurface, ExcludedSurfaceOn<CpuLoops, CpuBrickSorter, CpuContourer>>();
  backend.provide<MeshTrimmer, MeshTrimmerOn<CpuLoops>>();
  backend.provide<MapMesher, MapMesherOn<CpuLoops, CpuContourer>>();
  backend.provide<BallWriter, BallWriterOn<CpuLoops>>();
  backend.provide<GlowWriter, GlowWriterOn<CpuLoops>>();
  backend.provide<PeriodicImages, PeriodicImagesOn<CpuLoops>>();
  backend.provide<Extruder, ExtruderOn<CpuLoops>>();
  backend.provide<MeshColourer, MeshColourerOn<CpuLoops>>();
  backend.provide<MeshMeasurer, MeshMeasurerOn<CpuLoops>>();
  backend.provide<RibbonBuilder, RibbonBuilderOn<CpuLoops>>();
}

}  // namespace corpuscle::surface
