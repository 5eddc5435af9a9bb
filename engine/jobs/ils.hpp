#pragma once

#include "jobs/frames.hpp"
#include "molecule/forcefield/lennard_jones.hpp"
#include "pipeline/maps/map_report.hpp"

namespace corpuscle {

struct AveragedIls {
  MapReport report;
  AtomValues::Account account;
  /// Why the average is of only some of the frames. It is empty if it is of all.
  std::string failure;
};

/// Averages the map of an ILS layer. Only the first rank gets a result. Throws if no frame was
/// done.
std::optional<AveragedIls> average_ils(const Job& job, const Scene& scene,
                                       const Scene::LayerItem& layer);

}  // namespace corpuscle
