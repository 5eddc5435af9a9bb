// Keeps the part of a mesh that is near some particles.
#pragma once

#include "compute/atomics.hpp"
#include "data/frame.hpp"
#include "neighbours/neighbour_finder.hpp"
#include "surface/quicksurf.hpp"

namespace corpuscle::surface {

/// Arrays are in the back end's memory.
struct Trimming {
  Vertex* vertices;  ///< Those on the rim are moved.
  const Triangle* triangles;
  MeshSize size;
  float distance;
  float spacing;  ///< about the length of the mesh's edges
  /// Whether a darker copy faces the other way, so that the open mesh is seen from behind too.
  bool is_two_sided;
};

class MeshTrimmer {
 public:
  virtual ~MeshTrimmer() = default;
  /// Counts the part that is kept. The mesh must have a triangle, and `near` a particle.
  virtual MeshSize count(const Trimming& mesh, const Frame& frame, const Array<uint32_t>& near) = 0;
  virtual void write(Vertex* vertices, Triangle* triangles) = 0;
};

template <class Loops>
class MeshTrimmerOn final : public MeshTrimmer {
 public:
  explicit MeshTrimmerOn(Device& device) : device_(device) {}

  MeshSize count(const Trimming& mesh, const Frame& frame, const Array<uint32_t>& near) override {
    const neighbours::NeighbourSearch search = finder_.build(frame, near);
    uint8_t* is_near = is_near_.resize(mesh.size.vertices);
    uint32_t* vertex_ends = vertex_ends_.resize(mesh.size.vertices);
    uint32_t* triangle_ends = triangle_ends_.resize(mesh.size.triangles);
    loops_.for_each(mesh.size.vertices, [=] CORPUSCLE_HD(size_t i) {
      constexpr float most_cells = 2;
      Vertex& vertex = mesh.vertices[i];
      const float reach = mesh.distance + 2 * mesh.spacing;
      float least = reach * reach;
      vec3 way(0);
      is_near[i] = search.any_near(search.wrapped(vertex.position), least, most_cells,
                                   [&](const neighbours::Neighbour& each) {
                                     if (each.squared_distance < least) way = each.offset;
                                     least = glm::min(least, each.squared_distance);
                                     return least <= mesh.distance * mesh.distance;
                                   });
      vertex_ends[i] = 0;
      if (is_near[i] != 0 || way == vec3(0)) return;
      // A vertex just beyond slides along the surface to the rim, which is then smooth.
      const vec3 normal = unpack_normal(vertex.normal);
      const vec3 along = glm::normalize(way) - glm::dot(glm::normalize(way), normal) * normal;
      const float slope = glm::max(glm::length(along), 1e-3F);
      vertex.position +=
          along / slope * glm::min((sqrtf(least) - mesh.distance) / slope, 1.2F * mesh.spacing);
    });
    loops_.for_each(mesh.size.triangles, [=] CORPUSCLE_HD(size_t i) {
      const Triangle own = mesh.triangles[i];
      triangle_ends[i] = is_near[own.x] | is_near[own.y] | is_near[own.z];
      for (int k = 0; k < 3 && triangle_ends[i] != 0; ++k)
        exchange_atomically(vertex_ends[own[k]], 1);
    });
    loops_.running_sum(vertex_ends, mesh.size.vertices);
    loops_.running_sum(triangle_ends, mesh.size.triangles);
    mesh_ = mesh;
    kept_ = {loops_.fetch(vertex_ends + mesh.size.vertices - 1),
             loops_.fetch(triangle_ends + mesh.size.triangles - 1)};
    return mesh.is_two_sided ? kept_ + kept_ : kept_;
  }

  void write(Vertex* vertices, Triangle* triangles) override {
    const Trimming mesh = mesh_;
    const MeshSize kept = kept_;
    const uint32_t* vertex_ends = vertex_ends_.data();
    const uint32_t* triangle_ends = triangle_ends_.data();
    loops_.for_each(mesh.size.vertices, [=] CORPUSCLE_HD(size_t i) {
      const uint32_t place = i == 0 ? 0 : vertex_ends[i - 1];
      if (place == vertex_ends[i]) return;
      const Vertex own = mesh.vertices[i];
      vertices[place] = own;
      if (!mesh.is_two_sided) return;
      const vec3 inward = -unpack_normal(own.normal);
      vertices[kept.vertices + place] = {own.position + 0.02F * mesh.spacing * inward,
                                         pack_normal(inward),
                                         pack_colour(0.8F * unpack_colour(own.colour))};
    });
    loops_.for_each(mesh.size.triangles, [=] CORPUSCLE_HD(size_t i) {
      const uint32_t place = i == 0 ? 0 : triangle_ends[i - 1];
      if (place == triangle_ends[i]) return;
      const Triangle from = mesh.triangles[i];
      const Triangle own =
          Triangle(vertex_ends[from.x], vertex_ends[from.y], vertex_ends[from.z]) - 1U;
      triangles[place] = own;
      if (mesh.is_two_sided)
        triangles[kept.triangles + place] =
            Triangle(own.x, own.z, own.y) + static_cast<uint32_t>(kept.vertices);
    });
    loops_.finish("trimming a surface");
  }

 private:
  Device& device_;
  Loops loops_{device_};
  neighbours::NeighbourFinder<Loops> finder_{device_};
  Buffer<uint8_t> is_near_{device_};
  Buffer<uint32_t> vertex_ends_{device_};
  Buffer<uint32_t> triangle_ends_{device_};
  Trimming mesh_{};
  MeshSize kept_;
};

}  // namespace corpuscle::surface
