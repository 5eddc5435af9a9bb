#include "pipeline/layers/bases.hpp"
#include "pipeline/layers/kinds.hpp"

namespace corpuscle::pipeline {
namespace {

class CellLayer final : public MarksLayer {
 public:
  using MarksLayer::MarksLayer;

  Geometry compute(const LayerInput& input, Progress& /*progress*/) override {
    if (!input.frame.cell) return {};
    const Cell& cell = *input.frame.cell;
    Marks box;
    box.add_box([&](dvec3 corner) { return cell.edges * corner; },
                static_cast<float>(input.settings.number("radius")),
                input.settings.colour("colour"));
    return show(std::move(box), cell.corner);
  }
};

}  // namespace

const LayerKind& cell_layer_kind() {
  static const LayerKind kind{.name = "cell",
                              .title = "Cell",
                              .help = "The edges of the cell, if the frame has one.",
                              .parameters = layer_parameters({{.name = "colour",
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
                              .make = make_layer<CellLayer>,
                              .draws_cell = true};
  return kind;
}

}  // namespace corpuscle::pipeline
