#pragma once

#include "compute/buffer.hpp"
#include "surface/marching_cubes.hpp"

namespace corpuscle::surface {

/// Marching cubes for any BrickField: it numbers the mesh and writes its triangles. Vertices are
/// left to the field's owner, who knows their normals and colours.
class CpuContourer {
 public:
  explicit CpuContourer(Device& device) : rows_(device), firsts_(device) {}

  /// Fills in the field's neighbours, and gives the size of its mesh.
  MeshSize count(const BrickField& field, float isovalue, BrickKey end_key = no_key);
  /// Into a larger mesh, if something comes before.
  void write_triangles(Triangle* triangles, MeshSize before = {}) const;
  const Contour& contour() const { return contour_; }

 private:
  Buffer<RowIndex> rows_;
  Buffer<MeshSize> firsts_;
  Contour contour_;
};

}  // namespace corpuscle::surface
