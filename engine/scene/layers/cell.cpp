#include <array>

#include "scene/layers/kinds.hpp"
#include "surface/bricks.hpp"

namespace corpuscle {
namespace {

constexpr std::array<Bond, 12> edges{{{0, 1},
                                      {2, 3},
                                      {4, 5},
                                      {6, 7},
                                      {0, 2},
                                      {1, 3},
                                      {4, 6},
                                      {5, 7},
                                      {0, 4},
                                      {1, 5},
                                      {2, 6},
                                      {3, 7}}};

class CellLayer final : public Layer {
 public:
  explicit CellLayer(Backend& backend) : device_(backend.device()) {}

  Geometry compute(const LayerInput& input, Progress& /*progress*/) override {
    if (!input.frame.cell) return {};
    for (size_t i = 0; i < corners_.size(); ++i) {
      corners_[i] = {input.frame.cell->edges * dvec3(corner_offset(i)),
                     static_cast<float>(input.settings.number("radius")),
                     input.settings.colour("colour"), no_particle};
    }
    return {Shape::balls, corners_.size(), edges.size()};
  }

  void write(GeometryMemory memory) override {
    device_.copy(memory.points, corners_.data(), sizeof corners_);
    device_.copy(memory.links, edges.data(), sizeof edges);
  }

 private:
  Device& device_;
  std::array<Ball, 8> corners_{};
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
