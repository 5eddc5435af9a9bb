#include "molecule/periodic/periodic_molecules.hpp"

#include <glm/gtc/constants.hpp>
#include <glm/trigonometric.hpp>

#include <algorithm>
#include <numeric>
#include <unordered_map>

#include "molecule/attributes.hpp"
#include "molecule/periodic/circular_mean.hpp"

namespace corpuscle::molecule {
namespace {

using Molecule = PlacedAtoms::Molecule;

/// The mean squared distance of the molecules from their mean, if each is moved by its shift.
double spread(const std::vector<Molecule>& molecules, const std::vector<dvec3>& shifts) {
  double count = 0;
  double squares = 0;
  dvec3 sum(0);
  for (size_t k = 0; k < molecules.size(); ++k) {
    const dvec3 place = molecules[k].centroid() + shifts[k] - molecules[0].centroid();
    const double weight = molecules[k].count;
    count += weight;
    sum += weight * place;
    squares += weight * glm::dot(place, place);
  }
  return squares / count - glm::dot(sum, sum) / (count * count);
}

/// The shifts to the images about the circular mean, of which most are zero.
std::vector<dvec3> shifts_to_gather(const std::vector<Molecule>& molecules, const Cell& cell) {
  const glm::dmat3 to_fractions = cell.to_periodic_fractions();
  double count = 0;
  dvec3 cosines(0);
  dvec3 sines(0);
  for (const Molecule& each : molecules) {
    const dvec3 angles = glm::two_pi<double>() * (to_fractions * each.centroid());
    const double weight = each.count;
    count += weight;
    cosines += weight * glm::cos(angles);
    sines += weight * glm::sin(angles);
  }
  const CircularMean mean(cosines / count, sines / count);
  const bool to_nearest = mean.exists == dvec3(1) && glm::all(cell.periodic);
  std::vector<dvec3> shifts;
  shifts.reserve(molecules.size());
  dvec3 mean_cells(0);
  for (const Molecule& each : molecules) {
    const dvec3 way = cell.edges * (to_fractions * each.centroid() - mean.fractions);
    const dvec3 cells =
        mean.exists *
        glm::round(to_fractions * (to_nearest ? cell.nearest_image(way) - way : -way));
    shifts.push_back(cells);
    mean_cells += cells * (each.count / count);
  }
  for (dvec3& each : shifts) each = cell.edges * (each - glm::floor(mean_cells + 0.5));
  return shifts;
}

}  // namespace

dvec3 PlacedAtoms::centroid() const {
  return std::accumulate(positions.begin(), positions.end(), dvec3(0)) /
         static_cast<double>(positions.size());
}

void PlacedAtoms::shift_by(dvec3 shift) {
  for (dvec3& position : positions) position += shift;
  for (Molecule& each : molecules) each.shift += shift;
}

dvec3 PlacedAtoms::shift_toward(const PlacedAtoms& others, dvec3 centre, dvec3 others_centre,
                                const std::optional<Cell>& cell) const {
  if (molecules.empty()) return dvec3(0);
  std::unordered_map<uint32_t, dvec3> shifts;
  for (const Molecule& each : others.molecules) shifts[each.root] = each.shift;
  for (const Molecule& each : molecules) {
    if (const auto* shared = find_in(shifts, each.root)) return *shared - each.shift;
  }
  return cell->nearest_image(centre - others_centre) - (centre - others_centre);
}

PlacedAtoms PeriodicMolecules::whole(const Frame& frame, std::span<const uint32_t> atoms) {
  const std::span<const vec3> stored = need_positions(frame);
  PlacedAtoms placed;
  placed.positions.reserve(atoms.size());
  for (const uint32_t i : atoms) placed.positions.push_back(frame.origin + dvec3(stored[i]));
  if (!frame.is_periodic()) return placed;
  if (topology_ != frame.topology) {
    forest_ = molecule_forest(frame);
    visits_.assign(forest_.size(), {});
    topology_ = frame.topology;
  }

  ++turn_;
  const glm::dmat3& edges = frame.cell->edges;
  const glm::mat3 to_fractions = frame.cell->to_periodic_fractions();
  std::vector<dvec3> summed_cells;
  std::vector<uint32_t> path;
  placed.molecule_of.reserve(atoms.size());
  for (size_t k = 0; k < atoms.size(); ++k) {
    for (uint32_t i = atoms[k]; visits_[i].turn != turn_; i = forest_[i].parent) {
      visits_[i].turn = turn_;
      path.push_back(i);
    }
    for (; !path.empty(); path.pop_back()) {
      const uint32_t i = path.back();
      const uint32_t parent = forest_[i].parent;
      if (parent == i) {
        visits_[i] = {turn_, vec3(0), static_cast<uint32_t>(placed.molecules.size())};
        placed.molecules.push_back({i});
        summed_cells.emplace_back(0);
        continue;
      }
      visits_[i] = visits_[parent];
      visits_[i].cells += glm::floor(to_fractions * (stored[parent] - stored[i]) + 0.5F);
    }
    const Visit& visit = visits_[atoms[k]];
    Molecule& molecule = placed.molecules[visit.molecule];
    placed.molecule_of.push_back(visit.molecule);
    ++molecule.count;
    molecule.sum += placed.positions[k] + edges * dvec3(visit.cells);
    summed_cells[visit.molecule] += visit.cells;
  }
  for (size_t m = 0; m < summed_cells.size(); ++m) {
    summed_cells[m] =
        glm::floor(summed_cells[m] / static_cast<double>(placed.molecules[m].count) + 0.5);
    placed.molecules[m].shift = -(edges * summed_cells[m]);
  }
  for (size_t k = 0; k < atoms.size(); ++k) {
    const dvec3 cells = dvec3(visits_[atoms[k]].cells) - summed_cells[placed.molecule_of[k]];
    placed.positions[k] += edges * cells;
    placed.has_moved = placed.has_moved || cells != dvec3(0);
  }
  return placed;
}

PlacedAtoms PeriodicMolecules::gathered(const Frame& frame, std::span<const uint32_t> atoms) {
  PlacedAtoms placed = whole(frame, atoms);
  std::vector<Molecule>& molecules = placed.molecules;
  if (molecules.size() < 2 || frame.is_unwrapped) return placed;
  const std::vector<dvec3> shifts = shifts_to_gather(molecules, *frame.cell);
  // The circular mean of a hollow shell that nearly fills a skewed cell can lie outside it.
  if (spread(molecules, shifts) >= spread(molecules, std::vector(shifts.size(), dvec3(0))))
    return placed;
  for (size_t m = 0; m < molecules.size(); ++m) molecules[m].shift += shifts[m];
  for (size_t k = 0; k < atoms.size(); ++k) placed.positions[k] += shifts[placed.molecule_of[k]];
  placed.has_moved = true;
  return placed;
}

Array<vec3> PeriodicMolecules::with_gathered(const Frame& frame, std::span<const uint32_t> atoms) {
  if (!frame.is_periodic()) return frame.positions;
  const PlacedAtoms placed = gathered(frame, atoms);
  if (!placed.has_moved) return frame.positions;
  std::vector<vec3> positions(frame.positions.host().begin(), frame.positions.host().end());
  for (size_t k = 0; k < atoms.size(); ++k)
    positions[atoms[k]] = placed.positions[k] - frame.origin;
  return Array(std::move(positions));
}

}  // namespace corpuscle::molecule
