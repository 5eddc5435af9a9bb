#include "pipeline/maps/map_display.hpp"

#include <algorithm>

#include "base/declare.hpp"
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
      declare::choice(
          "style", "isosurfaces", {"isosurfaces", "volume", "slice"},
          "How the map is drawn: as nested isosurfaces, a translucent volume, or a slice."),
      declare::number(
          "level", -2, {-1e30, 1e30}, {-15, 10},
          "The map value on the outermost isosurface. In the volume style, it is the value at "
          "which the map starts to be visible.",
          {.dimension = Dimension::energy, .only_when = {"style", "isosurfaces volume"}}),
      declare::number(
          "deep_level", -8, {-1e30, 1e30}, {-15, 10},
          "The map value on the innermost isosurface, and at the light end of the colour scale.",
          {.dimension = Dimension::energy}),
      declare::integer("surfaces", 3, {1, 12}, {1, 6},
                       "The number of isosurfaces, evenly spaced from level to deep_level. The "
                       "innermost is opaque.",
                       {.only_when = {"style", "isosurfaces"}}),
      declare::fraction("opacity", 0.3,
                        "The opacity of the outer isosurfaces or of the volume, from 0 (invisible) "
                        "to 1 (opaque).",
                        {.only_when = {"style", "isosurfaces volume"}}),
      declare::number("slice_level", 10, {-1e30, 1e30}, {-5, 40},
                      "The value at the dark end of a slice's colour scale.",
                      {.dimension = Dimension::energy, .only_when = {"style", "slice"}}),
      declare::choice("slice_axis", "z", {"x", "y", "z"},
                      "The axis of the map that is perpendicular to the slice.",
                      {.only_when = {"style", "slice"}}),
      declare::fraction("slice_position", 0.5,
                        "The position of the slice along slice_axis, from 0 at one face of the map "
                        "to 1 at the other.",
                        {.only_when = {"style", "slice"}}),
      declare::choice("unit", "kT", {"kT", "kcal/mol", "kJ/mol"},
                      "The energy unit of the legend, the panels and the tables. Map files, flags "
                      "and scene keys are always in kT."),
      declare::toggle("show_region", true, "Draw the outline of the mapped region.")};
}

Geometry MapDisplay::describe(MapReport& report, const Settings& settings,
                              const Array<float>& openness) {
  const Lattice& lattice = report.map.energies.lattice;
  const std::string& style = settings.word("style");
  shape_ = style == "volume" ? Shape::volume : style == "slice" ? Shape::slice : Shape::mesh;
  const bool is_density = report.unit.name.empty();
  const float outer = settings.as_float(shape_ == Shape::slice ? "slice_level" : "level");
  const float inner = is_density ? std::max(settings.as_float("deep_level"), outer)
                                 : std::min(settings.as_float("deep_level"), outer);
  // The darkest colours would be lost against the background, unless they fill a slice.
  const float start = shape_ == Shape::slice ? 0 : 0.3F;
  report.ramp = report.shows_errors ? surface::ColourRamp{1, 0, start}
                                    : surface::ColourRamp{outer, inner, start};
  const bool is_masked = !openness.empty() && shape_ != Shape::slice;
  const auto numbered = std::min<size_t>(report.sites.size(), settings.integer("numbered_sites"));
  for (size_t i = 0; i < numbered; ++i) {
    const MapSite& site = report.sites[i];
    if (!is_masked || site.is_buried.value_or(true))
      report.labels.push_back({site.position, std::to_string(i + 1)});
  }
  style_ = {.lattice = lattice,
            .values = report.map.energies.values.on(device_).data(),
            .tints = report.shows_errors ? report.map.errors.on(device_).data() : nullptr,
            .ramp = report.ramp,
            .outer = outer,
            .inner = inner,
            .inward = is_density ? 1.0F : -1.0F,
            .surfaces = inner == outer ? 1 : static_cast<int>(settings.integer("surfaces")),
            .openness = is_masked ? openness.on(device_).data() : nullptr};

  Geometry geometry{.shape = shape_,
                    .points = lattice.size(),
                    .origin = lattice.origin,
                    .opacity = settings.as_float("opacity"),
                    .lattice = lattice,
                    .slice_axis = settings.word("slice_axis")[0] - 'x',
                    .slice_position = settings.as_float("slice_position"),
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
