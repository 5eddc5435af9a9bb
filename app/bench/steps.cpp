#include "app/bench/steps.hpp"

#include "pipeline/simulation/simulation.hpp"
#include "scene/registry.hpp"

namespace corpuscle::app {
namespace {

BenchmarkResult measure_leapfrog_steps(Backend& backend, int64_t bodies, Progress& progress) {
  const pipeline::SourceKind& kind = scene::source_kind("gravity");
  const Settings settings = assigned(Settings(kind.parameters),
                                     {{"bodies", bodies}, {"softening", 0.01}, {"dt", 1.0 / 128}});
  const auto simulation =
      pipeline::open_simulation(kind, settings, backend, ignore_warning, progress);
  BenchmarkResult measured{.accuracy_measure = "99th percentile of the relative force error",
                           .details = {{"bodies", bodies}}};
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

std::vector<Benchmark> step_benchmarks() {
  const auto steps = [](int64_t bodies) {
    return [bodies](Backend& backend, const Frame&, Progress& progress) {
      return measure_leapfrog_steps(backend, bodies, progress);
    };
  };
  return {{"step-64k", true, steps(1 << 16)},
          {"step-1m", false, steps(1 << 20)},
          {"step-16m", false, steps(1 << 24)}};
}

}  // namespace corpuscle::app
