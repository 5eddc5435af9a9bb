// The models the slow and obvious way, in double, to judge the fast ones by.
#pragma once

#include "md/system.hpp"
#include "tissue/system.hpp"

namespace corpuscle::app {

/// An atom's force, with half of the energy and the virial of its pairs and bonds.
struct PlainAtom {
  dvec3 force{0};
  double energy = 0;
  double virial = 0;
};

PlainAtom plain_atom(std::span<const md::AtomState> atoms, std::span<const TypedBond> bonds,
                     const md::Params& params, size_t atom);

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
