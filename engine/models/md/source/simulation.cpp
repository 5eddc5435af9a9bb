#include "pipeline/simulation/simulation.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "io/fluid/fluid_files.hpp"
#include "md/models.hpp"
#include "md/source/observables.hpp"
#include "md/source/parameters.hpp"
#include "md/source/state.hpp"
#include "md/tables.hpp"
#include "pipeline/sources/matter.hpp"

namespace corpuscle::md {
namespace {

/// The box moves toward the wanted density every so many steps, by at most this factor in length.
constexpr int64_t resize_interval = 20;
constexpr double most_resize = 1.003;

/// The parameters that affect the measurements, which start again when any of them changes.
std::vector<double> numbers_of(const Params& params) {
  std::vector<double> numbers{params.box.x, params.cutoff, params.is_shifted ? 1.0 : 0,
                              params.minimises ? -1 : static_cast<double>(params.thermostat),
                              params.thermostat == Thermostat::none ? 0 : params.temperature};
  numbers.insert(numbers.end(), params.masses.begin(), params.masses.end());
  for (const std::vector<dvec2>* list : {&params.pairs, &params.bonds}) {
    for (const dvec2 each : *list) numbers.insert(numbers.end(), {each.x, each.y});
  }
  return numbers;
}

class MdSimulation final : public pipeline::Simulation {
 public:
  MdSimulation(const Settings& settings, const io::Checkpoint* resumed, Backend& backend,
               const Warn& warn, Progress& progress)
      : device_(backend.device()),
        system_(backend.make<System>()),
        start_(resumed != nullptr ? resumed_md(*resumed)
                                  : starting_md(settings, device_, warn, progress)),
        is_resumed_(resumed != nullptr),
        choices_(md_choices(settings, fluid_)),
        length_(md_length(settings, fluid_)),
        warn_(warn) {
    take(settings);
    const auto molecules = find_molecules(start_.atoms, fluid_.bonds, false);
    molecules_ = molecules.size();
    system_->set_bonds(fluid_.size(), fluid_.bonds, molecules);
    MdSimulation::reset();
    const ClosestPair closest = system_->closest_pair();
    if (!is_resumed_ && !settings.words("input").empty() && settings.numbers("sigma").empty() &&
        !fluid_.coefficients.contains("sigma") && seems_in_angstroms(fluid_, closest.sigmas)) {
      // The atoms can still be shown, while the user chooses.
      needs_sigma_ = true;
      MdSimulation::set_parameters(settings);
    }
    if (closest.sigmas < (params_.minimises ? 0.01 : 0.5) && !is_resumed_) {
      fail("The atoms with the ids {} and {} overlap: they are {:.2g} sigma apart. {}",
           fluid_.ids[closest.first], fluid_.ids[closest.second], closest.sigmas,
           closest.sigmas < 0.01
               ? "Remove one."
               : "Lower the density, or minimise first by setting dynamics to fire.");
    }
  }

  pipeline::Units units() const override {
    pipeline::Units units = pipeline::fluid_units(params_.smallest_sigma(), fluid_.type_count > 1);
    units.natural_length = length_;
    return units;
  }
  std::vector<Assignment> choices() const override {
    std::vector<Assignment> chosen = choices_;
    std::erase_if(chosen, [&](const Assignment& each) {
      return needs_sigma_ && (each.name == "sigma" || each.name == "cutoff");
    });
    return chosen;
  }

  /// Settings that cannot be used stop every advance, until they are changed.
  void set_parameters(const Settings& settings) override {
    problem_.clear();
    try {
      take(settings);
    } catch (const Error& error) {
      problem_ = error.what();
      return;
    }
    follow_params();
  }

  void pull(const Pull& pull) override {
    if (!pull.atoms.empty() && pull.atoms.back() >= fluid_.size())
      fail("There is no atom {} to pull.", pull.atoms.back());
    std::vector<float> shares = mapped(pull.atoms, [&](uint32_t atom) {
      return static_cast<float>(params_.masses[fluid_.types[atom]]);
    });
    const double mass = std::accumulate(shares.begin(), shares.end(), 0.0);
    for (float& share : shares) share = static_cast<float>(share / mass);
    system_->set_pull(pull, shares);
    if (std::exchange(is_pulled_, !shares.empty()) == shares.empty()) measure_anew();
  }

