#include "app/bench/gravity.hpp"

#include <algorithm>
#include <cmath>

#include "app/bench/playing.hpp"
#include "compute/buffer.hpp"
#include "gravity/models.hpp"
#include "gravity/solver.hpp"
#include "pipeline/simulation/simulation_source.hpp"
#include "scene/opening/inputs.hpp"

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

BenchmarkResult measure_forces(Backend& backend, uint32_t count, Progress& progress) {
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

BenchmarkResult measure_gravity_demo(Backend& backend, const Frame& /*input*/, Progress& progress) {
  scene::Scene scene(backend, ignore_warning);
  scene::open_inputs(scene, {{"demo:galaxies"}}, false, progress);
  BenchmarkResult measured = measure_playing(scene, progress);
  measured.accuracy = scene.sources()[0].run->log().audit.back().value;
  measured.accuracy_measure = gravity_accuracy;
  measured.details.push_back(
      {"bodies", static_cast<int64_t>(scene.sources()[0].source->first()->count())});
  return measured;
}

}  // namespace

std::vector<Benchmark> gravity_benchmarks() {
  const auto forces = [](uint32_t count) {
    return [count](Backend& backend, const Frame&, Progress& progress) {
      return measure_forces(backend, count, progress);
    };
  };
  return with_sizes({{"gravity-64k", true, forces(1 << 16)},
                     {"gravity-1m", false, forces(1 << 20)},
                     {"gravity-16m", false, forces(1 << 24)},
                     {"gravity-demo", false, measure_gravity_demo}},
                    "gravity", {1 << 12, 1 << 15, 1 << 18, 1 << 21, 1 << 24}, forces);
}

}  // namespace corpuscle::app
