#pragma once

#include "pipeline/source.hpp"

namespace corpuscle::pipeline {

/// A topology or a structure, and the trajectories that follow it.
const SourceKind& file_source_kind();

/// Files of gravitating bodies, each of which is a frame. `settings` are those of a source of
/// files.
std::shared_ptr<Source> open_snapshots(const Settings& settings, Backend& backend, const Warn& warn,
                                       Progress& progress);

}  // namespace corpuscle::pipeline
