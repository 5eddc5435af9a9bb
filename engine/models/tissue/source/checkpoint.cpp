// Each member of a cell has an array of its own, so that its layout in memory is no file format.
#include <algorithm>
#include <cmath>

#include "tissue/source/parameters.hpp"
#include "tissue/source/state.hpp"
#include "tissue/vertex/voronoi_mesh.hpp"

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

/// These are saved only if they are not 0 in every cell.
template <class Visit>
void for_each_rare_member(Visit visit) {
  visit("spots_z", &CellState::spot_z);
  visit("travels_z", &CellState::travel_z);
  visit("velocities_z", &CellState::velocity_z);
  visit("rises", &CellState::rise);
  visit("origins", &CellState::origin);
  visit("dying", &CellState::is_dying);
}

template <class Visit>
void for_each_mesh_array(Visit visit) {
  visit("vertex_spots", &VertexMesh::spots, 2);
  visit("vertex_velocities", &VertexMesh::velocities, 2);
  visit("twins", &VertexMesh::twins, 6);
  visit("owners", &VertexMesh::owners, 6);
  visit("first_edges", &VertexMesh::first_edges, 1);
}

template <class T>
using Stored = std::conditional_t<std::is_same_v<T, bool>, uint8_t, T>;

/// Reads the arrays that old checkpoints lack. Those are of a flat, confluent tissue without shear.
void take_space_and_records(const io::Checkpoint& saved, TissueState& state) {
  const std::vector depth = saved.get<double>("depth", 2);
  const std::vector shear = saved.get<double>("shear", 6);
  const std::vector edges = saved.get<double>("edges", 2);
  TissueHistory& history = state.history;
  state.tissue.box = {{dvec2(state.tissue.box.sides), depth[0]}, shear[0], shear[1]};
  state.corner.z = depth[1];
  history.clock.flow = shear[2];
  history.clock.cycles = shear[3];
  history.stress_samples = {shear[4], shear[5]};
  state.has_free_edges = edges[0] != 0;
  state.cell_radius = edges[1];
  history.relaxation = {saved.get<RelaxationRecord::Plan>("relaxation_plan", 1)[0],
                        saved.get<int64_t>("relaxation_origin", 1)[0]};
  if (saved.arrays.contains("relaxation"))
    history.relaxation.lags = saved.get<RelaxationRecord::Lag>("relaxation");
  if (saved.arrays.contains("exchanges")) state.exchanges = saved.get<Exchange>("exchanges");
}

}  // namespace

io::Checkpoint tissue_checkpoint(const TissueState& state) {
  io::Checkpoint saved;
  const TissueBox& box = state.tissue.box;
  for_each_member([&]<class T>(const char* name, T CellState::* member) {
    std::vector<Stored<T>> values(state.tissue.cells.size());
    std::ranges::transform(state.tissue.cells, values.begin(), member);
    saved.put(name, values);
  });
  for_each_rare_member([&]<class T>(const char* name, T CellState::* member) {
    const std::vector values = mapped(state.tissue.cells, member);
    if (std::ranges::any_of(values, [](T each) { return each != T(0); })) saved.put(name, values);
  });
  if (!state.tissue.mesh.spots.empty())
    for_each_mesh_array(
        [&](const char* name, auto member, size_t) { saved.put(name, state.tissue.mesh.*member); });
  const TissueHistory& history = state.history;
  const TissueClock& clock = history.clock;
  saved.put("spacing", std::vector{state.spacing});
  saved.put("box", std::vector<dvec2>{box.sides, state.corner});
  saved.put("counts",
            std::vector{clock.step, clock.next_id, clock.gained_neighbours, clock.limited_moves,
                        clock.fire.downhill, history.times.known_step});
  saved.put("clock", std::vector{history.times.known_time, history.times.dt, history.measured_since,
                                 clock.fire.stride, clock.fire.mixing});
  saved.put("measured_laws", state.measured_params);
  saved.put("depth", std::vector{box.sides.z, state.corner.z});
  saved.put("shear", std::vector{box.shift, box.strain, clock.flow, clock.cycles,
                                 history.stress_samples.x, history.stress_samples.y});
  saved.put("edges", std::vector{state.has_free_edges ? 1.0 : 0.0, state.cell_radius});
  saved.put("relaxation_plan", std::vector{history.relaxation.plan});
  saved.put("relaxation_origin", std::vector{history.relaxation.origin});
  if (!history.relaxation.lags.empty()) saved.put("relaxation", history.relaxation.lags);
  if (!state.exchanges.empty()) saved.put("exchanges", state.exchanges);
  return saved;
}

TissueState resumed_tissue(const io::Checkpoint& saved, const Settings& settings) {
  const std::vector box = saved.get<dvec2>("box", 2);
  const std::vector counts = saved.get<int64_t>("counts", 6);
  const std::vector clock = saved.get<double>("clock", 5);
  TissueState state{{std::vector<CellState>(saved.get<int64_t>("ids").size()), {dvec3(box[0], 0)}},
                    dvec3(box[1], 0),
                    saved.get<double>("spacing", 1)[0],
                    static_cast<size_t>(settings.integer("types")),
                    {{counts[0], counts[1], counts[2], counts[3], {clock[3], clock[4], counts[4]}},
                     {counts[5], clock[0], clock[1]},
                     clock[2]},
                    saved.get<double>("measured_laws")};
  std::vector<CellState>& cells = state.tissue.cells;
  const auto take = [&]<class T>(const char* name, T CellState::* member) {
    const std::vector values = saved.get<Stored<T>>(name, cells.size());
    for (size_t i = 0; i < values.size(); ++i) cells[i].*member = static_cast<T>(values[i]);
  };
  for_each_member(take);
  for_each_rare_member([&](const char* name, auto member) {
    if (saved.arrays.contains(name)) take(name, member);
  });
  state.cell_radius = usual_cell_radius * state.spacing;
  if (saved.arrays.contains("shear")) take_space_and_records(saved, state);
  if (is_vertex_model(settings)) {
    for_each_mesh_array(
        [&]<class T>(const char* name, std::vector<T> VertexMesh::* member, size_t each) {
          state.tissue.mesh.*member = saved.get<T>(name, each * cells.size());
        });
    if (!is_sound(state.tissue.mesh, cells.size()))
      fail("{}: its mesh of vertices is broken, so the checkpoint is damaged.", saved.path);
  }
  const TissueBox& whole = state.tissue.box;
  state.length = tissue_length(std::pow(state.spacing, whole.dimensions()), whole.is_flat());
  const size_t needed = std::ranges::max(cells, {}, &CellState::type).type + 1;
  if (state.types == 0) state.types = needed;
  if (state.types < needed || needed > most_cell_types)
    fail("{}: it has cells of {} types, and types is {}.", saved.path, needed, state.types);
  return state;
}

}  // namespace corpuscle::tissue
