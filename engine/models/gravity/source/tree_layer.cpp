#include "base/declare.hpp"
#include "gravity/body_kernels.hpp"
#include "gravity/source/parameters.hpp"
#include "pipeline/layers/bases.hpp"

namespace corpuscle::gravity {
namespace {

class TreeLayer final : public pipeline::MarksLayer {
 public:
  explicit TreeLayer(Backend& backend)
      : pipeline::MarksLayer(backend),
        device_(backend.device()),
        solver_(backend.make<Solver>()),
        kernels_(backend.make<BodyKernels>()) {}

  Geometry compute(const pipeline::LayerInput& input, Progress& /*progress*/) override {
    const ParticleView particles = input.particles.view(input.frame, device_);
    if (particles.count == 0) return {};
    const Tree tree = solver_->build({.count = particles.count, .particles = particles});
    // Cells that are just small enough are on average about a third full.
    const auto most = static_cast<uint32_t>(
        particles.count *
        std::min(3.0 / static_cast<double>(input.settings.integer("boxes")), 1.0));
    Marks boxes;
    const float radius = input.settings.as_float("radius");
    const Rgba colour = input.settings.colour("colour");
    for (const CellBox& box : kernels_->boxes(tree, most)) {
      boxes.add_box(
          [&](dvec3 corner) {
            return tree.units.size * glm::mix(dvec3(box.low), dvec3(box.high), corner);
          },
          radius, colour);
    }
    return show(std::move(boxes), tree.units.origin);
  }

 private:
  Device& device_;
  std::unique_ptr<Solver> solver_;
  std::unique_ptr<BodyKernels> kernels_;
};

}  // namespace

const pipeline::LayerKind& tree_layer_kind() {
  static const Parameters own{
      declare::selection("selection", "all", "The particles that the tree is built on."),
      declare::integer("boxes", 200, {1, 1e6}, {1, 5000},
                       "The approximate number of tree cells to draw. No cell is smaller than a "
                       "leaf of the tree."),
      declare::colour("colour", "#3d6f86", "The colour of the boxes' edges."),
      declare::number("radius", 0.02, {1e-30, 1e30}, {0.01, 1},
                      "The radius of the rods that draw the boxes' edges.",
                      {.dimension = Dimension::length}),
      pipeline::altlocs_parameter()};
  static const pipeline::LayerKind kind{
      "tree", "Tree boxes",
      "The bounding boxes of the cells of the tree that a gravity simulation would build.",
      pipeline::layer_parameters(own), pipeline::make_layer<TreeLayer>};
  return kind;
}

}  // namespace corpuscle::gravity
