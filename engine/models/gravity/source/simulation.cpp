#include "pipeline/simulation/simulation.hpp"

#include <algorithm>
#include <cmath>

#include "base/strings.hpp"
#include "gravity/blocks/block_system.hpp"
#include "gravity/distributed/distributed_system.hpp"
#include "gravity/few_body_system.hpp"
#include "gravity/source/checkpoints.hpp"
#include "gravity/source/defaults.hpp"
#include "gravity/source/parameters.hpp"
#include "gravity/source/start.hpp"
#include "io/export/frame_files.hpp"
#include "io/formats.hpp"
#include "io/nbody/body_files.hpp"
#include "pipeline/sources/matter.hpp"

namespace corpuscle::gravity {
namespace {

/// On the first rank, the masses, ids and components of the bodies whose places are multiples of
/// `stride`.
Bodies gather_sample(const Bodies& own, uint64_t stride, Communicator& ranks) {
  const auto gather = [&]<class T>(const std::vector<T>& values, std::vector<T>& all) {
    std::vector<T> chosen;
    for (uint64_t i = (stride - own.before % stride) % stride; i < own.size(); i += stride)
      chosen.push_back(values[i]);
    ranks.funnel(bytes_of<T>(chosen), [&](std::string_view bytes) { append_values(bytes, all); });
  };
  Bodies sample;
  gather(own.masses, sample.masses);
  gather(own.ids, sample.ids);
  gather(own.components, sample.components);
  sample.positions.resize(sample.masses.size());
  sample.velocities.resize(sample.masses.size());
  return sample;
}

/// With several ranks, each has a GravitySimulation with its part of the bodies, and all ranks call
/// each function together.
class GravitySimulation final : public pipeline::Simulation {
 public:
  GravitySimulation(const Settings& settings, const io::Checkpoint* resumed, Backend& backend,
                    const Warn& warn, Progress& progress)
      : backend_(backend), ranks_(backend.ranks()) {
    if (resumed != nullptr) {
      SavedRun saved = read_saved_run(*resumed, settings, ranks_);
      start_ = std::move(saved.start);
      first_clock_ = saved.clock;
      energy_terms_ = std::move(saved.energy_terms);
    } else {
      // Memory is checked first, since making a model of too many bodies would take minutes.
      const uint64_t own = ranks_.part().of(settings.integer("bodies")).size();
      const uint64_t bytes_a_body = ranks_.is_alone() ? 300 : 450;
      if (settings.words("input").empty())
        backend.device().expect_room(own * bytes_a_body, with_commas(own) + " bodies");
      start_ = starting_bodies(settings, backend, warn, progress);
      first_clock_.time = start_.bodies.time;
    }
    clock_ = first_clock_;
    census_ = MassCensus::of(start_.bodies, ranks_);
    usual_softening_ = start_.bodies.softening.value_or(
        usual_softening(census_, settings.number("point_mass"), start_.size));
    take(settings);
    try {
      system_->find_forces(progress);
    } catch (const Runaway&) {
      fail(
          "A body lies over 1e12 times as far out as most do, which is too far to simulate. Remove "
          "it from the input.");
    }
    if (settings.number("dt") == 0) dt_ = usual_dt_ = choose_dt();
  }

  pipeline::Units units() const override {
    pipeline::Units units = pipeline::body_units(start_.size);
    units.natural_length = start_.size;
    units.summary = text("G is {:.9g}, and no units are stated.", params_.g);
    if (const std::optional<BodyUnits>& stated = start_.bodies.units) {
      units.length = unit_name(Quantity::length, stated->length);
      units.time = stated->time_name();
      units.summary =
          text("G is {:.9g}, in {}. The unit of time is {}.", params_.g, stated->in_words(),
               unit_name(Quantity::time, stated->length / stated->speed));
    }
    return units;
  }
  std::vector<Assignment> choices() const override {
    std::vector<Assignment> chosen{{"softening", params_.softening},
                                   {"dt", dt_},
                                   {"method", scheme_.is_direct ? "direct" : "tree"},
                                   {"integrator", scheme_.is_adaptive  ? "adaptive"
                                                  : scheme_.has_blocks ? "blocks"
                                                                       : "leapfrog"}};
    if (census_.gas > 0) {
      chosen.push_back({"self_gravity", params_.has_self_gravity ? "on" : "off"});
      chosen.push_back(
          {"equation_of_state", params_.gas.is_isothermal ? "isothermal" : "adiabatic"});
    }
    return chosen;
  }

