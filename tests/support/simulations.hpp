#pragma once

#include "pipeline/simulation/simulation.hpp"
#include "support/fixtures.hpp"

namespace corpuscle::test {

/// As `run` opens them.
std::unique_ptr<pipeline::Simulation> open_run(const pipeline::SourceKind& kind, Backend& backend,
                                               std::vector<Assignment> values,
                                               const Warn& warn = ignore_warning);
std::unique_ptr<pipeline::Simulation> open_md(Backend& backend, std::vector<Assignment> values,
                                              const Warn& warn = ignore_warning);
Settings md_settings(std::vector<Assignment> values);

void advance(pipeline::Simulation& simulation, int64_t steps);
double reading(pipeline::Simulation& simulation, std::string_view name);
Value choice(const pipeline::Simulation& simulation, std::string_view name);

}  // namespace corpuscle::test
