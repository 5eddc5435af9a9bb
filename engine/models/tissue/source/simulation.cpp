#include "pipeline/simulation/simulation.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "io/export/frame_files.hpp"
#include "io/formats.hpp"
#include "io/tissue/cell_files.hpp"
#include "molecule/chemistry/atom_table.hpp"
#include "pipeline/sources/matter.hpp"
#include "tissue/faults.hpp"
#include "tissue/source/parameters.hpp"
#include "tissue/source/state.hpp"

namespace corpuscle::tissue {
namespace {

/// Cells divide and die, and a ramp moves on, at the multiples of these steps.
constexpr int64_t turnover_interval = 10;
constexpr int64_t ramp_interval = 100;

/// Those that change how a tissue moves.
std::vector<double> numbers_of(const Params& params) {
  std::vector<double> numbers{params.ka,       params.kp, static_cast<double>(params.dynamics),
                              params.mobility, params.dr, params.temperature};
  for (const std::vector<double>* each : {&params.tensions, &params.area0, &params.p0, &params.v0})
    numbers.insert(numbers.end(), each->begin(), each->end());
  return numbers;
}

/// In the order of their neighbours.
std::vector<dvec2> corners_of(const Rings& rings) {
  const RingView view = view_of(rings, *make_host_device());
  std::vector<dvec2> corners;
  for (uint32_t cell = 0; cell < rings.spots.size(); ++cell) {
    const dvec2 centre = dvec2(rings.corner) + from_spot(view.spots[cell], rings.box);
    view.for_each_corner(
        cell, [&](const Corner& corner) { corners.push_back(centre + dvec2(corner.point)); });
  }
  return corners;
}

class TissueSimulation final : public pipeline::Simulation {
 public:
  TissueSimulation(const Settings& settings, const io::Checkpoint* resumed, Backend& backend,
                   const Warn& warn, Progress& progress)
      : system_(backend.make<System>()), settings_(settings) {
    try {
      start_ = resumed != nullptr ? resumed_tissue(*resumed, settings)
                                  : starting_tissue(settings, backend.device(), warn, progress);
      choices_ = tissue_choices(settings, start_.length);
      take(settings);
      if (resumed == nullptr) start_.measured_params = numbers_of(params_);
      TissueSimulation::reset();
      if (resumed == nullptr && settings.words("input").empty())
        relax(settings.integer("relax"), progress);
    } catch (const BadCells& cause) {
      fail("{}: {}",
           resumed != nullptr                ? resumed->path
           : settings.words("input").empty() ? "The model"
                                             : settings.words("input")[0],
           cause.what());
    }
    units_ = pipeline::monolayer_units({.topology = topology(), .cell = cell()});
    units_.natural_length = start_.length;
    if (start_.length != 1)
      units_.summary =
          text("Lengths are the input's, and defaults are scaled to cells that are {:.4g} wide.",
               start_.length);
  }

  pipeline::Units units() const override { return units_; }
  std::vector<Assignment> choices() const override {
    std::vector<Assignment> chosen{{"types", static_cast<int64_t>(start_.types)}};
    for (const auto& [name, value] : start_.usual) chosen.push_back({name, settings_[name]});
    chosen.insert(chosen.end(), choices_.begin(), choices_.end());
    return chosen;
  }

  void set_parameters(const Settings& settings) override {
    take(settings);
    follow_params();
  }

  void reset() override {
    history_ = start_.history;
    measured_params_ = start_.measured_params;
    system_->set_params(params_at(step()));
    system_->load(start_.cells, start_.box);
    follow_params();
  }

  void advance(int64_t steps, Progress& progress) override {
    advance_observing(steps, 0, progress);
  }

