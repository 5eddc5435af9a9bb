// The sizes of a region's lattice and bins, and their limits.
#include "base/error.hpp"
#include "base/strings.hpp"
#include "data/topology.hpp"
#include "ils/binned_sampler.hpp"

namespace corpuscle::ils {

Lattice lattice_over(dvec3 low, dvec3 high, double spacing) {
  // A side that is a whole number of voxels but for rounding gets no more than that.
  const dvec3 counts = glm::max(glm::ceil((high - low) / spacing - 1e-6), 1.0);
  if (counts.x * counts.y * counts.z > max_voxels ||
      std::max({counts.x, counts.y, counts.z}) > max_voxels_a_side) {
    fail(
        "The region is too large: at a res of {:g} it has {:g} x {:g} x {:g} voxels, and a map may "
        "have {} in all and {} a side. Make the box smaller, or res larger.",
        spacing, counts.x, counts.y, counts.z, with_commas(max_voxels),
        with_commas(max_voxels_a_side));
  }
  return {counts, low + spacing / 2, glm::dmat3(spacing)};
}

ImageBox ImageBox::around(const Insertion& insertion, const std::optional<Cell>& cell,
                          size_t atoms) {
  const float margin = insertion.cutoff + insertion.extent;
  ImageBox box{vec3(-margin), vec3(insertion.lattice.counts) * insertion.spacing + margin};
  if (!cell) return box;
  const glm::dmat3 to_fractions = cell->to_periodic_fractions();
  dvec3 lowest(0);
  dvec3 highest(0);
  for (int axis = 0; axis < 3; ++axis) {
    const dvec3 from = to_fractions[axis] * static_cast<double>(box.low[axis]);
    const dvec3 to = to_fractions[axis] * static_cast<double>(box.high[axis]);
    lowest += glm::min(from, to);
    highest += glm::max(from, to);
  }
  const dvec3 cells = highest - lowest + 1.0;
  constexpr double most_for_an_atom = 1e6;
  const double tries = cells.x * cells.y * cells.z;
  if (tries > most_for_an_atom || tries * static_cast<double>(atoms) > 20.0 * max_particles) {
    fail(
        "The region and its cutoff span {:.0f} x {:.0f} x {:.0f} periodic cells, which are too "
        "many. Make the box or the cutoff smaller.",
        cells.x, cells.y, cells.z);
  }
  box.edges = cell->edges;
  box.to_fractions = to_fractions;
  box.lowest_fractions = lowest;
  box.highest_fractions = highest;
  return box;
}

AtomBins AtomBins::over(const ImageBox& box, float reach, float spacing) {
  const vec3 side = glm::max(1.001F * reach * vec3(0.125F, 0.5F, 0.5F), spacing);
  return {box.low, side, 1.0F / side, glm::ceil((box.high - box.low) / side), reach};
}

void AtomCensus::admit() const {
  if (images <= max_particles) return;
  fail(
      "The region holds {} atoms with their periodic images, and the limit is {}. Make the box or "
      "the cutoff smaller.",
      with_commas(images), with_commas(max_particles));
}

}  // namespace corpuscle::ils
