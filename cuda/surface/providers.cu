#include "compute/backend.hpp"
#include "cuda/factories.hpp"
#include "cuda/primitives/loops.cuh"
#include "cuda/surface/contourer.hpp"
#include "cuda/surface/excluded.hpp"
#include "surface/ball_writer.hpp"
#include "surface/extruder.hpp"
#include "surface/glow_writer.hpp"
#include "surface/map_mesher_on.hpp"
#include "surface/mesh_colourer.hpp"
#include "surface/mesh_measurer.hpp"
#include "surface/periodic_images.hpp"
#include "surface/ribbons_on.hpp"

namespace corpuscle::surface {

void provide_cuda(Backend& backend) {
  backend.provide<QuickSurf>(cuda::make_quicksurf);
  cuda::provide_excluded_surface(backend);
  backend.provide<MapMesher, MapMesherOn<cuda::Loops, cuda::Contourer>>();
  backend.provide<BallWriter, BallWriterOn<cuda::Loops>>();
  backend.provide<GlowWriter, GlowWriterOn<cuda::Loops>>();
  backend.provide<PeriodicImages, PeriodicImagesOn<cuda::Loops>>();
  backend.provide<Extruder, ExtruderOn<cuda::Loops>>();
  backend.provide<MeshColourer, MeshColourerOn<cuda::Loops>>();
  backend.provide<MeshMeasurer, MeshMeasurerOn<cuda::Loops>>();
  backend.provide<RibbonBuilder, RibbonBuilderOn<cuda::Loops>>();
}

}  // namespace corpuscle::surface
