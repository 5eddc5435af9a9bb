#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/strings.hpp"
#include "compute/random.hpp"
#include "io/tissue/cell_files.hpp"
#include "tissue/faults.hpp"
#include "tissue/models.hpp"
#include "tissue/source/input_box.hpp"
#include "tissue/source/parameters.hpp"
#include "tissue/vertex/voronoi_mesh.hpp"

namespace corpuscle::tissue {
namespace {

/// The names of the columns and parameters for a cell's targets, in two or three dimensions.
struct TargetNames {
  const char* size;
  const char* size0;
  const char* outline0;
  const char* index0;
  double usual_index;
};
constexpr TargetNames flat_targets{"area", "area0", "perimeter0", "p0", usual_p0};
constexpr TargetNames solid_targets{"volume", "volume0", "surface0", "s0", usual_s0};

CellCentres model_centres(const Settings& settings, size_t types, const Device& device,
                          const Warn& warn) {
  using enum TissuePlan::Points;
  using enum TissuePlan::Types;
  const std::string& model = settings.word("model");
  const size_t cells = settings.integer("cells") > 0 ? settings.integer("cells")
                       : device.is_host()            ? 1024
                                                     : 4096;
  constexpr size_t bytes_a_cell = 600;
  device.expect_room(bytes_a_cell * cells, counted(cells, "cell"));
  CellCentres centres =
      make_cell_centres({model == "hexagonal" ? hexagonal
                         : model == "square"  ? square
                                              : TissuePlan::Points::random,
                         model == "bands"     ? bands
                         : model == "disc"    ? disc
                         : model == "cluster" ? cluster
                                              : mixed,
                         cells, given_box(settings), types, settings.number("share"),
                         static_cast<uint64_t>(settings.integer("seed")),
                         is_vertex_model(settings) || settings.word("dimensions") != "3"});
  if (settings.integer("cells") > 0 && centres.positions.size() != cells)
    warn(
        text("The lattice has {} cells, to fill its rows.", with_commas(centres.positions.size())));
  return centres;
}

size_t types_in(const CellCentres& centres, const Settings& settings) {
  const std::vector<double>* column = find_in(centres.columns, "type");
  const auto highest = static_cast<size_t>(column != nullptr ? std::ranges::max(*column) : 0);
  const size_t given = settings.integer("types");
  const size_t most = given > 0 ? given : most_cell_types;
  if (highest >= most)
    fail("{}: a cell is of type {}, but the types must be numbered from 0 to {}.",
         settings.words("input")[0], highest, most - 1);
  return given > 0 ? given : highest + 1;
}

std::vector<CellState> cells_of(const CellCentres& centres, const TissueBox& box, double usual_size,
                                double length, uint64_t seed) {
  const TargetNames& names = box.is_flat() ? flat_targets : solid_targets;
  std::vector<CellState> cells(centres.positions.size());
  for (size_t i = 0; i < cells.size(); ++i) {
    const auto value = [&](std::string_view name, double otherwise) {
      const auto* column = find_in(centres.columns, name);
      return static_cast<float>(column == nullptr ? otherwise : (*column)[i]);
    };
    const int64_t id = centres.ids.empty() ? static_cast<int64_t>(i) : centres.ids[i];
    const float area0 = value(names.size0, usual_size);
    Random random(seed, UINT64_MAX - 2, id);
    cells[i] = {
        .id = id,
        .heading = value("heading", random.angle()),
        .area0 = area0,
        .perimeter0 =
            value(names.outline0, names.usual_index * perimeter_scale(area0, box.is_flat())),
        .v0 = value("v0", usual_v0 * length),
        .type = static_cast<uint16_t>(value("type", 0)),
        .is_pinned = value("pinned", 0) != 0,
        .rise =
            box.is_flat() ? 0 : std::sin(value("elevation", std::asin(2 * random.uniform() - 1)))};
    cells[i].place_at(box.site_of(centres.positions[i] - centres.corner));
  }
  return cells;
}

/// The mean of the targets that the settings or the file state, if they state any.
std::optional<double> stated_target(const CellCentres& centres, const Settings& settings,
                                    const char* name) {
  const auto* column = find_in(centres.columns, name);
  const auto mean = [](const auto& values) {
    return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
  };
  if (!settings.numbers(name).empty()) return mean(settings.numbers(name));
  return column == nullptr ? std::nullopt : std::optional(mean(*column));
}

void warn_of_idle_columns(const CellCentres& centres, const Settings& settings, bool is_flat,
                          const Warn& warn) {
  for (const std::string& name :
       split(is_flat ? "volume0 surface0 elevation" : "area0 perimeter0 cell_radius", ' ')) {
    if (centres.columns.contains(name))
      warn(text("{}: the column {} is not used in {} dimensions.", settings.words("input")[0], name,
                is_flat ? "two" : "three"));
  }
}

}  // namespace

double tissue_length(double size, bool is_flat) {
  return size >= 0.5 && size <= 2 ? 1 : is_flat ? std::sqrt(size) : std::cbrt(size);
}

TissueState starting_tissue(const Settings& settings, Backend& backend, const Warn& warn,
                            const Progress& progress) {
  size_t types = settings.integer("types");
  CellCentres centres;
  std::optional<double> radius;
  if (settings.words("input").empty()) {
    const std::string& model = settings.word("model");
    const size_t needed = model == "cluster" ? 3 : is_one_of(model, "bands disc") ? 2 : 1;
    if (types == 0) types = std::clamp(settings.matrix("tension").size(), needed, most_cell_types);
    centres = model_centres(settings, types, backend.device(), warn);
  } else {
    centres =
        io::read_cells(settings.words("input")[0], settings.word("input_format"), warn, progress);
    radius = settle_box(centres, settings, warn);
    types = types_in(centres, settings);
  }
  const TissueBox box{centres.box, centres.shift};
  check_box(box, centres.positions.size());
  const bool is_flat = box.is_flat();
  warn_of_idle_columns(centres, settings, is_flat, warn);

  const TargetNames& names = is_flat ? flat_targets : solid_targets;
  const std::optional<double> target = stated_target(centres, settings, names.size0);
  // A colony that was saved keeps the scale of its first run.
  const bool is_saved_colony = radius.value_or(0) > 0 && target.value_or(0) > 0;
  const double size = is_saved_colony ? target.value_or(0)
                      : radius        ? inner_area(centres, backend)
                                      : box.size() / static_cast<double>(centres.positions.size());
  if (target && (*target <= size / 2 || *target >= 2 * size)) {
    warn(
        text("The cells' mean {} is {:.4g}, and their mean target is {:.4g}. Change {} if you did "
             "not intend this difference.",
             names.size, size, *target, names.size0));
  }
  const double length =
      target && tissue_length(*target, is_flat) == 1 ? 1 : tissue_length(size, is_flat);
  // Nothing holds a colony to its size but its targets.
  const double usual_size = radius ? size : usual_area0 * length * length * (is_flat ? 1 : length);
  TissueState state{{cells_of(centres, box, usual_size, length, settings.integer("seed")), box},
                    centres.corner,
                    is_flat ? std::sqrt(size) : std::cbrt(size),
                    types};
  state.length = length;
  state.has_free_edges =
      radius || (is_flat && settings.has("wound") && settings.words("input").empty() &&
                 settings.number("wound") > 0);
  state.cell_radius =
      radius.value_or(0) > 0 ? radius.value_or(0) : usual_cell_radius * state.spacing;
  state.history.times.known_time = state.history.measured_since = centres.time;
  state.history.clock.next_id = std::ranges::max(state.tissue.cells, {}, &CellState::id).id + 1;
  for (const auto& [name, column, value] :
       {std::tuple(names.index0, names.outline0, names.usual_index),
        std::tuple(names.size0, names.size0, usual_size),
        std::tuple("v0", "v0", usual_v0 * length)}) {
    if (!centres.columns.contains(column)) state.usual.push_back({name, std::vector{value}});
  }
  if (is_vertex_model(settings)) give_voronoi_mesh(state.tissue, *backend.make<PolygonMesher>());

  if (types == 1 && settings.word("tension") != "0")
    warn("All cells are of one type, so there is no tension between them.");
  return state;
}

}  // namespace corpuscle::tissue