  /// Settings that cannot be used stop every advance, until they are changed.
  void set_parameters(const Settings& settings) override {
    problem_.clear();
    try {
      take(settings);
    } catch (const Error& error) {
      problem_ = error.what();
    }
  }

  bool accepts_settings() const override { return problem_.empty(); }

  void reset() override {
    system_->load(start_.bodies);
    clock_ = first_clock_;
  }

  void advance(int64_t steps, Progress& progress) override {
    if (!problem_.empty()) throw pipeline::BlowUp(problem_);
    if (std::isnan(clock_.first_energy)) note_first_energy(system_->sums(false));
    Clock clock = clock_;
    system_->remember();
    try {
      for (int64_t done = 0; done < steps; ++done) {
        Progress within(&progress);
        clock.step += 1;
        clock.time += dt_;
        system_->step(dt_, within);
        const BodySums sums = system_->sums(false);
        const double energy = kept_energy(sums);
        constexpr double most_change = 0.25;
        // A periodic box may start with almost no energy of any kind, and then cluster.
        const double scale = std::max(clock.energy_scale, std::abs(potential(sums)));
        if (!(std::abs(energy - clock.first_energy) <= most_change * scale))
          blow_up(clock, "its energy has changed by over a quarter");
        clock.peak_energy_error = std::max(clock.peak_energy_error,
                                           std::abs(clock.energy_error(sums, census_.is_periodic)));
      }
    } catch (const Runaway&) {
      system_->restore();
      blow_up(clock, "a body's position or velocity has left the range of numbers");
    } catch (const StepTooShort& sign) {
      system_->restore();
      blow_up(clock, sign.what());
    } catch (const Collision& collision) {
      system_->restore();
      blow_up(clock, collision.what());
    } catch (...) {
      system_->restore();
      throw;
    }
    clock_ = clock;
  }

  int64_t step() const override { return static_cast<int64_t>(clock_.step); }

  pipeline::Observables observe() override {
    const BodySums sums = system_->sums(true);
    if (std::isnan(clock_.first_energy)) note_first_energy(sums);
    return observables_of(sums, clock_, params_, start_.bodies.units, census_);
  }

  pipeline::Observables audit() override {
    const std::vector<double> errors = system_->force_errors(400);
    pipeline::Observables observables;
    if (!errors.empty()) {
      observables = {{"force_error_median", errors[errors.size() / 2], "", "Force error: median"},
                     {"force_error_p99", errors[errors.size() * 99 / 100], "", "99%"}};
    }
    if (ranks_.is_alone()) return observables;
    // Ranks that each move all the bodies do the same work, and exchange nothing.
    const DistributedGravitySystem::Figures figures =
        shared_ != nullptr
            ? shared_->figures()
            : DistributedGravitySystem::Figures{
                  .peak_bytes = std::ranges::max(ranks_.gather(backend_.device().peak())),
                  .bodies = census_.bodies};
    const auto mib = [](uint64_t bytes) { return static_cast<double>(bytes) / (1 << 20); };
    observables.insert(observables.end(), {{"ranks", static_cast<double>(ranks_.size())},
                                           {"imbalance", figures.imbalance, "", "Imbalance"},
                                           {"worst_imbalance", figures.worst_imbalance},
                                           {"rank_bodies", static_cast<double>(figures.bodies)},
                                           {"rank_tree_mib", mib(figures.tree_bytes)},
                                           {"rank_migrant_mib", mib(figures.migrant_bytes)},
                                           {"rank_peak_mib", mib(figures.peak_bytes)}});
    return observables;
  }

