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
  /// In three dimensions its area is a volume, and its perimeter and its edges are areas.
  struct Polygon {
    double area = 0;
    double perimeter = 0;
    double energy = 0;                             ///< with half of that of its edges
    std::vector<std::pair<size_t, double>> edges;  ///< the neighbour and the length
  };

  PlainTissue(tissue::System& system, tissue::Params params);

  /// After every point and image has been moved by a linear map.
  Polygon polygon(size_t cell, const glm::dmat3& map = glm::dmat3(1)) const;
  /// In the vertex model, a third of that on all its vertices.
  dvec3 force(size_t cell) const;

 private:
  struct Point {
    size_t cell;
    dvec3 position;
  };

  dvec3 nearest_image(dvec3 offset) const;
  /// The nearest image of the `most` nearest cells, of which the first is this one.
  std::vector<Point> around(size_t cell, size_t most) const;
  Polygon clip(const std::vector<Point>& points, size_t own, const glm::dmat3& map) const;
  /// Of the vertex model, with the vertices of the cell `moved` displaced.
  Polygon trace(size_t cell, size_t moved, dvec3 by, const glm::dmat3& map) const;
  /// Sets its energy, given the length of its free edge.
  void weigh(size_t cell, double free_length, Polygon& polygon) const;

  tissue::Tissue tissue_;
  std::vector<tissue::CellReport> reports_;  ///< only for the cells' targets
  tissue::Params params_;
};

}  // namespace corpuscle::app
