#pragma once

#include "jobs/frames.hpp"

namespace corpuscle {

/// The numbers that a scene plots, which must all be of one source.
std::vector<TimeSeries> measure_frames(const Job& job, std::span<const Plotted> plotted,
                                       Backend& backend);

}  // namespace corpuscle
