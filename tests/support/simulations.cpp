#include "support/simulations.hpp"

#include <algorithm>

#include "scene/registry.hpp"

namespace corpuscle::test {

Settings md_settings(std::vector<Assignment> values) {
  return assigned(Settings(scene::source_kind("md").parameters), std::move(values));
}

std::unique_ptr<pipeline::Simulation> open_run(const pipeline::SourceKind& kind, Backend& backend,
                                               std::vector<Assignment> values, const Warn& warn) {
  Progress progress;
  return pipeline::open_simulation(kind, assigned(Settings(kind.parameters), std::move(values)),
                                   backend, warn, progress);
}

std::unique_ptr<pipeline::Simulation> open_md(Backend& backend, std::vector<Assignment> values,
                                              const Warn& warn) {
  return open_run(scene::source_kind("md"), backend, std::move(values), warn);
}

void advance(pipeline::Simulation& simulation, int64_t steps) {
  Progress progress;
  simulation.advance(steps, progress);
}

double reading(pipeline::Simulation& simulation, std::string_view name) {
  const pipeline::Observables observables = simulation.observe();
  const auto found = std::ranges::find(observables, name, &pipeline::Observable::name);
  REQUIRE(found != observables.end());
  return found->value;
}

Value choice(const pipeline::Simulation& simulation, std::string_view name) {
  const std::vector<Assignment> choices = simulation.choices();
  const auto found = std::ranges::find(choices, name, &Assignment::name);
  REQUIRE(found != choices.end());
  return found->value;
}

}  // namespace corpuscle::test
