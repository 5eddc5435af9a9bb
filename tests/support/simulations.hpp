#pragma once

#include "pipeline/simulation/simulation.hpp"
#include "support/fixtures.hpp"

namespace corpuscle::test {

/// As `run` opens them.
std::unique_ptr<Simulation> open_run(const SourceKind& kind, Backend& backend,
                                     std::vector<Assignment> values,
                                     const Warn& warn = ignore_warning);
std::unique_ptr<Simulation> open_md(Backend& backend, std::vector<Assignment> values,
                                    const Warn& warn = ignore_warning);
Settings md_settings(std::vector<Assignment> values);

void advance(Simulation& simulation, int64_t steps);
double reading(Simulation& simulation, std::string_view name);
Value choice(const Simulation& simulation, std::string_view name);

}  // namespace corpuscle::test
