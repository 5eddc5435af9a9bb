#pragma once

#include <span>

#include "pipeline/maps/map_report.hpp"

namespace corpuscle::pipeline {

Parameters site_parameters();
/// Throws if an end of the path could mean nothing in any map.
void check_path_ends(const Settings& settings);

/// Fills in the sites and the path of a report that has its map. The atoms that were sampled, if
/// any, line the sites and say where the solvent is.
void analyse_map(MapReport& report, const Settings& settings, const Frame& frame,
                 std::span<const uint32_t> atoms, const Progress& progress);

}  // namespace corpuscle::pipeline
