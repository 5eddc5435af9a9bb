// Periodic gravity, gas and block time steps.
#include <cmath>

#include "app/bench/benchmark.hpp"
#include "app/bench/ewald_sum.hpp"
#include "base/stopwatch.hpp"
#include "compute/random.hpp"
#include "gravity/active_gravity.hpp"
#include "pipeline/simulation/simulation.hpp"
#include "scene/registry.hpp"

namespace corpuscle::app {
namespace {

BenchmarkResult measure_periodic_forces(const Trial& trial) {
  const auto& [backend, input, size, progress] = trial;
  const auto count = static_cast<uint32_t>(size);
  std::vector<dvec3> points(count);
  for (uint32_t i = 0; i < count; ++i) {
    Random random(1, 0, i);
    points[i] = {random.uniform(), random.uniform(), random.uniform()};
  }
  const std::vector masses(count, 1.0 / count);
  const gravity::GravityOptions options{.softening = 0.02 / std::cbrt(count)};
  Buffer<dvec3> positions(backend.device());
  Buffer<float> shares(backend.device());
  Buffer<vec4> fields(backend.device());
  positions.upload(points);
  shares.upload(std::vector<float>(masses.begin(), masses.end()));
  const auto solver = backend.make<gravity::Solver>();
  const auto forces = backend.make<gravity::ActiveGravity>();
  DeviceExchange exchange(backend);
  const double ms = median_ms(
      [&] {
        Progress within(&progress);
        forces->find({{count, positions.data(), shares.data()},
                      nullptr,
                      options,
                      {.sides = dvec3(1)},
                      fields.resize(count)},
                     *solver, {alone(), exchange}, within);
      },
      progress);

  constexpr size_t samples = 1000;
  const EwaldSum exact(points, masses, dvec3(1), options.softening);
  const std::vector<vec4> found = fields.download();
  std::vector<double> errors(samples);
#pragma omp parallel for
  for (size_t k = 0; k < samples; ++k) {
    const size_t i = k * count / samples;
    const dvec3 wanted = exact.field_on(i);
    errors[k] = glm::distance(dvec3(found[i]), wanted) / glm::length(wanted);
  }
  std::ranges::sort(errors);
  return {ms,
          errors[samples * 99 / 100],
          "99th percentile of the relative force error",
          {{"bodies", size}}};
}

std::unique_ptr<pipeline::Simulation> open_gravity(const Trial& trial,
                                                   const std::vector<Assignment>& values) {
  const pipeline::SourceKind& kind = scene::source_kind("gravity");
  Settings settings = assigned(Settings(kind.parameters), {{"bodies", trial.size}});
  return pipeline::open_simulation(kind, assigned(settings, values), trial.backend, ignore_warning,
                                   trial.progress);
}

double observed(pipeline::Simulation& simulation, std::string_view name) {
  const pipeline::Observables all = simulation.observe();
  return find_by(all, &pipeline::Observable::name, name)->value;
}

/// Steps that move every particle, once the blast has grown to t = 0.02.
BenchmarkResult measure_gas_steps(const Trial& trial) {
  const std::vector<Assignment> blocks{{"model", "sedov"}, {"integrator", "blocks"}, {"dt", 0.002}};
  const auto blast = open_gravity(trial, blocks);
  Progress within(&trial.progress);
  const Stopwatch growing;
  blast->advance(10, within);
  const double growing_ms = growing.ms();
  // A step for all that is about the shortest which the shock needs.
  const Parameters& parameters = scene::source_kind("gravity").parameters;
  blast->set_parameters(assigned(
      Settings(parameters),
      {{"model", "sedov"}, {"integrator", "leapfrog"}, {"dt", 0.006 / std::cbrt(trial.size)}}));
  const double ms = median_ms([&] { blast->advance(1, within); }, trial.progress);
  return {ms,
          std::abs(observed(*blast, "energy_error")),
          "relative error of the energy",
          {{"particles", trial.size}, {"growing_ms", growing_ms}}};
}

struct TimedRun {
  double ms;
  double error;  ///< The largest of the energy, after each eighth of a unit of time.
};

/// Four units of time, since a shorter run shows mostly the errors of the forces. `steps` is for
/// one unit.
TimedRun run_hernquist(const Trial& trial, double softening, const char* integrator, int steps) {
  const auto sphere = open_gravity(trial, {{"model", "hernquist"},
                                           {"softening", softening},
                                           {"integrator", integrator},
                                           {"dt", 1.0 / steps}});
  Progress within(&trial.progress);
  const Stopwatch watch;
  double error = 0;
  for (int eighth = 0; eighth < 4 * 8; ++eighth) {
    sphere->advance(steps / 8, within);
    error = std::max(error, std::abs(observed(*sphere, "energy_error")));
  }
  return {watch.ms(), error};
}

/// The time in which one step for all reaches an error. It is interpolated in logarithms between
/// the powers of two on either side. A step counts as short enough once halving it no longer takes
/// a third off the error, since what remains is not the step's.
double fixed_step_ms(const Trial& trial, double softening, double error) {
  TimedRun coarse = run_hernquist(trial, softening, "leapfrog", 32);
  for (int steps = 64; coarse.error > error; steps *= 2) {
    const TimedRun fine = run_hernquist(trial, softening, "leapfrog", steps);
    if (fine.error <= error) {
      const double share = std::log(coarse.error / error) / std::log(coarse.error / fine.error);
      return coarse.ms * std::pow(fine.ms / coarse.ms, share);
    }
    if (3 * fine.error > 2 * coarse.error) break;
    coarse = fine;
  }
  return coarse.ms;
}

/// With a tenth of the usual softening, and then with the usual.
BenchmarkResult measure_block_steps(const Trial& trial) {
  const double usual = 0.8 / std::cbrt(trial.size);
  const TimedRun hard = run_hernquist(trial, usual / 10, "blocks", 8);
  const TimedRun soft = run_hernquist(trial, usual, "blocks", 8);
  return {hard.ms,
          hard.error,
          "largest relative error of the energy",
          {{"bodies", trial.size},
           {"gain", fixed_step_ms(trial, usual / 10, hard.error) / hard.ms},
           {"usual_softening_ms", soft.ms},
           {"usual_softening_error", soft.error},
           {"usual_softening_gain", fixed_step_ms(trial, usual, soft.error) / soft.ms}}};
}

}  // namespace

std::vector<Benchmark> gas_benchmarks() {
  return {{"periodic-128k", true, measure_periodic_forces, 1 << 17},
          {"periodic-1m", false, measure_periodic_forces, 1 << 20},
          {"gas-32k", true, measure_gas_steps, 32'000},
          {"gas-1m", false, measure_gas_steps, 1 << 20},
          {"blocks-16k", false, measure_block_steps, 1 << 14},
          {"blocks-1m", false, measure_block_steps, 1 << 20}};
}

}  // namespace corpuscle::app