  Frame frame() override {
    const uint64_t stride =
        shared_ != nullptr ? (start_.bodies.whole_size() - 1) / most_drawn_ + 1 : 1;
    if (ranks_.sum(stride != drawn_stride_ ? 1 : 0) > 0) {
      const Bodies sample =
          ranks_.is_alone() ? Bodies() : gather_sample(start_.bodies, stride, ranks_);
      const Bodies& drawn = ranks_.is_alone() ? start_.bodies : sample;
      if (ranks_.is_first()) topology_ = pipeline::body_topology(drawn, start_.size);
      ids_ = Array(drawn.ids);
      drawn_stride_ = stride;
    }
    Frame frame = shared_ != nullptr ? shared_->sampled_frame(stride) : system_->frame();
    frame.topology = topology_;
    frame.ids = ids_;
    frame.step = step();
    frame.time = clock_.time;
    frame.scalars["g"] = params_.g;
    return frame;
  }

  pipeline::State state() override {
    const Bodies bodies = present(false);
    return {{"positions", pipeline::StateField::of(bodies.positions)},
            {"velocities", pipeline::StateField::of(bodies.velocities)}};
  }

  void set_state(const pipeline::State& state, Progress& progress) override {
    const Bodies before = present(false);
    Bodies bodies = before;
    for (size_t i = 0; i < bodies.size(); ++i) {
      bodies.positions[i] = state.at("positions").row(i);
      bodies.velocities[i] = state.at("velocities").row(i);
    }
    bodies.check("The state");
    bodies.gas_rates.clear();
    bodies.last_steps.clear();
    try {
      system_->load(bodies);
      system_->find_forces(progress);
    } catch (...) {
      system_->load(before);
      throw;
    }
    clock_ = {clock_.step, clock_.time};  // the error of the energy counts from here
  }

  io::Checkpoint checkpoint() override {
    Bodies bodies = present(false);
    // The ranks divide the bodies anew, as they will when they resume, so that both runs round
    // alike.
    if (shared_ != nullptr) shared_->load(bodies);
    return checkpoint_of({{std::move(bodies), start_.size}, clock_, energy_terms_}, ranks_);
  }

  void save(io::OutputFile& file, const io::Checkpoint& notes) override {
    io::write_checkpoint(file, checkpoint().with(notes), ranks_);
  }

  void write(io::OutputFile& file) override {
    if (is_one_of(io::extension_of(file.path()), "hdf5 h5"))
      return io::write_gadget_bodies(file, present(true), ranks_);
    if (io::extension_of(file.path()) == "csv")
      return io::write_csv_bodies(file, present(true), ranks_);
    io::write_extxyz_bodies(file, present(true), step(), ranks_);
  }

 private:
  void take(const Settings& settings) {
    // The bodies can still be shown, while the user chooses the units.
    if (!start_.bodies.unit_problem.empty()) {
      problem_ = text(
          "{}: {}, so G is not known. Use headings such as x [pc], vx [km/s] and mass [Msun], or "
          "give units or g.",
          settings.words("input")[0], start_.bodies.unit_problem);
    }
    const double softening =
        settings.number("softening") < 0 ? usual_softening_ : settings.number("softening");
    GravityScheme scheme = gravity_scheme(settings, census_, softening, start_.size,
                                          has_self_gravity(settings), !ranks_.is_alone());
    // Ranks share the work of a leapfrog, and each takes the whole of the adaptive scheme.
    if (!ranks_.is_alone()) scheme.is_in_double = scheme.is_adaptive;
    const Params params =
        gravity_params(settings, *start_.bodies.gravitational_constant, softening, scheme);
    if (const std::vector terms = energy_terms(params); terms != energy_terms_) {
      energy_terms_ = terms;
      first_clock_.first_energy = clock_.first_energy = NAN;
      first_clock_.peak_energy_error = clock_.peak_energy_error = 0;
      start_.bodies.gas_rates.clear();
    }
    if (!system_ || scheme.is_in_double != scheme_.is_in_double ||
        scheme.is_adaptive != scheme_.is_adaptive || scheme.is_general != scheme_.is_general)
      change_system(scheme);
    scheme_ = scheme;
    system_->set_params(params_ = params);
    most_drawn_ = settings.integer("most_drawn");
    if (settings.number("dt") > 0) {
      dt_ = settings.number("dt");
    } else if (dt_ > 0) {
      dt_ = usual_dt_ > 0 ? usual_dt_ : usual_dt_ = choose_dt();
    }
  }