  bool accepts_settings() const override { return problem_.empty(); }

  void reset() override {
    if (is_pulled_) MdSimulation::pull({});
    history_ = start_.history;
    if (!is_resumed_) history_.box = params_.box;
    if (start_.needs_velocities) {
      give_thermal_velocities(start_.atoms);
      history_.temperature = params_.temperature;
    }
    try {
      system_->load(start_.atoms, present_params());
    } catch (const AtomsRunaway& cause) {
      fail("The run cannot start, since {}.", cause.what());
    }
    follow_params();
  }

  void advance(int64_t steps, Progress& progress) override {
    advance_observing(steps, 0, progress);
  }

  std::vector<pipeline::Observables> advance_observing(int64_t steps, int64_t interval,
                                                       Progress& progress) override {
    if (interval > 0 && params_.minimises)
      return Simulation::advance_observing(steps, interval, progress);
    if (!problem_.empty()) throw pipeline::BlowUp(problem_);
    const MdHistory before = history_;
    system_->remember();
    const auto go_back = [&] {
      history_ = before;
      system_->restore(present_params());
    };
    try {
      std::vector<pipeline::Observables> rows;
      while (step() < before.step + steps) {
        if (interval > 0 && step() > before.step && step() % interval == 0)
          rows.push_back(observe());
        advance_to_event(before.step + steps, interval, rows, progress);
      }
      return rows;
    } catch (const AtomsRunaway& sign) {
      go_back();
      throw pipeline::BlowUp(
          text("The run blew up: {}. It is kept as it was at step {}. Lower dt from {:g}, or "
               "minimise first by setting dynamics to fire.",
               sign.what(), step(), params_.dt));
    } catch (...) {
      go_back();
      throw;
    }
  }

  int64_t step() const override { return history_.step; }

  pipeline::Observables observe() override { return observables_of(system_->sums(), step()); }

  pipeline::Observables audit() override { return {}; }

  pipeline::Curve curve() override { return observer_.mean_rdf(*system_); }

  Frame frame() override {
    if (!topology_) {
      topology_ = md_topology(fluid_);
      ids_ = Array(fluid_.ids);
    }
    if (type_columns_.empty()) type_columns_ = md_type_columns(fluid_, params_, device_);
    Frame frame = system_->frame();
    frame.columns.insert(type_columns_.begin(), type_columns_.end());
    frame.topology = topology_;
    frame.ids = ids_;
    frame.step = step();
    frame.time = history_.clock.time_at(step());
    frame.origin = corner();
    frame.cell = Cell{{history_.box.x, 0, 0, 0, history_.box.y, 0, 0, 0, history_.box.z},
                      glm::bvec3(true),
                      corner()};
    frame.cutoff = params_.cutoff;
    if (params_.thermostat == Thermostat::none) {
      // The reported temperature ignores fluctuations, so that an ILS map can go on averaging.
      const double now = observer_.temperature(system_->sums());
      if (std::abs(now - steady_temperature_) > (0.02 + 3 / std::sqrt(atoms())) * now)
        steady_temperature_ = now;
    }
    frame.temperature =
        params_.thermostat == Thermostat::none ? steady_temperature_ : params_.temperature;
    return frame;
  }

  pipeline::State state() override {
    const std::vector<AtomState> states = system_->atoms();
    const auto position = [&](const AtomState& atom) {
      return corner() + atom.in_boxes() * history_.box;
    };
    const auto velocity = [](const AtomState& atom) { return dvec3(atom.velocity); };
    return {{"positions", pipeline::StateField::of(mapped(states, position))},
            {"velocities", pipeline::StateField::of(mapped(states, velocity))}};
  }

