
#include <algorithm>
#include <cmath>

#include "app/bench/playing.hpp"
#include "compute/buffer.hpp"
#include "gravity/models.hpp"
#include "gravity/solver.hpp"
#include "scene/opening/inputs.hpp"
#include "scene/registry.hpp"

namespace corpuscle::app {
namespace {

constexpr const char* gravity_accuracy = "99th percentile of the relative force error";

/// Of 2,000 bodies, against a direct sum in double.
double force_error(const Bodies& bodies, const std::vector<vec4>& fields, double softening) {
  constexpr size_t samples = 2000;
  std::vector<double> errors(samples);
#pragma omp parallel for
  for (size_t k = 0; k < samples; ++k) {
    const size_t i = k * bodies.size() / samples;
    dvec3 exact(0);
    for (size_t j = 0; j < bodies.size(); ++j) {
      const dvec3 offset = bodies.positions[j] - bodies.positions[i];
      const double squared = glm::dot(offset, offset) + softening * softening;
      exact += offset * (bodies.masses[j] / (squared * std::sqrt(squared)));
    }
    errors[k] = glm::distance(dvec3(fields[i]), exact) / glm::length(exact);
  }
  std::ranges::sort(errors);
  return errors[samples * 99 / 100];
}

BenchmarkResult measure_forces(const Trial& trial) {
  const auto& [backend, input, size, progress] = trial;
  const auto count = static_cast<uint32_t>(size);
  const Bodies bodies = gravity::plummer_sphere(count, 1);
  const gravity::GravityOptions options{.softening = 0.01};
  Buffer<dvec3> positions(backend.device());
  Buffer<float> shares(backend.device());
  Buffer<vec4> fields(backend.device());
  positions.upload(bodies.positions);
  shares.upload(std::vector<float>(bodies.masses.begin(), bodies.masses.end()));
  const auto solver = backend.make<gravity::Solver>();
  const auto build = [&] { return solver->build({count, positions.data(), shares.data()}); };
  const double ms = median_ms(
      [&] {
        Progress within(&progress);
        const gravity::Tree tree = build();
        solver->solve(tree, tree, options, fields.resize(count), within);
      },
      progress);
  return {ms,
          force_error(bodies, fields.download(), options.softening),
          gravity_accuracy,
          {{"bodies", int64_t{count}}, {"tree_ms", median_ms(build, progress)}}};
}

BenchmarkResult measure_gravity_demo(const Trial& trial) {
  scene::Scene scene(trial.backend, ignore_warning);
  scene::open_inputs(scene, {{"demo:galaxies"}}, false, trial.progress);
  const scene::SourceItem& item = scene.sources()[0];
  BenchmarkResult measured = measure_playing(
      scene, trial.progress, [&](const auto&) { return item.run->log().audit.back().value; });
  measured.accuracy_measure = gravity_accuracy;
  measured.details.push_back({"bodies", static_cast<int64_t>(item.source->first()->count())});
  return measured;
}

/// Whole steps, on as many ranks as were launched.
BenchmarkResult measure_leapfrog_steps(const Trial& trial) {
  const auto& [backend, input, bodies, progress] = trial;
  const pipeline::SourceKind& kind = scene::source_kind("gravity");
  const Settings settings = assigned(Settings(kind.parameters),
                                     {{"bodies", bodies}, {"softening", 0.01}, {"dt", 1.0 / 128}});
  const auto simulation =
      pipeline::open_simulation(kind, settings, backend, ignore_warning, progress);
  BenchmarkResult measured{.accuracy_measure = gravity_accuracy, .details = {{"bodies", bodies}}};
  measured.ms = median_ms(
      [&] {
        Progress within(&progress);
        simulation->advance(1, within);
      },
      progress);
  for (const pipeline::Observable& each : simulation->audit()) {
    if (each.name == "force_error_p99") measured.accuracy = each.value;
    if (!each.name.starts_with("force_error")) measured.details.push_back({each.name, each.value});
  }
  return measured;
}

}  // namespace

std::vector<Benchmark> gravity_benchmarks() {
  return with_sizes({{"gravity-64k", true, measure_forces, 1 << 16},
                     {"gravity-1m", false, measure_forces, 1 << 20},
                     {"gravity-16m", false, measure_forces, 1 << 24},
                     {"gravity-demo", false, measure_gravity_demo},
                     {"step-64k", true, measure_leapfrog_steps, 1 << 16},
                     {"step-1m", false, measure_leapfrog_steps, 1 << 20},
                     {"step-16m", false, measure_leapfrog_steps, 1 << 24}},
                    "gravity", {1 << 12, 1 << 15, 1 << 18, 1 << 21, 1 << 24});
}

}  // namespace corpuscle::app
