#pragma once

#include <glm/mat3x3.hpp>
#include <glm/matrix.hpp>

#include <cmath>

#include "base/vector.hpp"
#include "compute/array.hpp"

namespace corpuscle {

/// The most voxels in a map: 512 cubed.
constexpr size_t max_voxels = size_t{1} << 27;
/// The most along one axis, which is the largest 3D texture that OpenGL 4.5 promises.
constexpr int max_voxels_a_side = 2048;

/// Where the voxels of a map lie. They are stored with x fastest, then y, then z.
struct Lattice {
  ivec3 counts{0};
  dvec3 origin{0};      ///< the centre of the first voxel
  glm::dmat3 steps{1};  ///< one column for each axis, right-handed

  CORPUSCLE_HD size_t size() const { return size_t{1} * counts.x * counts.y * counts.z; }
  CORPUSCLE_HD bool holds(ivec3 voxel) const {
    return voxel.x >= 0 && voxel.y >= 0 && voxel.z >= 0 && voxel.x < counts.x &&
           voxel.y < counts.y && voxel.z < counts.z;
  }
  CORPUSCLE_HD uint32_t index(ivec3 voxel) const {
    return (voxel.z * counts.y + voxel.y) * counts.x + voxel.x;
  }
  CORPUSCLE_HD ivec3 voxel(uint32_t index) const {
    return {index % counts.x, index / counts.x % counts.y, index / counts.x / counts.y};
  }

  dvec3 position(dvec3 voxel) const { return origin + steps * voxel; }
  /// The corners of the box that the voxels fill are at 0 and 1 on each axis.
  dvec3 corner(dvec3 fractions) const { return position(fractions * dvec3(counts) - 0.5); }
  double voxel_volume() const { return glm::determinant(steps); }

  bool operator==(const Lattice&) const = default;
};

/// A finite value for each voxel.
struct Grid {
  Lattice lattice;
  Array<float> values;
};

}  // namespace corpuscle
