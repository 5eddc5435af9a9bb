#include "tissue/source/input_box.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "data/bounds.hpp"
#include "tissue/source/parameters.hpp"

namespace corpuscle::tissue {
namespace {

Bounds extent_of(const CellCentres& centres) {
  Bounds bounds{centres.positions[0], centres.positions[0]};
  for (const dvec3 position : centres.positions)
    bounds = {glm::min(bounds.low, position), glm::max(bounds.high, position)};
  return bounds;
}

/// The spacing of a square or cubic lattice of `count` points that covers `span`.
double lattice_spacing(dvec3 span, size_t count) {
  dvec2 bracket(0, glm::length(span));
  for (int round = 0; round < 200; ++round) {
    const double middle = (bracket.x + bracket.y) / 2;
    const dvec3 rows = span / middle + 1.0;
    (rows.x * rows.y * rows.z > static_cast<double>(count) ? bracket.x : bracket.y) = middle;
  }
  return bracket.y;
}

void settle_dimensions(CellCentres& centres, const Settings& settings) {
  const std::string& path = settings.words("input")[0];
  const std::string choice = is_vertex_model(settings) ? "2" : settings.word("dimensions");
  const auto off_plane = std::ranges::find_if(centres.positions, [&](dvec3 each) {
    return std::abs(each.z - centres.positions[0].z) > 1e-6;
  });
  if (off_plane != centres.positions.end()) {
    if (choice == "3" || (choice == "auto" && centres.is_periodic.z)) return;
    fail("{}: this tissue must be flat, but cells 0 and {} differ in z.{}", path,
         off_plane - centres.positions.begin(),
         choice == "auto" ? " For a tissue in three dimensions, set dimensions to 3." : "");
  }
  if (choice == "3")
    fail("{}: its cells lie in one plane, and dimensions is 3. Set dimensions to 2 or auto.", path);
  for (dvec3& each : centres.positions) each.z = 0;
  centres.box.z = centres.corner.z = 0;
}

}  // namespace

dvec3 given_box(const Settings& settings) {
  return {settings.number("width"), settings.number("height"),
          settings.has("depth") ? settings.number("depth") : 0};
}

std::optional<double> settle_box(CellCentres& centres, const Settings& settings, const Warn& warn) {
  const std::string& path = settings.words("input")[0];
  settle_dimensions(centres, settings);
  const auto [low, high] = extent_of(centres);
  const dvec3 span = high - low;
  const dvec3 given = given_box(settings);
  const int axes = span.z > 0 ? 3 : 2;
  const auto is_open = [&](int axis) { return !centres.is_periodic[axis] && given[axis] == 0; };
  const std::vector<double>* radii = find_in(centres.columns, "cell_radius");
  const std::string edges =
      is_vertex_model(settings) || axes == 3 ? "confluent" : settings.word("edges");
  const bool is_free =
      edges == "auto" ? is_open(0) || is_open(1) || radii != nullptr : edges == "free";

  const double spacing = lattice_spacing(span, centres.positions.size());
  bool is_guessed = false;
  bool is_closed = false;
  for (int axis = 0; axis < axes; ++axis) {
    const char* name = std::array{"width", "height", "depth"}[axis];
    const bool has_room = is_free && is_open(axis);
    if (centres.box[axis] > 0 && !has_room) {
      if (given[axis] > 0 && given[axis] != centres.box[axis])
        fail(
            "{}: its box has a {} of {}, and {} is set to {}. Leave that parameter at 0 to use the "
            "file's box.",
            path, name, centres.box[axis], name, given[axis]);
      is_closed = is_closed || is_open(axis);
      continue;
    }
    is_guessed = is_guessed || (given[axis] == 0 && !has_room);
    // A colony gets room to grow and to wander.
    const double margin = has_room ? 2 * std::max(span.x, span.y) + 20 * spacing : spacing;
    centres.box[axis] = given[axis] > 0 ? given[axis] : span[axis] + margin;
    if (span[axis] > centres.box[axis]) {
      warn(text("{}: its cells spread over more than the {} of {}, and are wrapped into it.", path,
                name, given[axis]));
    } else if (given[axis] == 0 || low[axis] < 0 || high[axis] > given[axis]) {
      centres.corner[axis] = (low[axis] + high[axis] - centres.box[axis]) / 2;
    }
  }
  if (is_closed)
    warn(text("{}: its box is taken as periodic, though its pbc says otherwise.", path));
  if (is_guessed) {
    warn(
        text("{}: it has no box, so one of {:.6g} by {:.6g}{} is put around its cells. Set {} to "
             "choose another box.",
             path, centres.box.x, centres.box.y, axes == 3 ? text(" by {:.6g}", centres.box.z) : "",
             axes == 3 ? "width, height and depth" : "width and height"));
  }
  if (!is_free) return std::nullopt;
  if (radii != nullptr && std::ranges::min(*radii) != std::ranges::max(*radii))
    fail(
        "{}: its cells differ in cell_radius, but all cells of a tissue must have the same radius.",
        path);
  return radii != nullptr ? radii->front() : 0;
}

double inner_area(const CellCentres& centres, Backend& backend) {
  const auto [low, high] = extent_of(centres);
  double area = std::pow(lattice_spacing(high - low, centres.positions.size()), 2);
  Tissue tissue{std::vector<CellState>(centres.positions.size()), {centres.box, centres.shift}};
  for (size_t i = 0; i < tissue.cells.size(); ++i)
    tissue.cells[i].place_at(tissue.box.site_of(centres.positions[i] - centres.corner));
  // The first guess is too large where colonies lie apart. The median is not misled by the cells
  // between them.
  for (const bool is_first : {true, false}) {
    const auto system = backend.make<VoronoiSystem>();
    system->set_params({.radius = 1.2 * std::sqrt(area)});
    system->load(tissue);
    std::vector<double> areas;
    for (const CellReport& each : system->reports()) {
      if (each.load.free_length == 0) areas.push_back(each.shape.outline.area);
    }
    if (areas.empty()) break;
    std::ranges::sort(areas);
    area = is_first ? areas[areas.size() / 2]
                    : std::accumulate(areas.begin(), areas.end(), 0.0) /
                          static_cast<double>(areas.size());
  }
  return area;
}

}  // namespace corpuscle::tissue
