#include "app/bench/benchmark.hpp"
#include "app/bench/plain.hpp"
#include "base/stopwatch.hpp"
#include "md/source/parameters.hpp"
#include "md/source/state.hpp"
#include "pipeline/simulation/simulation.hpp"
#include "scene/registry.hpp"

namespace corpuscle::app {
namespace {

/// LAMMPS's melt. The mean of a step, with every list built and every mean sampled.
BenchmarkResult measure_md_steps(const Trial& trial) {
  const auto& [backend, input, atoms, progress] = trial;
  const pipeline::SourceKind& kind = scene::source_kind("md");
  Settings settings =
      assigned(Settings(kind.parameters), {{"atoms", atoms}, {"temperature", 1.44}});
  const auto simulation =
      pipeline::open_simulation(kind, settings, backend, ignore_warning, progress);
  simulation->advance(200, progress);
  const int64_t steps = backend.device().is_host() ? 1000 : 3000;
  const Stopwatch watch;
  simulation->advance(steps, progress);
  const double ms = watch.ms() / static_cast<double>(steps);

  // The forces are those of the lists that the steps kept.
  const Frame frame = simulation->frame();
  const std::span<const float> forces = frame.column("forces")->values.host();
  const md::MdState state = md::resumed_md(simulation->checkpoint());
  const md::Params params = md::md_params(assigned(settings, simulation->choices()), state.fluid);
  constexpr size_t samples = 200;
  double squares = 0;
#pragma omp parallel for reduction(+ : squares)
  for (size_t k = 0; k < samples; ++k) {
    const size_t i = k * state.atoms.size() / samples;
    squares += std::pow(glm::distance(dvec3(forces[3 * i], forces[3 * i + 1], forces[3 * i + 2]),
                                      plain_atom(state.atoms, {}, params, i).force),
                        2);
  }
  return {ms,
          std::sqrt(squares / samples),
          "rms error of the force, against all pairs in double",
          {{"atoms", atoms}, {"steps", steps}, {"temperature", frame.temperature}}};
}

}  // namespace

std::vector<Benchmark> md_benchmarks() {
  return with_sizes({{"md-32k", true, measure_md_steps, 32'000},
                     {"md-256k", false, measure_md_steps, 256'000},
                     {"md-1m", false, measure_md_steps, 1 << 20}},
                    "md", {500, 4'000, 32'000, 256'000, 2'048'000});
}

}  // namespace corpuscle::app
