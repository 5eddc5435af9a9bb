#include "pipeline/maps/map_display.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/strings.hpp"

namespace corpuscle::pipeline {
namespace {

std::shared_ptr<const Marks> marks_of(const MapReport& report, const Settings& settings) {
  const Lattice& lattice = report.map.energies.lattice;
  const auto unit = static_cast<float>(settings.typical_spacing());
  auto marks = std::make_shared<Marks>();
  if (settings.toggle("show_region")) {
    marks->add_box([&](dvec3 corner) { return lattice.corner(corner) - lattice.origin; },
                   0.04F * unit, from_hex(0x66717f));
  }
  for (size_t i = 0; i < report.path.size(); ++i) {
    const auto ball = static_cast<uint32_t>(marks->balls.size());
    marks->balls.push_back(
        {report.path[i].smoothed - lattice.origin, 0.25F * unit, from_hex(0xff7a59), no_particle});
    if (i > 0) marks->sticks.push_back({ball - 1, ball});
  }
  return marks;
}

}  // namespace

Parameters map_display_parameters() {
  return {
      {.name = "style",
       .control = Control::choice,
       .initial = "isosurfaces",
       .help = "Nested surfaces, a translucent volume, or a slice.",
       .choices = {"isosurfaces", "volume", "slice"}},
      {.name = "level",
       .control = Control::number,
       .initial = -2.0,
       .help = "The value on the outermost surface, and where the volume starts.",
       .dimension = Dimension::energy,
       .allowed = {-1e30, 1e30},
       .usual = {-15, 10},
       .only_when = {"style", "isosurfaces volume"}},
      {.name = "deep_level",
       .control = Control::number,
       .initial = -8.0,
       .help = "The value on the innermost surface, and at the light end of the colour scale.",
       .dimension = Dimension::energy,
       .allowed = {-1e30, 1e30},
       .usual = {-15, 10}},
      {.name = "surfaces",
       .control = Control::integer,
       .initial = int64_t{3},
       .help = "How many surfaces are spread evenly over the two levels. The innermost is opaque.",
       .allowed = {1, 12},
       .usual = {1, 6},
       .only_when = {"style", "isosurfaces"}},
      {.name = "opacity",
       .control = Control::number,
       .initial = 0.3,
       .help = "How much the outer surfaces, or the volume, hide.",
       .allowed = {0, 1},
       .usual = {0, 1},
       .only_when = {"style", "isosurfaces volume"}},
      {.name = "slice_level",
       .control = Control::number,
       .initial = 10.0,
       .help = "The value at the dark end of a slice's colour scale.",
       .dimension = Dimension::energy,
       .allowed = {-1e30, 1e30},
       .usual = {-5, 40},
       .only_when = {"style", "slice"}},
      {.name = "slice_axis",
       .control = Control::choice,
       .initial = "z",
       .help = "The axis of the map that the slice cuts across.",
       .choices = {"x", "y", "z"},
       .only_when = {"style", "slice"}},
      {.name = "slice_position",
       .control = Control::number,
       .initial = 0.5,
       .help = "Where the slice lies along that axis, from 0 to 1.",
       .allowed = {0, 1},
       .usual = {0, 1},
       .only_when = {"style", "slice"}},
      {.name = "unit",
       .control = Control::choice,
       .initial = "kT",
       .help = "The unit of the legend, the panels and the tables. Map files, flags and scene "
               "keys are always in kT.",
       .choices = {"kT", "kcal/mol", "kJ/mol"}},
      {.name = "show_region",
       .control = Control::toggle,
       .initial = true,
       .help = "Draw the edges of the map."}};
}

Geometry MapDisplay::describe(MapReport& report, const Settings& settings) {
  const auto number = [&](std::string_view name) {
    return static_cast<float>(settings.number(name));
  };
  const Lattice& lattice = report.map.energies.lattice;
  const std::string& style = settings.word("style");
  shape_ = style == "volume" ? Shape::volume : style == "slice" ? Shape::slice : Shape::mesh;
  const bool is_density = report.unit.name.empty();
  const float outer = number(shape_ == Shape::slice ? "slice_level" : "level");
  const float inner =
      is_density ? std::max(number("deep_level"), outer) : std::min(number("deep_level"), outer);
  // The darkest colours would be lost against the background, unless they fill a slice.
  const float start = shape_ == Shape::slice ? 0 : 0.3F;
  report.ramp = report.shows_errors ? surface::ColourRamp{1, 0, start}
                                    : surface::ColourRamp{outer, inner, start};
  style_ = {.lattice = lattice,
            .values = report.map.energies.values.on(device_).data(),
            .tints = report.shows_errors ? report.map.errors.on(device_).data() : nullptr,
            .ramp = report.ramp,
            .outer = outer,
            .inner = inner,
            .inward = is_density ? 1.0F : -1.0F,
            .surfaces = inner == outer ? 1 : static_cast<int>(settings.integer("surfaces"))};

  Geometry geometry{.shape = shape_,
                    .points = lattice.size(),
                    .origin = lattice.origin,
                    .opacity = number("opacity"),
                    .lattice = lattice,
                    .slice_axis = settings.word("slice_axis")[0] - 'x',
                    .slice_position = number("slice_position"),
                    .marks = marks_of(report, settings)};
  if (shape_ != Shape::mesh) return geometry;
  const auto [whole, innermost] = mesher_->contour(style_);
  constexpr uint64_t most_triangles = 700'000'000;  // whose indices OpenGL can count
  if (whole.triangles > most_triangles) {
    fail("The surfaces have {} triangles, which are too many. Show fewer, or a volume.",
         with_commas(whole.triangles));
  }
  geometry.points = whole.vertices;
  geometry.links = whole.triangles;
  geometry.translucent_links = geometry.opacity < 1 ? whole.triangles - innermost : 0;
  if (whole.triangles == 0)
    report.warnings.emplace_back("No voxel reaches the level, so there is no surface.");
  return geometry;
}

void MapDisplay::write(GeometryMemory memory) {
  if (shape_ == Shape::mesh) {
    mesher_->write_mesh(static_cast<Vertex*>(memory.points), static_cast<Triangle*>(memory.links));
  } else {
    mesher_->write_texels(style_, static_cast<uint32_t*>(memory.points));
  }
}

}  // namespace corpuscle::pipeline
