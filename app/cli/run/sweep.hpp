// A run for each of several values of a parameter, or for each combination of those of several.
#pragma once

#include <functional>

#include "app/cli/command.hpp"

namespace corpuscle::app {

/// The flags of `run` that name its files and their intervals. A sweep takes only the log's.
constexpr std::string_view output_flag_names = "every log log_every checkpoint checkpoint_every";

Parameter sweep_flag();

/// Gives a list of results. `check` throws for a run that is wrongly asked for, and is called for
/// all before the first starts.
Json run_sweep(const Invocation& invocation, const std::function<void(const Invocation&)>& check,
               const std::function<Json(const Invocation&)>& run);
std::string describe_sweep(const Json& results);

}  // namespace corpuscle::app
