// Frames whose particles lie in one plane of z.
#pragma once

#include "pipeline/source.hpp"

namespace corpuscle::pipeline {

/// Whether it looks like a tissue: flat, periodic in x and y alone, and of no element.
bool is_monolayer(const Frame& frame);
/// Whether it is a table of points in a plane that have no masses, as image analysis gives.
bool is_table_of_cells(const Frame& frame);
Units monolayer_units(const Frame& frame);

/// A frame's particles in a periodic rectangle. Along an axis that does not repeat, the rectangle
/// has a margin. It is filled with further points, as are large gaps, to bound the outer cells.
struct FlatPoints {
  dvec2 box;
  dvec3 corner;
  std::vector<Spot> spots;
};

/// Throws if the frame is not flat, or its periodic cell is no rectangle.
FlatPoints flat_points(const Frame& frame);

}  // namespace corpuscle::pipeline
