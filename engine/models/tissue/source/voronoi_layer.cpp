#include <algorithm>

#include "base/declare.hpp"
#include "pipeline/sources/matter.hpp"
#include "tissue/faults.hpp"
#include "tissue/polygon_mesher.hpp"
#include "tissue/source/parameters.hpp"

namespace corpuscle::tissue {
namespace {

class VoronoiLayer final : public pipeline::Layer {
 public:
  explicit VoronoiLayer(Backend& backend)
      : device_(backend.device()), mesher_(backend.make<PolygonMesher>()) {}

  FramePointer complete(const FramePointer& frame) override {
    if (frame->rings) return frame;
    const pipeline::FlatPoints points = pipeline::flat_points(*frame);
    auto completed = std::make_shared<Frame>(*frame);
    try {
      completed->rings = mesher_->tessellate(points.spots, points.box);
    } catch (const BadCells& cause) {
      fail("There are no Voronoi cells, since {}", cause.what());
    }
    completed->rings->corner = points.corner;
    for (auto& [name, column] : mesher_->describe(*completed->rings, frame->count())) {
      if (frame->column(name) == nullptr) completed->columns[name] = column;
    }
    return completed;
  }

  Geometry compute(const pipeline::LayerInput& input, Progress& /*progress*/) override {
    const Settings& settings = input.settings;
    const Rings& rings = *input.frame.rings;
    const double spacing =
        std::sqrt(rings.box.x * rings.box.y / static_cast<double>(rings.spots.size()));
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
  Device& device_;
  std::unique_ptr<PolygonMesher> mesher_;
};

Parameters voronoi_parameters() {
  Parameters all = pipeline::particle_layer_parameters(
      {declare::number(
           "edge_width", 0.06, {0, 1}, {0, 0.25},
           "The width of the lines between cells, as a share of the root of their mean area."),
       declare::colour("edge_colour", "#15191f", "The colour of those lines."),
       declare::choice("arrows", "none",
                       {"none", "velo", "polarity", "forces", "pin_force", "displacement"},
                       "A column of vectors to draw on the cells."),
       declare::number("arrow_length", 0.7, {0, 1e6}, {0.2, 3},
                       "The length, in cells, of the arrow of a root-mean-square vector. None is "
                       "over three times as long.",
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
  static const pipeline::LayerKind kind{"voronoi", "Voronoi cells",
                                        "The polygon around each particle of a flat frame.",
                                        voronoi_parameters(), pipeline::make_layer<VoronoiLayer>};
  return kind;
}

}  // namespace corpuscle::tissue
