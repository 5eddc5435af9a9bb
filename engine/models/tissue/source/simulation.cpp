#include "pipeline/simulation/simulation.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/strings.hpp"
#include "molecule/chemistry/atom_table.hpp"
#include "pipeline/sources/matter.hpp"
#include "tissue/faults.hpp"
#include "tissue/source/observables.hpp"
#include "tissue/source/parameters.hpp"
#include "tissue/source/saving.hpp"
#include "tissue/vertex/voronoi_mesh.hpp"

namespace corpuscle::tissue {
namespace {

/// Cells divide and die, a ramp moves on, and the stress of a flow is sampled, at the multiples of
/// these steps.
constexpr int64_t turnover_interval = 10;

/// The steps between two changes of a ramp. Even a short ramp has about ten changes.
int64_t ramp_interval(int64_t ramp_steps) {
  return std::clamp<int64_t>(ramp_steps / 10, 1, 100);
}

constexpr int64_t stress_interval = 10;

constexpr size_t most_exchanges = 20'000'000;

/// The parameters that affect the motion. Measurements start again when any of them changes.
std::vector<double> numbers_of(const Params& params) {
  std::vector<double> numbers{params.ka,       params.kp, static_cast<double>(params.dynamics),
                              params.mobility, params.dr, params.temperature};
  for (const std::vector<double>* each : {&params.tensions, &params.area0, &params.p0, &params.v0})
    numbers.insert(numbers.end(), each->begin(), each->end());
  const std::array further{params.self_alignment,
                           params.vicsek_alignment,
                           params.radius,
                           params.edge_tension,
                           params.t1_length,
                           params.strain,
                           params.shear_rate,
                           params.strain_amplitude,
                           params.strain_amplitude == 0 ? 0 : params.strain_period};
  if (further != decltype(further){}) numbers.insert(numbers.end(), further.begin(), further.end());
  return numbers;
}

/// Whether these parameters need a VoronoiSystem, since the faster DelaunaySystem cannot take them.
bool needs_cutting(const Params& params, const TissueBox& box, const TissueClock& clock) {
  return !box.is_flat() || params.radius > 0 || params.self_alignment != 0 ||
         params.vicsek_alignment != 0 || params.records_exchanges || params.is_flowing() ||
         clock.strain(params) != box.strain || ShearedTorus(box).shift() != 0;
}

class TissueSimulation final : public pipeline::Simulation {
 public:
  TissueSimulation(const Settings& settings, const io::Checkpoint* resumed, Backend& backend,
                   const Warn& warn, Progress& progress)
      : backend_(backend), settings_(settings) {
    try {
      start_ = resumed != nullptr ? resumed_tissue(*resumed, settings)
                                  : starting_tissue(settings, backend, warn, progress);
      choices_ = tissue_choices(settings, start_);
      take(settings);
      if (resumed == nullptr) start_.measured_params = numbers_of(params_);
      if (resumed == nullptr && settings.words("input").empty()) prepare_model(progress);
      TissueSimulation::reset();
    } catch (const BadCells& cause) {
      fail("{}: {}",
           resumed != nullptr                ? resumed->path
           : settings.words("input").empty() ? "The model"
                                             : settings.words("input")[0],
           cause.what());
    }
    units_ = pipeline::tissue_units(start_.spacing);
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
    const Settings before = settings_;
    problem_.clear();
    try {
      take(settings);
      follow_params();
    } catch (const BadCells& cause) {
      problem_ = text("The tissue cannot take these settings, since {}", cause.what());
      take(before);
      follow_params();
    }
  }

  bool accepts_settings() const override { return problem_.empty(); }

  void reset() override {
    history_ = start_.history;
    exchanges_ = start_.exchanges;
    measured_params_ = start_.measured_params;
    load(start_.tissue, params_at(step()));
    follow_params();
  }

  void advance(int64_t steps, Progress& progress) override {
    advance_observing(steps, 0, progress);
  }

