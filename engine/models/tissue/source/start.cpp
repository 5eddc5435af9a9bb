#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/strings.hpp"
#include "compute/random.hpp"
#include "io/tissue/cell_files.hpp"
#include "tissue/faults.hpp"
#include "tissue/models.hpp"
#include "tissue/source/parameters.hpp"
#include "tissue/source/state.hpp"

namespace corpuscle::tissue {
namespace {

dvec2 given_box(const Settings& settings) {
  return {settings.number("width"), settings.number("height")};
}

Monolayer model_monolayer(const Settings& settings, size_t types, const Device& device,
                          const Warn& warn) {
  using enum MonolayerPlan::Points;
  using enum MonolayerPlan::Types;
  const std::string& model = settings.word("model");
  const size_t cells = settings.integer("cells") > 0 ? settings.integer("cells")
                       : device.is_host()            ? 1024
                                                     : 4096;
  constexpr size_t bytes_a_cell = 500;
  device.expect_room(bytes_a_cell * cells, counted(cells, "cell"));
  Monolayer monolayer = make_monolayer({model == "hexagonal" ? hexagonal
                                        : model == "square"  ? square
                                                             : MonolayerPlan::Points::random,
                                        model == "bands"  ? bands
                                        : model == "disc" ? disc
                                                          : mixed,
                                        cells, given_box(settings), types, settings.number("share"),
                                        static_cast<uint64_t>(settings.integer("seed"))});
  if (settings.integer("cells") > 0 && monolayer.positions.size() != cells)
    warn(text("The lattice has {} cells, to fill its rows.",
              with_commas(monolayer.positions.size())));
  return monolayer;
}

/// Where a file has no box, it is as much wider than the points as they lie apart.
void complete_box(Monolayer& monolayer, dvec2 given, const std::string& path, const Warn& warn) {
  dvec2 low(HUGE_VAL);
  dvec2 high(-HUGE_VAL);
  for (const dvec2 position : monolayer.positions) {
    low = glm::min(low, position);
    high = glm::max(high, position);
  }
  const dvec2 span = high - low;
  const double others = std::max(static_cast<double>(monolayer.positions.size()) - 1, 1.0);
  const double sides = span.x + span.y;
  const double spacing =
      (sides + std::sqrt(sides * sides + 4 * others * span.x * span.y)) / (2 * others);
  bool is_guessed = false;
  for (int axis = 0; axis < 2; ++axis) {
    const char* name = axis == 0 ? "width" : "height";
    if (monolayer.box[axis] > 0) {
      if (given[axis] > 0 && given[axis] != monolayer.box[axis])
        fail("{}: its box has a {} of {}, and {} is set to {}.", path, name, monolayer.box[axis],
             name, given[axis]);
      continue;
    }
    is_guessed = is_guessed || given[axis] == 0;
    monolayer.box[axis] = given[axis] > 0 ? given[axis] : span[axis] + spacing;
    if (span[axis] > monolayer.box[axis]) {
      warn(text("{}: its cells spread over more than the {} of {}, and are wrapped into it.", path,
                name, given[axis]));
    } else if (given[axis] == 0 || low[axis] < 0 || high[axis] > given[axis]) {
      monolayer.corner[axis] = (low[axis] + high[axis] - monolayer.box[axis]) / 2;
    }
  }
  if (is_guessed)
    warn(
        text("{}: it has no box, so one of {:.6g} by {:.6g} is put around its cells. Set width and "
             "height for another.",
             path, monolayer.box.x, monolayer.box.y));
}

std::vector<CellState> cells_of(const Monolayer& monolayer, double length, uint64_t seed) {
  std::vector<CellState> cells(monolayer.positions.size());
  for (size_t i = 0; i < cells.size(); ++i) {
    const auto value = [&](std::string_view name, double otherwise) {
      const auto* column = find_in(monolayer.columns, name);
      return static_cast<float>(column == nullptr ? otherwise : (*column)[i]);
    };
    const int64_t id = monolayer.ids.empty() ? static_cast<int64_t>(i) : monolayer.ids[i];
    const float area0 = value("area0", usual_area0 * length * length);
    cells[i] = {.id = id,
                .spot = to_spot(monolayer.positions[i] - monolayer.corner, monolayer.box),
                .heading = value("heading", Random(seed, UINT64_MAX - 2, id).angle()),
                .area0 = area0,
                .perimeter0 = value("perimeter0", usual_p0 * std::sqrt(area0)),
                .v0 = value("v0", usual_v0 * length),
                .type = static_cast<uint16_t>(value("type", 0)),
                .is_pinned = value("pinned", 0) != 0};
  }
  return cells;
}

/// The mean of the target areas that the settings or the monolayer state, if they state any.
std::optional<double> stated_target(const Monolayer& monolayer, const Settings& settings) {
  const auto* column = find_in(monolayer.columns, "area0");
  const auto mean = [](const auto& values) {
    return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
  };
  if (!settings.numbers("area0").empty()) return mean(settings.numbers("area0"));
  return column == nullptr ? std::nullopt : std::optional(mean(*column));
}

}  // namespace

double tissue_length(double area) {
  return area >= 0.5 && area <= 2 ? 1 : std::sqrt(area);
}

TissueState starting_tissue(const Settings& settings, const Device& device, const Warn& warn,
                            const Progress& progress) {
  size_t types = settings.integer("types");
  Monolayer monolayer;
  if (settings.words("input").empty()) {
    const size_t needed = is_one_of(settings.word("model"), "bands disc") ? 2 : 1;
    if (types == 0) types = std::clamp(settings.matrix("tension").size(), needed, most_cell_types);
    monolayer = model_monolayer(settings, types, device, warn);
  } else {
    const std::string& path = settings.words("input")[0];
    monolayer = io::read_cells(path, settings.word("input_format"), warn, progress);
    complete_box(monolayer, given_box(settings), path, warn);
    const auto highest = static_cast<size_t>(
        monolayer.columns.contains("type") ? std::ranges::max(monolayer.columns["type"]) : 0);
    const size_t most = types > 0 ? types : most_cell_types;
    if (highest >= most)
      fail("{}: a cell is of type {}, and types may count from 0 to {}.", path, highest, most - 1);
    if (types == 0) types = highest + 1;
  }
  check_box(monolayer.box, monolayer.positions.size());

  const double area =
      monolayer.box.x * monolayer.box.y / static_cast<double>(monolayer.positions.size());
  const std::optional<double> target = stated_target(monolayer, settings);
  if (target && (*target <= area / 2 || *target >= 2 * area)) {
    warn(
        text("The cells' mean area is {:.4g}, and their mean target is {:.4g}. Change area0 if "
             "that is not meant.",
             area, *target));
  }
  const double length = target && tissue_length(*target) == 1 ? 1 : tissue_length(area);
  TissueState state{cells_of(monolayer, length, settings.integer("seed")), monolayer.box,
                    monolayer.corner, std::sqrt(area), types};
  state.length = length;
  state.history.times.known_time = state.history.measured_since = monolayer.time;
  state.history.clock.next_id = std::ranges::max(state.cells, {}, &CellState::id).id + 1;
  for (const auto& [name, column, value] :
       {std::tuple("p0", "perimeter0", usual_p0),
        std::tuple("area0", "area0", usual_area0 * length * length),
        std::tuple("v0", "v0", usual_v0 * length)}) {
    if (!monolayer.columns.contains(column)) state.usual.push_back({name, std::vector{value}});
  }

  if (types == 1 && settings.word("tension") != "0")
    warn("All cells are of one type, so there is no tension between them.");
  return state;
}

}  // namespace corpuscle::tissue
