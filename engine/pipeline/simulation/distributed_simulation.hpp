// A simulation that is spread over ranks, as the first of them sees it. That rank runs the window
// or the command as one process does, and each call here is an order that all ranks carry out
// together.
#pragma once

#include "pipeline/simulation/simulation.hpp"

namespace corpuscle::pipeline {

/// Opens a simulation on all the back end's ranks. Only the first rank calls it.
std::unique_ptr<Simulation> lead_simulation(const SourceKind& kind, const Settings& settings,
                                            Backend& backend, const Warn& warn, Progress& progress);
/// Ends follow_orders() on the other ranks. The first rank calls it once its simulations are gone.
void dismiss_followers(Communicator& ranks);

/// All that the other ranks do, until they are dismissed. Failures are the first rank's to report.
/// They open the same kind of back end as the first rank, and only if they need one.
void follow_orders(Communicator& ranks, const SourceKind& (*kind_named)(std::string_view),
                   const std::function<std::unique_ptr<Backend>(const std::string&)>& open_backend);

}  // namespace corpuscle::pipeline
