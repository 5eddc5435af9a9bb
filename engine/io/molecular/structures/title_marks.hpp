// What the title of a PDB, GRO or DCD file says, where the format has no field for it.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "data/frame.hpp"

namespace corpuscle::io {

/// Such as " pbc= TTF" for a cell with an open axis, and otherwise nothing.
std::string periodicity_mark(const std::optional<Cell>& cell);
std::optional<glm::bvec3> read_periodicity_mark(std::string_view title);

/// The time and the step as GROMACS writes them, and the periodicity.
std::string title_of(const Frame& frame);
/// Sets the time, the step and the periodicity, as far as the title states them. The frame must
/// have its cell already.
void read_title(std::string_view title, Frame& frame);

}  // namespace corpuscle::io
