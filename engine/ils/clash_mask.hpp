// A bit for each sample in a slab of voxels, set where an atom rules the sample out.
#pragma once

#include <cstdint>

#include "base/vector.hpp"

namespace corpuscle::ils {

struct ClashMask {
  ivec3 first;  ///< the slab's samples run from here
  ivec3 last;   ///< to here, inclusive
  float spacing;
  uint32_t* words = nullptr;

  /// A sphere, measured in samples, with the rows of the slab that it may reach.
  struct Sphere {
    vec3 centre;
    float squared_radius;
    ivec3 low;
    ivec3 high;
  };

  CORPUSCLE_HD int words_in_row() const { return last.x / 32 + 1; }
  CORPUSCLE_HD size_t row_start(int y, int z) const {
    return (size_t{1} * (z - first.z) * (last.y + 1) + y) * words_in_row();
  }
  CORPUSCLE_HD size_t size() const { return row_start(0, last.z + 1); }
  CORPUSCLE_HD bool is_free(ivec3 sample) const {
    return (words[row_start(sample.y, sample.z) + sample.x / 32] >> (sample.x % 32) & 1) == 0;
  }

  CORPUSCLE_HD Sphere sphere(vec3 position, float radius) const {
    const vec3 centre = position / spacing - 0.5F;
    radius /= spacing;
    return {centre, radius * radius,
            glm::clamp(glm::ceil(centre - radius), vec3(first), vec3(last + 1)),
            glm::clamp(glm::floor(centre + radius), vec3(first - 1), vec3(last))};
  }

  /// Calls `set(word, bits)` for the samples of one row that lie within a sphere.
  template <class Set>
  CORPUSCLE_HD void mark(const Sphere& sphere, int y, int z, Set set) const {
    const float dy = y - sphere.centre.y;
    const float dz = z - sphere.centre.z;
    const float squared = sphere.squared_radius - dy * dy - dz * dz;
    if (squared <= 0) return;
    const float half = sqrtf(squared);
    const int from = glm::max(static_cast<int>(ceilf(sphere.centre.x - half)), sphere.low.x);
    const int to = glm::min(static_cast<int>(floorf(sphere.centre.x + half)), sphere.high.x);
    for (int x = from; x <= to; x = (x | 31) + 1) {
      const uint32_t bits = ~0U >> (31 - glm::min(to - x, 31)) << (x % 32);
      set(words[row_start(y, z) + x / 32], bits);
    }
  }
};

}  // namespace corpuscle::ils
