// Each member has an array of its own, so that no layout in memory is a file format.
#include <algorithm>
#include <cmath>

#include "tissue/source/parameters.hpp"
#include "tissue/source/state.hpp"

namespace corpuscle::tissue {
namespace {

template <class Visit>
void for_each_member(Visit visit) {
  visit("ids", &CellState::id);
  visit("travels", &CellState::travel);
  visit("spots", &CellState::spot);
  visit("velocities", &CellState::velocity);
  visit("headings", &CellState::heading);
  visit("area0", &CellState::area0);
  visit("perimeter0", &CellState::perimeter0);
  visit("v0", &CellState::v0);
  visit("types", &CellState::type);
  visit("pinned", &CellState::is_pinned);
}

template <class T>
using Stored = std::conditional_t<std::is_same_v<T, bool>, uint8_t, T>;

}  // namespace

io::Checkpoint tissue_checkpoint(const TissueState& state) {
  io::Checkpoint saved;
  for_each_member([&]<class T>(const char* name, T CellState::* member) {
    std::vector<Stored<T>> values(state.cells.size());
    std::ranges::transform(state.cells, values.begin(), member);
    saved.put(name, values);
  });
  const TissueHistory& history = state.history;
  const TissueClock& clock = history.clock;
  saved.put("spacing", std::vector{state.spacing});
  saved.put("box", std::vector{state.box, state.corner});
  saved.put("counts",
            std::vector{clock.step, clock.next_id, clock.gained_neighbours, clock.limited_moves,
                        clock.fire.downhill, history.times.known_step});
  saved.put("clock", std::vector{history.times.known_time, history.times.dt, history.measured_since,
                                 clock.fire.stride, clock.fire.mixing});
  saved.put("measured_laws", state.measured_params);
  return saved;
}

TissueState resumed_tissue(const io::Checkpoint& saved, const Settings& settings) {
  const std::vector box = saved.get<dvec2>("box", 2);
  const std::vector counts = saved.get<int64_t>("counts", 6);
  const std::vector clock = saved.get<double>("clock", 5);
  TissueState state{std::vector<CellState>(saved.get<int64_t>("ids").size()),
                    box[0],
                    box[1],
                    saved.get<double>("spacing", 1)[0],
                    static_cast<size_t>(settings.integer("types")),
                    {{counts[0], counts[1], counts[2], counts[3], {clock[3], clock[4], counts[4]}},
                     {counts[5], clock[0], clock[1]},
                     clock[2]},
                    saved.get<double>("measured_laws")};
  for_each_member([&]<class T>(const char* name, T CellState::* member) {
    const std::vector values = saved.get<Stored<T>>(name, state.cells.size());
    for (size_t i = 0; i < values.size(); ++i) state.cells[i].*member = static_cast<T>(values[i]);
  });
  state.length = tissue_length(state.spacing * state.spacing);
  const size_t needed = std::ranges::max(state.cells, {}, &CellState::type).type + 1;
  if (state.types == 0) state.types = needed;
  if (state.types < needed || needed > most_cell_types)
    fail("{}: it has cells of {} types, and types is {}.", saved.path, needed, state.types);
  return state;
}

}  // namespace corpuscle::tissue