  std::vector<pipeline::Observables> advance_observing(int64_t steps, int64_t interval,
                                                       Progress& progress) override {
    if (interval > 0 && params_.dynamics == Dynamics::fire)
      return Simulation::advance_observing(steps, interval, progress);
    const int64_t last = step() + steps;
    try {
      std::vector<pipeline::Observables> rows;
      as_a_whole([&] {
        while (step() < last) {
          advance_to_event(last, interval, rows, progress);
          if (interval > 0 && step() < last && step() % interval == 0) rows.push_back(observe());
        }
      });
      return rows;
    } catch (const StepTooLarge& sign) {
      throw pipeline::BlowUp(text(
          "The step is too large: {}. The run is kept as it was at step {}. Lower dt from {:g}.",
          sign.what(), step(), params_.dt));
    } catch (const BadCells& cause) {
      throw pipeline::BlowUp(text("The run cannot go on, since {} It is kept as it was at step {}.",
                                  cause.what(), step()));
    }
  }

  void use(const pipeline::Stroke& stroke) override {
    static const std::map<std::string, Brush::Tool> tools{
        {"paint", Brush::paint},   {"pin", Brush::pin},       {"free", Brush::free},
        {"divide", Brush::divide}, {"remove", Brush::remove}, {"drag", Brush::grab}};
    if (std::cmp_greater_equal(stroke.type, start_.types))
      fail("There is no type {}. Raise types, under Start.", stroke.type);
    Brush brush{tools.at(stroke.tool), dvec2(stroke.at) - start_.corner, stroke.radius,
                static_cast<uint16_t>(stroke.type)};
    if (brush.tool == Brush::grab && stroke.phase == pipeline::Stroke::Phase::move)
      brush = {Brush::drag, stroke.at};
    if (brush.tool == Brush::grab && stroke.phase == pipeline::Stroke::Phase::release)
      brush = {Brush::release};
    try {
      as_a_whole([&] { system_->apply(brush, history_.clock); });
    } catch (const BadCells& cause) {
      fail("After that stroke, {}", cause.what());
    }
  }

  int64_t step() const override { return history_.clock.step; }

  pipeline::Observables observe() override {
    return observables_of(system_->sums(), history_.clock);
  }

  pipeline::Observables audit() override {
    return {
        {"area_error", system_->sums().area / (start_.box.x * start_.box.y) - 1, "", "Area error"},
        {"unshared_corners", static_cast<double>(system_->unshared_corners())}};
  }

  Frame frame() override {
    Frame frame = system_->frame();
    frame.topology = topology();
    frame.step = step();
    frame.time = history_.time();
    frame.cell = cell();
    frame.origin = frame.rings->corner = frame.cell->corner;
    return frame;
  }

  pipeline::State state() override {
    const std::vector<CellState> cells = system_->cells();
    const auto position = [&](const CellState& each) {
      return start_.corner + from_spot(each.spot, start_.box);
    };
    const auto field = [&](auto member) -> pipeline::StateField {
      return {mapped(cells, [&](const CellState& each) -> double { return each.*member; })};
    };
    return {{"positions", pipeline::StateField::of(mapped(cells, position))},
            {"headings", field(&CellState::heading)},
            {"types", field(&CellState::type)},
            {"pinned", field(&CellState::is_pinned)}};
  }

  void set_state(const pipeline::State& state, Progress& /*progress*/) override {
    const std::vector<CellState> before = system_->cells();
    std::vector<CellState> cells = before;
    for (size_t i = 0; i < cells.size(); ++i) {
      const double type = state.at("types").values[i];
      if (type != std::floor(type) || type < 0 || type >= static_cast<double>(start_.types))
        fail("Cell {} has the type {}, and the types are from 0 to {}.", i, type, start_.types - 1);
      cells[i].spot = to_spot(dvec2(state.at("positions").row(i)) - start_.corner, start_.box);
      cells[i].heading = static_cast<float>(state.at("headings").values[i]);
      cells[i].type = static_cast<uint16_t>(type);
      cells[i].is_pinned = state.at("pinned").values[i] != 0;
    }
    try {
      system_->load(cells, start_.box);
    } catch (const BadCells& cause) {
      system_->load(before, start_.box);
      fail("The tissue cannot take this state, since {}", cause.what());
    }
    measure_anew();
  }

  io::Checkpoint checkpoint() override {
    return tissue_checkpoint({system_->cells(), start_.box, start_.corner, start_.spacing,
                              start_.types, history_, measured_params_});
  }