  /// All that decides the forces. The error of the energy counts from when any last changed.
  std::vector<double> energy_terms(const Params& params) const {
    const FixedPotential& fixed = params.fixed;
    const GasParams& gas = params.gas;
    std::vector terms{params.softening, fixed.point,       fixed.nfw,        fixed.nfw_radius,
                      fixed.disc,       fixed.disc_radius, fixed.disc_height};
    if (!params.has_self_gravity) terms.push_back(0);
    if (census_.gas > 0) {
      terms.insert(terms.end(), {gas.is_wendland ? 1.0 : 0, gas.is_isothermal ? 1.0 : 0, gas.eta,
                                 gas.gamma, gas.viscosity, gas.conductivity});
    }
    return terms;
  }

  void change_system(const GravityScheme& scheme) {
    std::unique_ptr<BodySystem> next;
    if (scheme.is_in_double) {
      next = std::make_unique<FewBodySystem>(backend_, scheme.is_adaptive);
    } else if (scheme.is_general) {
      next = std::make_unique<BlockSystem>(backend_);
    } else if (ranks_.is_alone()) {
      next = std::make_unique<GravitySystem>(backend_);
    } else {
      next = std::make_unique<DistributedGravitySystem>(backend_);
    }
    system_ ? next->load(present(false)) : next->load(start_.bodies);
    system_ = std::move(next);
    shared_ = dynamic_cast<DistributedGravitySystem*>(system_.get());
  }

  Bodies present(bool with_fields) {
    Bodies bodies = start_.bodies;
    bodies.last_steps.clear();
    system_->store(bodies, with_fields);
    bodies.time = clock_.time;
    return bodies;
  }

  double choose_dt() {
    const Bodies bodies = present(true);
    return usual_dt(bodies, system_->sums(false), params_, census_.mass, ranks_);
  }

  void note_first_energy(const BodySums& sums) {
    clock_.first_energy = kept_energy(sums);
    clock_.energy_scale = kinetic(sums) + std::abs(potential(sums)) + sums.thermal;
  }

  [[noreturn]] void blow_up(const Clock& clock, std::string_view sign) const {
    const std::string cure = scheme_.is_adaptive
                                 ? "Raise"
                                 : text("Lower dt from {:g}, {}or raise", dt_,
                                        scheme_.is_in_double ? "choose the integrator adaptive, "
                                        : scheme_.has_blocks ? ""
                                                             : "choose the integrator blocks, ");
    throw pipeline::BlowUp(
        text("The run blew up by step {}: {}. It is kept as it was at step {}. {} the softening "
             "from {:g}.",
             clock.step, sign, step(), cure, params_.softening));
  }

  Backend& backend_;
  Communicator& ranks_;
  std::unique_ptr<BodySystem> system_;
  DistributedGravitySystem* shared_ = nullptr;  ///< `system_`, if it is distributed
  Params params_;
  GravityScheme scheme_;
  MassCensus census_;
  std::string problem_;
  Start start_;

  Clock first_clock_;
  Clock clock_;
  std::vector<double> energy_terms_;
  double usual_softening_ = 0;
  double usual_dt_ = 0;
  double dt_ = 0;
  uint64_t most_drawn_ = 1;
  uint64_t drawn_stride_ = 0;  ///< the stride that `topology_` and `ids_` were made for
  std::shared_ptr<const Topology> topology_;
  Array<int64_t> ids_;
};

}  // namespace

const pipeline::SourceKind& source_kind() {
  static const pipeline::SimulationKind simulation{
      .title = "Gravity",
      .snapshot_extensions = "hdf5 h5 csv",
      .trajectory_extensions = "extxyz xyz",
      .make = pipeline::make_simulation<GravitySimulation>,
      .input_parameters = "units g gas periodic static_box",
      .figures_help =
          "Errors are relative. The energy error counts from the last change to the physical "
          "parameters. The force error is sampled each second against a direct sum. With several "
          "MPI ranks, the imbalance is the largest deviation of one rank's work from the mean.",
      .divided = divided_arrays(),
      .matter = pipeline::Matter::bodies,
      .layers = {&tree_layer_kind()}};
  static const pipeline::SourceKind kind =
      pipeline::simulation_source_kind("gravity", gravity_parameters(), simulation);
  return kind;
}

}  // namespace corpuscle::gravity
