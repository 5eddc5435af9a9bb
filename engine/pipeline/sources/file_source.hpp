#pragma once

#include "pipeline/source.hpp"

namespace corpuscle::pipeline {

/// A topology or a structure, and the trajectories that follow it.
const SourceKind& file_source_kind();

}  // namespace corpuscle::pipeline
