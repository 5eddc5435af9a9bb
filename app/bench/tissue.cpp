
#include <cmath>

#include "app/bench/plain.hpp"
#include "app/bench/playing.hpp"
#include "base/stopwatch.hpp"
#include "pipeline/simulation/simulation_source.hpp"
#include "scene/registry.hpp"
#include "tissue/source/parameters.hpp"
#include "tissue/source/state.hpp"

namespace corpuscle::app {
namespace {

constexpr int64_t warm_up_steps = 1000;

/// Of 100 cells, whose forces the run itself found.
double force_error(std::span<const float> forces, const io::Checkpoint& saved,
                   const Settings& settings, Backend& backend) {
  constexpr size_t samples = 100;
  const tissue::TissueState state = tissue::resumed_tissue(saved, settings);
  const tissue::Params params = tissue::tissue_params(
      assigned(settings, tissue::tissue_choices(settings, state)), state.types);
  std::unique_ptr<tissue::System> system = backend.make<tissue::VoronoiSystem>();
  if (tissue::is_vertex_model(settings)) system = backend.make<tissue::VertexSystem>();
  system->set_params(params);
  system->load(state.tissue);
  const PlainTissue plain(*system, params);

  double squares = 0;
#pragma omp parallel for reduction(+ : squares)
  for (size_t k = 0; k < samples; ++k) {
    const size_t cell = k * state.tissue.cells.size() / samples;
    squares +=
        std::pow(glm::distance(dvec3(forces[3 * cell], forces[3 * cell + 1], forces[3 * cell + 2]),
                               plain.force(cell)),
                 2);
  }
  return std::sqrt(squares / samples);
}

/// The mean of a step, with every repair and sort. The workload is the parameters' defaults.
BenchmarkResult time_tissue(const Trial& trial, std::string_view model,
                            std::vector<Assignment> values, int64_t steps) {
  const auto& [backend, input, cells, progress] = trial;
  const pipeline::SourceKind& kind = scene::source_kind(model);
  values.push_back({"cells", cells});
  const Settings settings = assigned(Settings(kind.parameters), values);
  auto simulation = pipeline::open_simulation(kind, settings, backend, ignore_warning, progress);
  simulation->advance(warm_up_steps, progress);
  if (backend.device().is_host()) steps /= 5;
  const Stopwatch watch;
  simulation->advance(steps, progress);
  const double ms = watch.ms() / static_cast<double>(steps);
  const size_t peak_bytes = backend.device().peak();
  const std::vector<float> forces =
      mapped(simulation->frame().columns.at("forces").values.host(), std::identity());
  const io::Checkpoint saved = simulation->checkpoint();
  simulation.reset();
  return {ms,
          force_error(forces, saved, settings, backend),
          "rms error of the force, against finite differences in double",
          {{"cells", cells}, {"steps", steps}},
          peak_bytes};
}

BenchmarkResult measure_tissue_steps(const Trial& trial) {
  return time_tissue(trial, "tissue", {}, 5000);
}
BenchmarkResult measure_vertex_steps(const Trial& trial) {
  return time_tissue(trial, "vertex", {}, 5000);
}
BenchmarkResult measure_sheared_steps(const Trial& trial) {
  return time_tissue(trial, "tissue", {{"shear_rate", 0.01}}, 500);
}
BenchmarkResult measure_solid_steps(const Trial& trial) {
  return time_tissue(trial, "tissue", {{"dimensions", "3"}}, 100);
}

BenchmarkResult measure_frames(const Trial& trial) {
  const auto& [backend, input, cells, progress] = trial;
  scene::Scene scene(backend, ignore_warning);
  scene.apply(Edit::add("sources", "tissue", {{"cells", cells}, {"steps_per_frame", int64_t{1}}}),
              progress);
  scene.apply(Edit::add("layers", "voronoi", {{"colour_by", "shape_index"}}));
  scene.apply(Edit::set("camera.projection", "2d"));
  pipeline::SimulationSource& source = *scene.sources()[0].run;
  source.with_simulation(
      [&](pipeline::Simulation& simulation) { simulation.advance(warm_up_steps, progress); });
  BenchmarkResult measured = measure_playing(scene, progress, [&](const auto&) {
    double error = 0;
    source.with_simulation([&](pipeline::Simulation& run) { error = run.audit()[0].value; });
    return std::abs(error);
  });
  measured.accuracy_measure = "relative error of the sum of the areas";
  return measured;
}

}  // namespace

std::vector<Benchmark> tissue_benchmarks() {
  return with_sizes({{"tissue-1k", true, measure_tissue_steps, 1 << 10},
                     {"tissue-16k", true, measure_tissue_steps, 1 << 14},
                     {"tissue-1m", false, measure_tissue_steps, 1 << 20},
                     {"tissue-frame", false, measure_frames, 1 << 20},
                     {"vertex-16k", true, measure_vertex_steps, 1 << 14},
                     {"vertex-1m", false, measure_vertex_steps, 1 << 20},
                     {"sheared-1m", false, measure_sheared_steps, 1 << 20},
                     {"tissue3d-1k", true, measure_solid_steps, 1 << 10},
                     {"tissue3d-1m", false, measure_solid_steps, 1 << 20}},
                    "tissue", {1 << 10, 1 << 13, 1 << 16, 1 << 19, 1 << 22});
}

}  // namespace corpuscle::app
