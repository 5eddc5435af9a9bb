#pragma once

#include "base/error.hpp"
#include "base/parameter.hpp"
#include "compute/backend.hpp"
#include "data/states/cell_centres.hpp"

namespace corpuscle::tissue {

/// The sides that the settings give, or 0.
dvec3 given_box(const Settings& settings);

/// Decides whether a file's cells are flat and whether their edges are free, and gives them a whole
/// box. Gives the radius that the file states for them, 0 if it states none, or nothing if they are
/// confluent.
std::optional<double> settle_box(CellCentres& centres, const Settings& settings, const Warn& warn);

/// The mean area of those flat cells that others surround, or else a guess from their extent.
double inner_area(const CellCentres& centres, Backend& backend);

}  // namespace corpuscle::tissue