  void write(io::OutputFile& file) override {
    Frame whole = frame();
    const std::vector<CellState> cells = system_->cells();
    const auto add = [&](const char* name, float CellState::* member) {
      std::vector<float> values = mapped(cells, member);
      whole.columns[name] = number_column(std::move(values));
    };
    add("heading", &CellState::heading);
    if (params_.v0.empty()) add("v0", &CellState::v0);
    if (io::extension_of(file.path()) == "vtk")
      return io::write_vtk_cells(file, whole, corners_of(*whole.rings));
    if (io::extension_of(file.path()) == "csv") {
      // Every cell has the same element and size, so the topology's columns say nothing.
      auto topology = std::make_shared<Topology>();
      topology->count = whole.count();
      topology->texts = whole.topology->texts;
      whole.topology = std::move(topology);
      return io::write_csv_frame(file, whole);
    }
    io::write_extxyz_cells(file, whole);
  }

 private:
  void take(Settings settings) {
    for (const auto& [name, value] : start_.usual) {
      if (settings.numbers(name).empty()) settings.set(name, value);
    }
    for (const auto& [name, value] : tissue_choices(settings, start_.length))
      settings.set(name, value);
    params_ = tissue_params(settings, start_.types);
    settings_ = std::move(settings);
  }

  pipeline::Observables observables_of(const TissueSums& sums, const TissueClock& clock) const {
    const double time = history_.times.time_at(clock.step);
    const auto cells = static_cast<double>(system_->size());
    const auto ratio = [](double over, double under) { return under > 0 ? over / under : 0; };
    const double elapsed =
        clock.step < settings_.integer("settle") ? 0 : time - history_.measured_since;
    const dvec2 drift = sums.travel / std::max(sums.free_cells, 1.0);
    const double msd =
        elapsed > 0
            ? std::max(ratio(sums.travel_squared, sums.free_cells) - glm::dot(drift, drift), 0.0)
            : 0;
    const double diffusion = ratio(msd, 4 * elapsed);
    const double alone = params_.dynamics == Dynamics::brownian
                             ? params_.mobility * params_.temperature
                             : ratio(ratio(sums.v0_squared, sums.free_cells), 2 * params_.dr);
    return {
        {"step", static_cast<double>(clock.step)},
        {"time", time},
        {"cells", cells},
        {"potential_energy", sums.energy, "Energy"},
        {"shape_index", sums.shape_index / cells, "Shape index", "mean"},
        {"target_shape_index", sums.p0 / cells, "Shape index", "target"},
        {"msd", msd, "Mean squared displacement"},
        {"diffusion", diffusion},
        {"effective_diffusion", ratio(diffusion, alone), "Effective diffusion"},
        {"psi6", glm::length(sums.psi6) / cells, "Order ψ6", "global"},
        {"local_psi6", sums.local_psi6 / cells, "Order ψ6", "local"},
        {"exchange_rate", ratio(static_cast<double>(clock.gained_neighbours) / 2, cells * elapsed),
         "Exchanges for each cell and time"},
        {"border", sums.border, start_.types > 1 ? "Border between types" : ""},
        {"largest_force", sums.largest_force, "", "Largest force"},
        {"limited_moves", static_cast<double>(clock.limited_moves)}};
  }

  Params params_at(int64_t step) const {
    Params params = params_;
    const int64_t ramp_steps = settings_.integer("ramp_steps");
    if (step < ramp_steps)
      params.ramp =
          1 - static_cast<double>(step - step % ramp_interval) / static_cast<double>(ramp_steps);
    return params;
  }

  /// Makes the state after some steps, under the laws of step 0, the start.
  void relax(int64_t steps, Progress& progress) {
    if (steps == 0) return;
    try {
      TissueClock clock = history_.clock;
      system_->advance(steps, 0, clock, progress);
    } catch (const StepTooLarge& sign) {
      fail("The step is too large to relax the start: {}. Lower dt from {:g}.", sign.what(),
           params_.dt);
    }
    system_->forget_travel();
    start_.cells = system_->cells();
    TissueSimulation::reset();
  }

