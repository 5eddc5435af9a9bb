// Periodic gravity, gas and block time steps.
#include <cmath>

#include "app/bench/benchmark.hpp"
#include "app/bench/ewald_sum.hpp"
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

/// One unit of time of a Hernquist sphere, against the longest fixed step, among powers of two,
/// that keeps the energy as well.
BenchmarkResult measure_block_steps(const Trial& trial) {
  struct Run {
    double ms;
    double error;
  };
  const auto run = [&](const char* integrator, double dt) {
    const auto sphere = open_gravity(
        trial,
        {{"model", "hernquist"}, {"softening", 0.001}, {"integrator", integrator}, {"dt", dt}});
    Progress within(&trial.progress);
    const Stopwatch watch;
    double error = 0;
    // Both are judged at the same times.
    for (int eighth = 0; eighth < 8; ++eighth) {
      sphere->advance(std::llround(0.125 / dt), within);
      error = std::max(error, std::abs(observed(*sphere, "energy_error")));
    }
    return Run{watch.ms(), error};
  };
  const Run blocks = run("blocks", 0.125);
  double dt = 1.0 / 32;
  Run fixed = run("leapfrog", dt);
  while (fixed.error > blocks.error && dt > 1.0 / 4096) fixed = run("leapfrog", dt /= 2);
  return {blocks.ms,
          blocks.error,
          "largest relative error of the energy",
          {{"bodies", trial.size},
           {"fixed_dt", dt},
           {"fixed_ms", fixed.ms},
           {"fixed_error", fixed.error}}};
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
