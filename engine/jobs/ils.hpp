#pragma once

#include "jobs/frames.hpp"
#include "molecule/forcefield/lennard_jones.hpp"
#include "pipeline/maps/map_report.hpp"

namespace corpuscle::jobs {

struct AveragedIls {
  pipeline::MapReport report;
  molecule::AtomValues::Account account;
  /// Why the average is of only some of the frames. It is empty if it is of all.
  std::string failure;
};

/// Averages the map of an ILS layer. Only the first rank gets a result. Throws if no frame was
/// done.
std::optional<AveragedIls> average_ils(const Job& job, const scene::Scene& scene,
                                       const scene::Scene::LayerItem& layer);

}  // namespace corpuscle::jobs
