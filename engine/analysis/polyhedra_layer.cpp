#include "analysis/polyhedra_layer.hpp"

#include "analysis/analysis.hpp"
#include "analysis/voronoi.hpp"
#include "base/declare.hpp"

namespace corpuscle::analysis {
namespace {

class PolyhedraLayer final : public pipeline::Layer {
 public:
  explicit PolyhedraLayer(Backend& backend) : workspace_(backend) {}

  Geometry compute(const pipeline::LayerInput& input, Progress& progress) override {
    const Frame& frame = input.frame;
    const Array<uint32_t> among = input.particles.others.value_or(input.particles.indices);
    if (among.empty() || input.particles.indices.empty()) return {Shape::mesh};
    const neighbours::NeighbourSearch search = neighbourhood_.build(frame, among);
    const surface::MeshSize size =
        cutter_->count(voronoi_space(frame, search, neighbourhood_),
                       input.particles.view(frame, workspace_.device()), frame.count(),
                       input.settings.as_float("scale"), progress);
    return Geometry::of_mesh(size.vertices, size.triangles, frame.origin,
                             input.settings.as_float("opacity"));
  }

  void write(GeometryMemory memory) override {
    cutter_->write(static_cast<Vertex*>(memory.points), static_cast<Triangle*>(memory.links));
  }

 private:
  Workspace workspace_;
  Neighbourhood neighbourhood_{workspace_};
  std::unique_ptr<VoronoiCutter> cutter_ = workspace_.backend().make<VoronoiCutter>();
};

}  // namespace

const pipeline::LayerKind& polyhedra_layer_kind() {
  static const Parameters own{
      declare::selection("among", "all",
                         "The particles from which the Voronoi tessellation is built. Only those "
                         "that are also in the layer's selection are drawn."),
      declare::number("scale", 0.92, {0.01, 1}, {0.3, 1},
                      "The factor by which each polyhedron is scaled about its particle. Values "
                      "below 1 leave gaps between the polyhedra."),
      declare::fraction("opacity", 1,
                        "The opacity of the faces, from 0 (invisible) to 1 (opaque).")};
  static const pipeline::LayerKind kind{
      .name = "polyhedra",
      .title = "Voronoi polyhedra",
      .help = "The Voronoi cell of each particle, as a solid polyhedron.",
      .parameters = pipeline::particle_layer_parameters(own),
      .make = pipeline::make_layer<PolyhedraLayer>,
      .reach = 1.5,
      .second_selection = "among"};
  return kind;
}

}  // namespace corpuscle::analysis