  void set_state(const pipeline::State& state, Progress& /*progress*/) override {
    constexpr double most_boxes = 1e6;
    const std::vector<AtomState> before = system_->atoms();
    std::vector<AtomState> states = before;
    for (size_t i = 0; i < states.size(); ++i) {
      const dvec3 boxes = (state.at("positions").row(i) - corner()) / history_.box;
      if (glm::length(boxes) > most_boxes) fail("Atom {} lies over a million boxes away.", i);
      states[i].move_to(boxes);
      states[i].velocity = state.at("velocities").row(i);
    }
    find_molecules(states, fluid_.bonds, true);
    try {
      system_->load(states, present_params());
    } catch (const AtomsRunaway& cause) {
      system_->load(before, present_params());
      fail("The run cannot take this state, since {}.", cause.what());
    }
    measure_anew();
  }

  io::Checkpoint checkpoint() override {
    const std::vector<AtomState> states = system_->atoms();
    system_->load(states, present_params());  // so that this run and a resumed one round alike
    return md_checkpoint(fluid_, states, history_);
  }

  void write(io::OutputFile& file) override {
    Fluid now = fluid_;
    now.box = history_.box;
    now.corner = corner();
    now.step = step();
    now.time = history_.clock.time_at(step());
    now.velocities.clear();
    const std::vector<AtomState> states = system_->atoms();
    const Frame made = system_->frame();
    const std::span<const float> forces = made.columns.at("forces").values.host();
    for (size_t i = 0; i < states.size(); ++i) {
      now.positions[i] = now.corner + states[i].in_boxes() * now.box;
      now.velocities.emplace_back(states[i].velocity);
      now.forces.emplace_back(forces[3 * i], forces[3 * i + 1], forces[3 * i + 2]);
    }
    now.pairs = params_.pairs;
    now.cutoff = params_.cutoff;
    now.coefficients = {{"mass", params_.masses}};
    const auto add = [&](const char* first, const char* second, dvec2 values) {
      now.coefficients[first].push_back(values.x);
      now.coefficients[second].push_back(values.y);
    };
    for (size_t type = 0; type < now.type_count; ++type)
      add("epsilon", "sigma", params_.pairs[type * (now.type_count + 1)]);
    for (const dvec2 bond : params_.bonds) add("bond_k", "bond_r0", bond);
    io::write_fluid(file, now);
  }

 private:
  double atoms() const { return static_cast<double>(fluid_.size()); }
  /// The box changes about its middle.
  dvec3 corner() const { return fluid_.corner + (fluid_.box - history_.box) / 2.0; }
  pipeline::Observables observables_of(const MdSums& sums, int64_t at) const {
    return observer_.observables(sums, at, at >= settle_, molecules_);
  }

  Params present_params() const {
    Params params = params_;
    params.box = history_.box;
    return params;
  }

  void take(Settings settings) {
    if (needs_sigma_ && settings.numbers("sigma").empty()) {
      fail(
          "{}: its atoms seem to be in ångströms, and it states no sigma. Give sigma, epsilon and "
          "mass in its units, such as sigma 3.405 for argon. If it is in reduced units, give sigma "
          "1.",
          settings.words("input")[0]);
    }
    if (needs_sigma_ && settings.number("cutoff") == 0)
      settings.set("cutoff", usual_cutoff(settings, fluid_));
    pipeline::take_choices(settings, choices_);
    Params params = md_params(settings, fluid_);
    if (params.pairs != params_.pairs || params.masses != params_.masses) type_columns_.clear();
    params_ = std::move(params);
    settle_ = settings.integer("settle");
  }

  void follow_params() {
    // A cutoff that needs a larger box gets it at once.
    if (2 * params_.cutoff > std::min({history_.box.x, history_.box.y, history_.box.z}))
      history_.box = params_.box;
    system_->set_params(present_params());
    history_.clock.set_dt(step(), params_.dt);
    const bool is_heated =
        std::exchange(history_.temperature, params_.temperature) != params_.temperature &&
        params_.thermostat == Thermostat::none && !params_.minimises;
    if (is_heated) scale_velocities();
    const std::vector numbers = numbers_of(present_params());
    if (std::exchange(history_.measured_params, numbers) != numbers || is_heated) measure_anew();
  }

