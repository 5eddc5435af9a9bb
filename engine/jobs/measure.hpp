#pragma once

#include "jobs/frames.hpp"

namespace corpuscle::jobs {

/// The numbers that a scene plots, which must all be of one source.
std::vector<pipeline::TimeSeries> measure_frames(const Job& job,
                                                 std::span<const pipeline::Plotted> plotted,
                                                 Backend& backend);

}  // namespace corpuscle::jobs
