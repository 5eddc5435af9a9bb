#include "base/declare.hpp"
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
                input.settings.as_float("radius"), input.settings.colour("colour"));
    return show(std::move(box), cell.corner);
  }
};

}  // namespace

const LayerKind& cell_layer_kind() {
  static const Parameters own{
      declare::colour("colour", "#8c99a8", "The colour of the cell's edges."),
      declare::length("radius", 0.1, {0.02, 1},
                      "The radius of the lines that draw the cell's edges.")};
  static const LayerKind kind{
      .name = "cell",
      .title = "Cell",
      .help = "The edges of the simulation box or unit cell, if the frame has one.",
      .parameters = layer_parameters(own),
      .make = make_layer<CellLayer>,
      .draws_cell = true};
  return kind;
}

}  // namespace corpuscle::pipeline
