#pragma once

#include "compute/buffer.hpp"
#include "cuda/primitives/runtime.hpp"
#include "surface/marching_cubes.hpp"

namespace corpuscle::cuda {

/// Marching cubes for any BrickField: it numbers the mesh and writes its triangles. Vertices are
/// left to the field's owner, who knows their normals and colours.
class Contourer {
 public:
  explicit Contourer(Device& device) : device_(device) { cases_.upload(cube_cases()); }

  /// Fills in the field's neighbours, and waits for the size of its mesh.
  MeshSize count(const BrickField& field, float isovalue, BrickKey end_key = no_key);
  /// Into a larger mesh, if something comes before.
  void write_triangles(Triangle* triangles, MeshSize before = {}) const;
  const Contour& contour() const { return contour_; }

 private:
  Device& device_;
  Buffer<CubeCase> cases_{device_};
  Buffer<RowIndex> rows_{device_};
  Buffer<MeshSize> firsts_{device_};
  Buffer<std::byte> workspace_{device_};
  Readback<MeshSize> size_;
  Contour contour_;
};

}  // namespace corpuscle::cuda
