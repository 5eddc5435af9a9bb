#include <span>

#include "scene/layers/kinds.hpp"

namespace corpuscle {
namespace {

class CellLayer final : public Layer {
 public:
  explicit CellLayer(Backend& backend) : device_(backend.device()) {}

  Geometry compute(const LayerInput& input, Progress& /*progress*/) override {
    if (!input.frame.cell) return {};
    const Cell& cell = *input.frame.cell;
    box_ = {};
    box_.add_box([&](dvec3 corner) { return cell.edges * corner; },
                 static_cast<float>(input.settings.number("radius")),
                 input.settings.colour("colour"));
    return {Shape::balls, box_.balls.size(), box_.sticks.size(), cell.corner};
  }

  void write(GeometryMemory memory) override {
    device_.copy(memory.points, box_.balls.data(), std::span(box_.balls).size_bytes());
    device_.copy(memory.links, box_.sticks.data(), std::span(box_.sticks).size_bytes());
  }

 private:
  Device& device_;
  Marks box_;
};

}  // namespace

const LayerKind& cell_layer_kind() {
  static const LayerKind kind{"cell", "Cell", "The edges of the cell, if the frame has one.",
                              layer_parameters({{.name = "colour",
                                                 .control = Control::colour,
                                                 .initial = "#8c99a8",
                                                 .help = "The colour of the edges."},
                                                {.name = "radius",
                                                 .control = Control::number,
                                                 .initial = 0.1,
                                                 .help = "The radius of the edges.",
                                                 .dimension = Dimension::length,
                                                 .allowed = {1e-9, 1e9},
                                                 .usual = {0.02, 1}}}),
                              make_layer<CellLayer>};
  return kind;
}

}  // namespace corpuscle
