// Judges the very mesh that a benchmark timed, from samples of it.
#pragma once

#include <functional>

#include "app/bench/benchmark.hpp"
#include "data/geometry.hpp"
#include "render/gl/drawable.hpp"

namespace corpuscle::app {

/// A mesh, wherever it lies.
struct MeshView {
  Geometry geometry;
  std::function<Vertex(size_t)> vertex;
  std::function<Triangle(size_t)> triangle;

  static MeshView of(const render::Drawable& drawable);
  static MeshView of(const Geometry& geometry, GeometryMemory memory, Device& device);
};

/// For a surface of all atoms at default settings, against the untruncated sum in double. Throws if
/// its normals, colours or triangles are wrong.
void judge_surface(const MeshView& mesh, const Frame& frame, BenchmarkResult& result);
/// For an excluded surface of all atoms: a probe laid on a vertex must touch an atom, and overlap
/// none. Throws if its triangles are wrong.
void judge_excluded(const MeshView& mesh, const Frame& frame, BenchmarkResult& result);
/// Compares its column `structure` with the host's. Throws if the mesh does not follow the chains.
void judge_cartoon(const MeshView& mesh, const Frame& frame, BenchmarkResult& result);

}  // namespace corpuscle::app