  void follow_params() {
    system_->set_params(params_at(step()));
    history_.times.set_dt(step(), params_.dt);
    if (std::exchange(measured_params_, numbers_of(params_)) != numbers_of(params_)) measure_anew();
  }

  void measure_anew() {
    system_->forget_travel();
    history_.measured_since = history_.time();
    history_.clock.gained_neighbours = 0;
  }

  template <class Work>
  void as_a_whole(Work work) {
    const TissueHistory before = history_;
    system_->remember();
    try {
      work();
    } catch (...) {
      history_ = before;
      system_->restore();
      system_->set_params(params_at(step()));
      throw;
    }
  }

  void advance_to_event(int64_t last, int64_t interval, std::vector<pipeline::Observables>& rows,
                        Progress& progress) {
    const double division = settings_.number("division_rate");
    const double rate =
        params_.dynamics == Dynamics::fire ? 0 : division + settings_.number("death_rate");
    const int64_t settle = settings_.integer("settle");
    const int64_t ramp_steps = settings_.integer("ramp_steps");
    if (rate > 0) last = std::min(last, pipeline::next_multiple(step(), turnover_interval));
    if (step() < ramp_steps)
      last = std::min({last, ramp_steps, pipeline::next_multiple(step(), ramp_interval)});
    if (step() < settle) last = std::min(last, settle);
    for (const PassedStep& each :
         system_->advance(last - step(), interval, history_.clock, progress))
      rows.push_back(observables_of(each.sums, each.clock));
    system_->set_params(params_at(step()));
    if (step() == settle) measure_anew();
    if (rate == 0 || step() % turnover_interval != 0) return;
    const double chance = -std::expm1(-rate * turnover_interval * params_.dt);
    system_->turn_over(chance * division / rate, chance * (1 - division / rate), history_.clock);
  }

  Cell cell() const { return Cell::flat(start_.box, start_.spacing, start_.corner); }

  const std::shared_ptr<const Topology>& topology() {
    if (const size_t count = system_->size(); !topology_ || topology_->count != count) {
      topology_ = molecule::make_topology(
          {.count = count,
           .numbers = {{"radius", number_column(std::vector(
                                      count, static_cast<float>(start_.spacing / 2)))}}});
    }
    return topology_;
  }

  std::unique_ptr<System> system_;
  Settings settings_;
  Params params_;
  TissueState start_;
  std::vector<Assignment> choices_;
  TissueHistory history_;
  std::vector<double> measured_params_;
  pipeline::Units units_;
  std::shared_ptr<const Topology> topology_;
};

}  // namespace

const pipeline::SourceKind& source_kind() {
  using enum pipeline::BrushTool::Gesture;
  static const pipeline::SimulationKind simulation{
      .title = "Tissue",
      .snapshot_extensions = "vtk csv",
      .trajectory_extensions = "extxyz xyz",
      .make = pipeline::make_simulation<TissueSimulation>,
      .input_parameters = "types width height seed",
      .checkpoint_parameters = "types seed",
      .figures_help =
          "The area error compares the sum of the cells with the box. Displacements, diffusion and "
          "exchanges count from the step settle, and anew when the laws change.",
      .steps_per_frame = 20,
      .check = [](const Settings& settings) { tissue_params(settings, settings.integer("types")); },
      .tools = {{"paint", "Give cells a type.", sweeps, true},
                {"pin", "Fix cells where they are.", sweeps},
                {"free", "Let pinned cells move again.", sweeps},
                {"drag", "Pull cells through the tissue.", carries},
                {"divide", "Split cells in two.", dabs},
                {"remove", "Take cells out.", dabs}},
      .matter = pipeline::Matter::cells,
      .layers = {&voronoi_layer_kind()}};
  static const pipeline::SourceKind kind =
      pipeline::simulation_source_kind("tissue", tissue_parameters(), simulation);
  return kind;
}

}  // namespace corpuscle::tissue