  std::vector<pipeline::Observables> advance_observing(int64_t steps, int64_t interval,
                                                       Progress& progress) override {
    if (!problem_.empty()) throw pipeline::BlowUp(problem_);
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
      throw pipeline::BlowUp(
          text("The time step is too large: {}. The run is kept as it was at step {}. Lower dt "
               "from {:g}.",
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
      fail("There is no type {}. Raise the parameter types, under Start.", stroke.type);
    const dvec3 axes(1, 1, start_.tissue.box.is_flat() ? 0 : 1);
    Brush brush{tools.at(stroke.tool), axes * (stroke.at - start_.corner), stroke.radius,
                static_cast<uint16_t>(stroke.type)};
    if (brush.tool == Brush::grab && stroke.phase == pipeline::Stroke::Phase::move)
      brush = {Brush::drag, axes * stroke.at};
    if (brush.tool == Brush::grab && stroke.phase == pipeline::Stroke::Phase::release)
      brush = {Brush::release};
    try {
      as_a_whole([&] { system_->apply(brush, history_.clock); });
    } catch (const BadCells& cause) {
      fail("The brush cannot make this change, since {}", cause.what());
    }
  }

  int64_t step() const override { return history_.clock.step; }

  pipeline::Observables observe() override {
    return observables_of(
        {system_->sums(), history_.clock, system_->box().strain, system_->size()});
  }

  pipeline::Observables audit() override {
    const double filled = system_->sums().area / system_->box().size();
    const auto unshared = static_cast<double>(system_->unshared_corners());
    if (params_.radius > 0) return {{"filled_share", filled}, {"unshared_corners", unshared}};
    if (!system_->box().is_flat())
      return {{"volume_error", filled - 1, "", "Volume error"}, {"unshared_faces", unshared}};
    return {{"area_error", filled - 1, "", "Area error"}, {"unshared_corners", unshared}};
  }

  pipeline::Curve curve() override { return history_.relaxation.curve(); }

  void write_table(std::string_view name, io::OutputFile& file) override {
    name == "relaxation" ? history_.relaxation.write_csv(file)
                         : write_exchanges(file, exchanges_, start_.tissue.box.is_flat());
  }

  Frame frame() override {
    Frame frame = system_->frame();
    frame.topology = topology();
    frame.step = step();
    frame.time = history_.time();
    frame.cell = system_->box().cell(start_.corner, start_.spacing);
    frame.origin = start_.corner;
    if (frame.rings) frame.rings->corner = start_.corner;
    return frame;
  }

  pipeline::State state() override {
    const Tissue tissue = system_->contents();
    const auto position = [&](const CellState& each) {
      return start_.corner + tissue.box.length_of(each.site());
    };
    const auto field = [&](auto member) -> pipeline::StateField {
      return {mapped(tissue.cells, [&](const CellState& each) -> double { return each.*member; })};
    };
    return {{"positions",
             tissue.box.is_flat()
                 ? pipeline::StateField::of(mapped(
                       tissue.cells, [&](const CellState& each) { return dvec2(position(each)); }))
                 : pipeline::StateField::of(mapped(tissue.cells, position))},
            {"headings", field(&CellState::heading)},
            {"types", field(&CellState::type)},
            {"pinned", field(&CellState::is_pinned)}};
  }

  void set_state(const pipeline::State& state, Progress& /*progress*/) override {
    const Tissue before = system_->contents();
    Tissue tissue = before;
    bool has_moved = false;
    for (size_t i = 0; i < tissue.cells.size(); ++i) {
      CellState& cell = tissue.cells[i];
      const double type = state.at("types").values[i];
      if (type != std::floor(type) || type < 0 || type >= static_cast<double>(start_.types))
        fail("Cell {} has the type {}, and the types are from 0 to {}.", i, type, start_.types - 1);
      cell.place_at(tissue.box.site_of(state.at("positions").row(i) - start_.corner));
      has_moved = has_moved || cell.site() != before.cells[i].site();
      cell.heading = static_cast<float>(state.at("headings").values[i]);
      cell.type = static_cast<uint16_t>(type);
      cell.is_pinned = state.at("pinned").values[i] != 0;
    }
    try {
      if (has_moved && is_vertex_model(settings_))
        give_voronoi_mesh(tissue, *backend_.make<PolygonMesher>());
      system_->load(tissue);
    } catch (const BadCells& cause) {
      system_->load(before);
      fail("The tissue cannot take this state, since {}", cause.what());
    }
    measure_anew();
  }

  io::Checkpoint checkpoint() override {
    return tissue_checkpoint({system_->contents(),
                              start_.corner,
                              start_.spacing,
                              start_.types,
                              history_,
                              measured_params_,
                              {},
                              start_.length,
                              start_.has_free_edges,
                              start_.cell_radius,
                              exchanges_});
  }

  void write(io::OutputFile& file) override {
    write_tissue(file, frame(), system_->contents(), params_.v0.empty());
  }

 private:
  void take(Settings settings) {
    for (const auto& [name, value] : start_.usual) {
      if (settings.numbers(name).empty()) settings.set(name, value);
    }
    for (const auto& [name, value] : tissue_choices(settings, start_)) {
      if (settings[name] != value) settings.set(name, value);
    }
    if (is_vertex_model(settings) && settings.number("t1_length") > start_.spacing / 4)
      throw BadCells(
          text("t1_length is over a quarter of a cell's width of {:.4g}. Lower t1_length.",
               start_.spacing));
    params_ = tissue_params(settings, start_.types);
    settings_ = std::move(settings);
  }

  pipeline::Observables observables_of(const PassedStep& now) const {
    return tissue_observables(now, start_, history_, settings_, params_);
  }

  Params params_at(int64_t step) const {
    Params params = params_;
    const int64_t ramp_steps = settings_.integer("ramp_steps");
    if (step < ramp_steps)
      params.ramp = 1 - static_cast<double>(step - step % ramp_interval(ramp_steps)) /
                            static_cast<double>(ramp_steps);
    return params;
  }

  /// Loads the tissue into the kind of System that suits the parameters. If that is a new one, the
  /// old one stays when this throws.
  void load(const Tissue& tissue, const Params& params) {
    const bool is_vertex = is_vertex_model(settings_);
    const bool cuts = !is_vertex && needs_cutting(params, tissue.box, history_.clock);
    std::unique_ptr<System> next;
    if (!system_ && is_vertex) {
      next = backend_.make<VertexSystem>();
    } else if (cuts && !is_cutting_) {
      next = backend_.make<VoronoiSystem>();
    } else if (!system_ || cuts != is_cutting_) {
      next = backend_.make<DelaunaySystem>();
    }
    System& system = next ? *next : *system_;
    system.set_params(params);
    system.load(tissue);
    if (next) system_ = std::move(next);
    is_cutting_ = cuts;
  }

  /// Relaxes a model under the parameters of step 0, without shear, cuts its wound, and makes the
  /// result the start.
  void prepare_model(Progress& progress) {
    const double wound = settings_.has("wound") ? settings_.number("wound") : 0;
    const int64_t steps = settings_.integer("relax");
    if (steps == 0 && wound == 0) return;
    Params unsheared = params_at(0);
    unsheared.strain = unsheared.shear_rate = unsheared.strain_amplitude = 0;
    unsheared.records_exchanges = false;
    Params confluent = unsheared;
    confluent.radius = confluent.edge_tension = 0;
    // Random points would part at free edges, so those come only for the second half of the steps.
    const int64_t free_steps = unsheared.radius > 0 ? steps / 2 : 0;
    load(start_.tissue, confluent);
    TissueClock clock = start_.history.clock;
    try {
      system_->advance(steps - free_steps, 0, clock, progress);
      if (free_steps > 0) {
        load(system_->contents(), unsheared);
        system_->advance(free_steps, 0, clock, progress);
      }
    } catch (const StepTooLarge& sign) {
      fail("The time step is too large to relax the start: {}. Lower dt from {:g}.", sign.what(),
           params_.dt);
    }
    if (wound > 0) load(system_->contents(), params_at(0));
    if (wound > 0) system_->apply({Brush::remove, start_.tissue.box.sides / 2.0, wound}, clock);
    system_->forget_travel();
    start_.tissue = system_->contents();
  }

  void follow_params() {
    const Params params = params_at(step());
    const auto suit_system = [&] {
      if (!is_vertex_model(settings_) &&
          is_cutting_ != needs_cutting(params, system_->box(), history_.clock))
        load(system_->contents(), params);
    };
    suit_system();
    system_->set_params(params);
    system_->shear_to(history_.clock.strain(params));
    suit_system();
    history_.times.set_dt(step(), params_.dt);
    if (std::exchange(measured_params_, numbers_of(params_)) != numbers_of(params_)) measure_anew();
    if (const RelaxationRecord::Plan plan(settings_, start_.spacing);
        plan != history_.relaxation.plan) {
      history_.relaxation = {plan, step()};
      if (plan.window > 0) system_->mark_origin();
    }
  }

  void measure_anew() {
    system_->forget_travel();
    history_.measured_since = history_.time();
    history_.clock.gained_neighbours = 0;
    history_.stress_samples = {0, 0};
    history_.relaxation = {history_.relaxation.plan, step()};
  }

  template <class Work>
  void as_a_whole(Work work) {
    const TissueHistory before = history_;
    const size_t exchanges = exchanges_.size();
    system_->remember();
    try {
      work();
    } catch (...) {
      history_ = before;
      exchanges_.resize(exchanges);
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
      last =
          std::min({last, ramp_steps, pipeline::next_multiple(step(), ramp_interval(ramp_steps))});
    const bool measures = step() >= settle;
    const bool samples_stress =
        measures && params_.is_flowing() && params_.dynamics != Dynamics::fire;
    last = std::min(last, measures ? history_.relaxation.next_step(step()) : settle);
    if (samples_stress) last = std::min(last, pipeline::next_multiple(step(), stress_interval));
    for (const PassedStep& each :
         system_->advance(last - step(), interval, history_.clock, progress))
      rows.push_back(observables_of(each));
    keep_exchanges();
    if (measures) history_.relaxation.sample(*system_, step());
    if (samples_stress && step() % stress_interval == 0)
      history_.stress_samples += dvec2(shear_stress_of(system_->sums()), 1);
    system_->set_params(params_at(step()));
    if (step() == settle) measure_anew();
    if (rate == 0 || step() % turnover_interval != 0) return;
    const double chance = -std::expm1(-rate * turnover_interval * params_.dt);
    system_->turn_over(chance * division / rate, chance * (1 - division / rate), history_.clock);
  }

  void keep_exchanges() {
    std::vector<Exchange> fresh = system_->take_exchanges();
    if (exchanges_.size() + fresh.size() > most_exchanges) {
      throw pipeline::BlowUp(text(
          "The table of exchanges is full, at {} rows. Save it, and turn record_exchanges off.",
          with_commas(most_exchanges)));
    }
    for (Exchange& each : fresh) {
      std::ranges::sort(each.joined);
      std::ranges::sort(each.parted);
      each.place += start_.corner;
      each.time = history_.times.time_at(each.step);
    }
    std::ranges::sort(fresh, {}, [](const Exchange& each) {
      return std::tuple(each.step, each.joined[0], each.joined[1]);
    });
    exchanges_.insert(exchanges_.end(), fresh.begin(), fresh.end());
  }

  const std::shared_ptr<const Topology>& topology() {
    if (const size_t count = system_->size(); !topology_ || topology_->count != count) {
      topology_ = molecule::make_topology(
          {.count = count,
           .numbers = {{"radius", number_column(std::vector(
                                      count, static_cast<float>(start_.spacing / 2)))}}});
    }
    return topology_;
  }

  Backend& backend_;
  std::unique_ptr<System> system_;
  bool is_cutting_ = false;  ///< Whether `system_` is a VoronoiSystem.
  std::string problem_;      ///< Why the latest settings were not taken, if they were not.
  std::vector<Exchange> exchanges_;
  Settings settings_;
  Params params_;
  TissueState start_;
  std::vector<Assignment> choices_;
  TissueHistory history_;
  std::vector<double> measured_params_;
  pipeline::Units units_;
  std::shared_ptr<const Topology> topology_;
};

pipeline::SimulationKind tissue_kind(std::string title) {
  using enum pipeline::BrushTool::Gesture;
  return {
      .title = std::move(title),
      .snapshot_extensions = "vtk csv",
      .trajectory_extensions = "extxyz xyz",
      .make = pipeline::make_simulation<TissueSimulation>,
      .input_parameters = "types dimensions width height depth seed",
      .checkpoint_parameters = "types seed",
      .figures_help =
          "The area error compares the total area of the cells with the area of the box. "
          "Displacements, diffusion and neighbour exchanges count from the step that settle gives, "
          "and start again when a physical parameter changes.",
      .steps_per_frame = 20,
      .check = [](const Settings& settings) { tissue_params(settings, settings.integer("types")); },
      .tools = {{"paint", "Give cells a type.", sweeps, true},
                {"pin", "Fix cells where they are.", sweeps},
                {"free", "Let pinned cells move again.", sweeps},
                {"drag", "Pull cells through the tissue.", carries},
                {"divide", "Split cells in two.", dabs},
                {"remove", "Remove cells from the tissue.", dabs}},
      .matter = pipeline::Matter::cells,
      .tables = {{"relaxation",
                  "the scattering function, the overlap and χ4 of a tissue",
                  {"window", int64_t{4096}}},
                 {"exchanges", "the neighbour exchanges of a tissue", {"record_exchanges", true}}}};
}

}  // namespace

const pipeline::SourceKind& source_kind() {
  static const pipeline::SimulationKind simulation = [] {
    pipeline::SimulationKind kind = tissue_kind("Tissue");
    kind.layers = {&voronoi_layer_kind()};
    return kind;
  }();
  static const pipeline::SourceKind kind =
      pipeline::simulation_source_kind("tissue", tissue_parameters(), simulation);
  return kind;
}

const pipeline::SourceKind& vertex_source_kind() {
  static const pipeline::SimulationKind simulation = tissue_kind("Vertex model");
  static const pipeline::SourceKind kind =
      pipeline::simulation_source_kind("vertex", vertex_parameters(), simulation);
  return kind;
}

}  // namespace corpuscle::tissue
