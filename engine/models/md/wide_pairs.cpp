#include <algorithm>

#include "compute/wide_vectors.hpp"
#include "md/forces.hpp"

namespace corpuscle::md {

CORPUSCLE_WIDE_VECTORS vec3 wide_pair_force(const MdForces& forces, const MdAtoms& atoms,
                                            uint32_t atom) {
  constexpr uint32_t most = 128;
  const AtomSpot own = atoms.spots[atom];
  const Quad* list = atoms.list(atom);
  const PairLaw* params = forces.pairs + own.type * forces.types;
  const float part_x = atoms.part.x;
  const float part_y = atoms.part.y;
  const float part_z = atoms.part.z;
  const float cutoff_squared = forces.cutoff_squared;
  float x = 0;
  float y = 0;
  float z = 0;
  for (uint32_t first = 0, quads = atoms.quad_counts[atom]; first < quads; first += most / 4) {
    // Gathered first, so that the arithmetic runs over plain arrays.
    const uint32_t gathered = std::min(most, 4 * (quads - first));
    const uint32_t count = (gathered + 7) / 8 * 8;
    AtomSpot spots[most];
    for (uint32_t k = 0; k < gathered; k += 4) {
      const Quad quad = list[(first + k / 4) * MdAtoms::tile];
      for (uint32_t j = 0; j < 4; ++j) spots[k + j] = atoms.spots[quad.atoms[j]];
    }
    std::fill(spots + gathered, spots + count, own);
    float sigmas[most];
    float epsilons[most];
    for (uint32_t k = 0; k < count; ++k) {
      sigmas[k] = params[0].sigma_squared;
      epsilons[k] = params[0].epsilon24;
    }
    for (uint32_t k = 0; k < count && forces.types > 1; ++k) {
      sigmas[k] = params[spots[k].type].sigma_squared;
      epsilons[k] = params[spots[k].type].epsilon24;
    }
#pragma omp simd reduction(+ : x, y, z)
    for (uint32_t k = 0; k < count; ++k) {
      const float dx = static_cast<float>(static_cast<int32_t>(spots[k].x - own.x)) * part_x;
      const float dy = static_cast<float>(static_cast<int32_t>(spots[k].y - own.y)) * part_y;
      const float dz = static_cast<float>(static_cast<int32_t>(spots[k].z - own.z)) * part_z;
      const float squared = dx * dx + dy * dy + dz * dz;
      const float inverse = squared < cutoff_squared && squared > 0 ? 1 / squared : 0;
      const float push = PairLaw::virial(epsilons[k], PairLaw::sixth(sigmas[k], inverse)) * inverse;
      x -= push * dx;
      y -= push * dy;
      z -= push * dz;
    }
  }
  return {x, y, z};
}

}  // namespace corpuscle::md