  void give_thermal_velocities(std::vector<AtomState>& states) const {
    const auto masses =
        mapped(fluid_.types, [&](uint32_t type) -> double { return params_.masses[type]; });
    const std::vector velocities =
        thermal_velocities(masses, params_.minimises ? 0 : params_.temperature, params_.seed);
    for (size_t i = 0; i < velocities.size(); ++i) states[i].velocity = velocities[i];
  }

  void scale_velocities() {
    const double before = observer_.temperature(system_->sums());
    std::vector<AtomState> states = system_->atoms();
    if (before > 0) {
      const auto factor = static_cast<float>(std::sqrt(params_.temperature / before));
      for (AtomState& atom : states) atom.velocity *= factor;
    } else {
      give_thermal_velocities(states);
    }
    system_->load(states, present_params());
    // The warning is given only once, since a slider changes the temperature many times.
    std::exchange(warn_, ignore_warning)(
        "There is no thermostat, so the velocities are scaled to the new temperature once, and the "
        "energy is then conserved. Choose a thermostat to hold the temperature.");
  }

  void measure_anew() {
    system_->forget_travel();
    history_.means = {};
  }

  void advance_to_event(int64_t last, int64_t interval, std::vector<pipeline::Observables>& rows,
                        Progress& progress) {
    last = std::min(last,
                    pipeline::next_multiple(
                        step(), history_.box == params_.box ? sample_interval : resize_interval));
    if (step() < settle_) last = std::min(last, settle_);
    int64_t at = step();
    for (const MdSums& sums :
         system_->advance(step(), last - step(), interval, history_.fire, progress)) {
      at = pipeline::next_multiple(at, interval);
      rows.push_back(observables_of(sums, at));
    }
    history_.step = last;
    if (history_.box != params_.box && step() % resize_interval == 0) {
      const double wanted = params_.box.x / history_.box.x;
      const double allowed = std::clamp(wanted, 1 / most_resize, most_resize);
      history_.box = allowed == wanted ? params_.box : allowed * history_.box;
      follow_params();
    }
    if (step() == settle_) measure_anew();
    if (step() <= settle_ || step() % sample_interval != 0) return;
    observer_.add_sample(*system_, history_.means);
  }

  Device& device_;
  std::unique_ptr<System> system_;
  MdState start_;
  const Fluid& fluid_ = start_.fluid;
  bool is_resumed_;
  bool needs_sigma_ = false;
  bool is_pulled_ = false;
  std::vector<Assignment> choices_;
  double length_;
  Warn warn_;
  size_t molecules_ = 0;
  Params params_;
  int64_t settle_ = 0;
  std::string problem_;
  MdHistory history_;
  MdObserver observer_{fluid_, params_, history_};
  double steady_temperature_ = 0;
  std::shared_ptr<const Topology> topology_;
  Array<int64_t> ids_;
  NumberColumns type_columns_;
};

}  // namespace

const pipeline::SourceKind& source_kind() {
  static const pipeline::SimulationKind simulation{
      .title = "Molecular dynamics",
      .snapshot_extensions = text("{} csv", io::lammps_data_extensions),
      .trajectory_extensions = std::string(io::fluid_trajectory_extensions),
      .make = pipeline::make_simulation<MdSimulation>,
      .input_parameters = "seed scale_velocities",
      .checkpoint_parameters = "seed",
      .figures_help =
          "Quantities are in reduced units, and energies are totals over all atoms. Displacements "
          "and g(r) count from the last change to the physical parameters.",
      .steps_per_frame = 10,
      .matter = pipeline::Matter::fluid,
      .can_pull = true,
      .tables = {{"rdf", "the mean g(r)"}}};
  static const pipeline::SourceKind kind =
      pipeline::simulation_source_kind("md", md_parameters(), simulation);
  return kind;
}

}  // namespace corpuscle::md
