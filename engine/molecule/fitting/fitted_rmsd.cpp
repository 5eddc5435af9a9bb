#include <cmath>

#include "base/error.hpp"
#include "molecule/fitting/fit.hpp"

namespace corpuscle::molecule {

FittedRmsd::FittedRmsd(PairedAtoms atoms, const Frame& reference, std::span<const uint32_t> fitted,
                       dvec3 centre)
    : atoms_(std::move(atoms.own)) {
  if (atoms_.empty()) fail("The selection of the RMSD chooses no atom.");
  PlacedAtoms anchor = molecules_.gathered(reference, fitted);
  if (reference.cell) {
    const dvec3 way = anchor.centroid() - centre;
    anchor.shift_by(reference.cell->nearest_image(way) - way);
  }
  PlacedAtoms placed = molecules_.gathered(reference, atoms.reference);
  placed.shift_by(placed.shift_toward(anchor, placed.centroid(), centre, reference.cell));
  targets_ = std::move(placed.positions);
}

double FittedRmsd::of(const Frame& frame) {
  const PlacedAtoms placed = molecules_.whole(frame, atoms_);
  std::vector<dvec3> shifts(placed.molecules.size(), dvec3(0));
  for (size_t k = 0; k < placed.molecule_of.size(); ++k)
    shifts[placed.molecule_of[k]] += placed.positions[k] - targets_[k];
  for (size_t m = 0; m < shifts.size(); ++m) {
    const dvec3 mean_way = shifts[m] / static_cast<double>(placed.molecules[m].count);
    shifts[m] = frame.cell->nearest_image(mean_way) - mean_way;
  }
  double squares = 0;
  for (size_t k = 0; k < atoms_.size(); ++k) {
    const dvec3 way = placed.positions[k] - targets_[k] +
                      (shifts.empty() ? dvec3(0) : shifts[placed.molecule_of[k]]);
    squares += glm::dot(way, way);
  }
  return std::sqrt(squares / static_cast<double>(atoms_.size()));
}

}  // namespace corpuscle::molecule
