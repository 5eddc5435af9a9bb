// The local deformation of Falk and Langer (1998), and the strain of Shimizu, Ogata and Li (2007).
#pragma once

#include <glm/matrix.hpp>

#include "analysis/kernel.hpp"
#include "analysis/travel_kernels.hpp"
#include "neighbours/neighbour_search.hpp"

namespace corpuscle::analysis {

/// Finds the present position and the displacement of each point of a search in the reference
/// frame.
struct GatherMoved {
  const neighbours::SearchPoint* points;
  const Whereabouts* start;
  const Whereabouts* now;
  const vec3* positions;
  neighbours::SearchPoint* moved;  ///< where each is in the frame, and its row there
  vec3* displacements;

  CORPUSCLE_HD void operator()(size_t slot) const {
    const uint32_t i = points[slot].index;
    const Whereabouts place = now[i];
    moved[slot] = {positions[place.row], place.row};
    displacements[place.row] = place.unwrapped() - start[i].unwrapped();
  }
};

struct FitDeformation {
  neighbours::NeighbourSearch search;  ///< in the reference frame
  const neighbours::SearchPoint* moved;
  float squared_cutoff;
  glm::mat3 edges;  ///< of the present cell
  glm::mat3 to_fractions;
  bool is_flat;
  float* shears;
  float* volumetrics;
  float* d2mins;

  CORPUSCLE_HD void operator()(size_t slot) const {
    const neighbours::SearchPoint own = moved[slot];
    // Sums over the neighbours, of their offsets in the reference and of the changes of those.
    glm::mat3 offsets(0);
    glm::mat3 changes(0);
    float squares = 0;
    search.any_around(slot, squared_cutoff, HUGE_VALF, [&](const neighbours::Neighbour& each) {
      vec3 change = moved[each.slot].position - own.position - each.offset;
      const vec3 cells = to_fractions * change;
      change -= edges * vec3(rintf(cells.x), rintf(cells.y), rintf(cells.z));
      offsets += glm::outerProduct(each.offset, each.offset);
      changes += glm::outerProduct(change, each.offset);
      squares += glm::dot(change, change);
      return false;
    });
    const float size = offsets[0][0] + offsets[1][1] + offsets[2][2];
    offsets /= size;
    if (is_flat) offsets[2][2] = 0.5F;
    // Neighbours on a line or in a plane do not fix a deformation.
    if (!(glm::determinant(offsets) > 1e-6F)) {
      shears[own.index] = volumetrics[own.index] = d2mins[own.index] = 0;
      return;
    }
    const glm::mat3 gradient = changes / size * glm::inverse(offsets);
    glm::mat3 strain =
        0.5F * (gradient + glm::transpose(gradient) + glm::transpose(gradient) * gradient);
    const int axes = is_flat ? 2 : 3;
    const float mean = (strain[0][0] + strain[1][1] + strain[2][2]) / static_cast<float>(axes);
    float traceless = 0;
    for (int k = 0; k < 3; ++k) {
      if (k < axes) strain[k][k] -= mean;
      traceless += glm::dot(strain[k], strain[k]);
      squares -= glm::dot(gradient[k], changes[k]);
    }
    shears[own.index] = sqrtf(traceless / 2);
    volumetrics[own.index] = mean;
    d2mins[own.index] = glm::max(squares, 0.0F);
  }
};

template <class Loops>
void provide_strain(Backend& backend) {
  provide_kernels<Loops, GatherMoved, FitDeformation>(backend);
}

}  // namespace corpuscle::analysis
