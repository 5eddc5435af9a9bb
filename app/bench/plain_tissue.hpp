// A tissue the slow and obvious way, in double, to judge the fast one by: polygons by clipping, and
// forces by finite differences.
#pragma once

#include "tissue/system.hpp"

namespace corpuscle::app {

class PlainTissue {
 public:
  struct Polygon {
    double area = 0;
    double perimeter = 0;
    double energy = 0;                             ///< with half of that of its edges
    std::vector<std::pair<size_t, double>> edges;  ///< the neighbour and the length
  };

  PlainTissue(tissue::System& system, dvec2 box, tissue::Params params);

  Polygon polygon(size_t cell) const;
  dvec2 force(size_t cell) const;

 private:
  struct Point {
    size_t cell;
    dvec2 position;
  };

  /// The nearest image of the `most` nearest cells, of which the first is this one.
  std::vector<Point> around(size_t cell, size_t most) const;
  Polygon clip(const std::vector<Point>& points, size_t own) const;

  std::vector<tissue::CellState> cells_;
  std::vector<tissue::CellReport> reports_;  ///< only for the cells' targets
  dvec2 box_;
  tissue::Params params_;
};

}  // namespace corpuscle::app
