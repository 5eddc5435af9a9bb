#pragma once

#include "jobs/frames.hpp"

namespace corpuscle::jobs {

/// Runs one of a scene's modifiers, and gives each of its scalars over the frames. A CSV file gets
/// its table, an extended XYZ file the particles with their columns, and one without a name
/// nothing.
std::vector<pipeline::TimeSeries> analyse_frames(const Job& job, const scene::Scene& scene,
                                                 const scene::Scene::ModifierItem& modifier,
                                                 io::OutputFile& file);

}  // namespace corpuscle::jobs
