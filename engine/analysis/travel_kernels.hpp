#pragma once

#include <cstdint>

#include "data/cell.hpp"
#include "data/rows.hpp"

namespace corpuscle::analysis {

/// Where a particle of a reference frame is in another, measured from zero.
struct Whereabouts {
  dvec3 stored;  ///< as the latest frame that has it gives it
  dvec3 shift;   ///< what its crossings of the cell add to that
  uint32_t row;  ///< in the frame, or `no_row`

  CORPUSCLE_HD dvec3 unwrapped() const { return stored + shift; }
};

/// Takes the particles of a reference on to a frame.
struct FollowParticles {
  const vec3* positions;
  dvec3 origin;
  const uint32_t* rows;       ///< null if they are the reference's
  const Whereabouts* before;  ///< null at the reference itself
  const float* flags[3];      ///< null without image flags
  bool takes_shortest_way;
  glm::dmat3 edges;
  glm::dmat3 to_fractions;
  dvec3 repeats;
  double sure_squared;  ///< Under this squared length, a vector is its own minimum image.
  Whereabouts* now;

  CORPUSCLE_HD void operator()(size_t i) const {
    const uint32_t row = rows != nullptr ? rows[i] : i;
    if (row == no_row) {
      now[i] = {before[i].stored, before[i].shift, no_row};
      return;
    }
    Whereabouts found{origin + dvec3(positions[row]), dvec3(0), row};
    for (int axis = 0; axis < 3; ++axis) {
      if (flags[axis] != nullptr && fabsf(flags[axis][row]) < 1e9F)
        found.shift += double{flags[axis][row]} * edges[axis];
    }
    if (takes_shortest_way) {
      const dvec3 way = found.stored - before[i].stored;
      dvec3 shortest = way - edges * glm::floor(to_fractions * way + 0.5);
      if (glm::dot(shortest, shortest) > sure_squared)
        shortest = shortest_image(shortest, edges, to_fractions, repeats);
      found.shift = before[i].shift + (shortest - way);
    }
    now[i] = found;
  }
};

}  // namespace corpuscle::analysis
