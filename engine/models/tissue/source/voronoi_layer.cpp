#include <algorithm>

#include "base/declare.hpp"
#include "base/strings.hpp"
#include "pipeline/sources/matter.hpp"
#include "tissue/faults.hpp"
#include "tissue/polygon_mesher.hpp"
#include "tissue/source/parameters.hpp"

namespace corpuscle::tissue {
namespace {

class VoronoiLayer final : public pipeline::Layer {
 public:
  explicit VoronoiLayer(Backend& backend)
      : backend_(backend), device_(backend.device()), mesher_(backend.make<PolygonMesher>()) {}

  FramePointer complete(const FramePointer& frame) override {
    if (frame->rings) return frame;
    auto completed = std::make_shared<Frame>(*frame);
    try {
      const Frame cells = tessellate(*frame);
      completed->rings = cells.rings;
      for (const auto& [name, column] : cells.columns) {
        if (frame->column(name) == nullptr) completed->columns[name] = column;
      }
    } catch (const BadCells& cause) {
      fail("There are no Voronoi cells, since {}", cause.what());
    }
    return completed;
  }

  Geometry compute(const pipeline::LayerInput& input, Progress& /*progress*/) override {
    const Settings& settings = input.settings;
    const Rings& rings = *input.frame.rings;
    const double spacing = rings.spacing;
    PolygonStyle style{.arrow_scale =
                           static_cast<float>(spacing * settings.number("arrow_length"))};
    if (const NumberColumn* pinned = input.frame.column("pinned");
        pinned != nullptr && pinned->width == 1) {
      style.pinned = pinned->values.on(device_).data();
    }
    if (const std::string& name = settings.word("arrows"); name != "none") {
      const NumberColumn* vectors = input.frame.column(name);
      if (vectors == nullptr || vectors->width < 2)
        fail("This frame has no vectors {} to draw as arrows.", name);
      style.arrows = vectors->values.on(device_).data();
      style.arrow_width = vectors->width;
    }
    const PolygonMesher::Counts counts =
        mesher_->plan(rings, input.particles.view(input.frame, device_), style);
    return {.shape = Shape::polygons,
            .points = counts.vertices,
            .links = counts.triangles,
            .origin = rings.corner,
            .polygon_size = static_cast<float>(spacing),
            .edge_width = static_cast<float>(spacing * settings.number("edge_width")),
            .edge_colour = settings.colour("edge_colour")};
  }

  void write(GeometryMemory memory) override {
    mesher_->write(static_cast<PolygonVertex*>(memory.points),
                   static_cast<Triangle*>(memory.links));
  }

 private:
  /// Tessellates a sheared box, or cells with free edges. The result has the cells' rings and shape
  /// columns.
  Frame cut_cells(const Frame& frame, const Cell& cell, double radius) {
    Tissue tissue{std::vector<CellState>(frame.count()),
                  {{cell.edges[0].x, cell.edges[1].y, 0}, cell.edges[1].x}};
    for (size_t i = 0; i < frame.count(); ++i)
      tissue.cells[i].place_at(
          tissue.box.site_of(frame.origin - cell.corner + dvec3(frame.positions.host()[i])));
    const auto system = backend_.make<VoronoiSystem>();
    system->set_params({.radius = radius});
    system->load(tissue);
    Frame cut = system->frame();
    cut.rings.value().corner =
        dvec3(dvec2(cell.corner), frame.origin.z + frame.positions.host()[0].z);
    std::erase_if(cut.columns, [](const auto& column) {
      return !is_one_of(column.first, "area perimeter shape_index neighbours psi6");
    });
    return cut;
  }

  Frame tessellate(const Frame& frame) {
    const NumberColumn* radii = frame.column("cell_radius");
    if (const std::optional<Cell>& cell = frame.cell; cell && pipeline::is_monolayer(frame) &&
                                                      cell->edges[0].y == 0 &&
                                                      (cell->edges[1].x != 0 || radii != nullptr))
      return cut_cells(frame, *cell, radii == nullptr ? 0 : radii->values.host()[0]);
    const pipeline::FlatPoints points = pipeline::flat_points(frame);
    Rings rings = mesher_->tessellate(points.spots, points.box);
    rings.corner = points.corner;
    return {.columns = mesher_->describe(rings, frame.count()), .rings = rings};
  }

  Backend& backend_;
  Device& device_;
  std::unique_ptr<PolygonMesher> mesher_;
};

Parameters voronoi_parameters() {
  Parameters all = pipeline::particle_layer_parameters(
      {declare::number("edge_width", 0.06, {0, 1}, {0, 0.25},
                       "The width of the lines between cells, as a fraction of the square root of "
                       "the mean cell area."),
       declare::colour("edge_colour", "#15191f", "The colour of the lines between cells."),
       declare::choice("arrows", "none",
                       {"none", "velo", "polarity", "forces", "pin_force", "displacement"},
                       "The column of vectors to draw as arrows on the cells."),
       declare::number("arrow_length", 0.7, {0, 1e6}, {0.2, 3},
                       "The length, in cell widths, of the arrow for a vector of root-mean-square "
                       "size. No arrow is drawn more than three times as long.",
                       {.only_when = {"arrows", "velo polarity forces pin_force displacement"}})});
  Parameter& colour_by = *std::ranges::find(all, "colour_by", &Parameter::name);
  colour_by.initial = "type";
  colour_by.choices = {"type", "single"};
  colour_by.help =
      "What gives cells their colours: type, a single colour, or any column. The layer adds area, "
      "perimeter, shape_index, neighbours and psi6, and a tissue has pressure and speed.";
  return all;
}

}  // namespace

const pipeline::LayerKind& voronoi_layer_kind() {
  static const pipeline::LayerKind kind{
      "voronoi", "Voronoi cells",
      "The Voronoi polygon around each particle of a two-dimensional frame.", voronoi_parameters(),
      pipeline::make_layer<VoronoiLayer>};
  return kind;
}

}  // namespace corpuscle::tissue
