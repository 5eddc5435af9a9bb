// Measures Voronoi cells, and makes meshes of them.
#pragma once

#include "analysis/voronoi_space.hpp"
#include "compute/backend.hpp"
#include "data/particle_view.hpp"
#include "neighbours/cell_loop.hpp"
#include "surface/quicksurf.hpp"

namespace corpuscle::analysis {

struct MeasureCells {
  template <int Capacity>
  using Room = neighbours::ConvexCell::Room<Capacity>;

  VoronoiSpace space;
  float* volumes;
  float* faces;

  template <int Capacity>
  CORPUSCLE_HD bool operator()(uint32_t slot, Room<Capacity>& room) const {
    neighbours::ConvexCell cell(room);
    const VoronoiSpace::Cutting cutting = space.cut_out(slot, cell);
    const neighbours::SearchPoint own = space.search.points[slot];
    float volume = 0;
    int shared_faces = 0;
    cell.for_each_face([&](int face) {
      const vec3 first = cell.corner(face / 4);
      vec3 area(0);
      int edges = 0;
      cell.for_each_edge(face, [&](vec3 from, vec3 to) {
        area += glm::cross(from - first, to - first);
        if (glm::dot(to - from, to - from) >= cutting.shortest_edge * cutting.shortest_edge)
          ++edges;
      });
      volume += glm::dot(first, area) / 6;
      if (edges >= 3 && !space.is_on_wall(cell, face, own.position, cutting.rounding))
        ++shared_faces;
    });
    volumes[own.index] = fabsf(volume);
    faces[own.index] = static_cast<float>(shared_faces);
    return !cell.has_overflowed();
  }
};

/// Each face is a fan of triangles, with vertices of its own. Without a mesh it only counts.
struct MeshCells {
  template <int Capacity>
  using Room = neighbours::ConvexCell::Room<Capacity>;

  VoronoiSpace space;
  ParticleView shown;
  float scale;
  const uint32_t* places;    ///< by particle of the frame, its place among those shown
  surface::MeshSize* sizes;  ///< by slot; when a mesh is written, their running sums
  Vertex* vertices = nullptr;
  Triangle* triangles = nullptr;

  template <int Capacity>
  CORPUSCLE_HD bool operator()(uint32_t slot, Room<Capacity>& room) const {
    const uint32_t place = places[space.search.points[slot].index];
    neighbours::ConvexCell cell(room);
    if (place < shown.count) space.cut_out(slot, cell);
    surface::MeshSize at = vertices == nullptr || slot == 0 ? surface::MeshSize{} : sizes[slot - 1];
    cell.for_each_face([&](int face) {
      const vec3 first = cell.corner(face / 4);
      vec3 area(0);
      cell.for_each_edge(face,
                         [&](vec3 from, vec3 to) { area += glm::cross(from - first, to - first); });
      const float size = glm::length(area);
      const uint32_t normal = pack_normal(size > 0 ? area / size : vec3(0, 0, 1));
      const uint64_t hub = at.vertices;
      cell.for_each_edge(face, [&](vec3 corner, vec3) {
        const bool ends_triangle = at.vertices >= hub + 2;
        if (vertices != nullptr) {
          vertices[at.vertices] = {shown.position(place) + scale * corner, normal,
                                   shown.colours[place]};
          if (ends_triangle) triangles[at.triangles] = Triangle(hub, at.vertices - 1, at.vertices);
        }
        at = at + surface::MeshSize{1, ends_triangle ? 1U : 0U};
      });
    });
    if (vertices == nullptr) sizes[slot] = at;
    return !cell.has_overflowed();
  }
};

class VoronoiCutter {
 public:
  virtual ~VoronoiCutter() = default;

  virtual void measure(const MeasureCells& job, const Progress& progress) = 0;
  /// Counts a mesh of the cells of some particles, each scaled about its particle.
  virtual surface::MeshSize count(const VoronoiSpace& space, const ParticleView& shown,
                                  size_t particles, float scale, const Progress& progress) = 0;
  /// Writes that mesh. The space and the particles must still exist.
  virtual void write(Vertex* vertices, Triangle* triangles) = 0;
};

template <class Loops>
class VoronoiCutterOn final : public VoronoiCutter {
 public:
  explicit VoronoiCutterOn(Device& device)
      : loops_(device), cells_(device), places_(device), sizes_(device) {}

  void measure(const MeasureCells& job, const Progress& progress) override {
    cells_.run(job.space.search.count, job, progress);
  }

  surface::MeshSize count(const VoronoiSpace& space, const ParticleView& shown, size_t particles,
                          float scale, const Progress& progress) override {
    const size_t count = space.search.count;
    uint32_t* places = places_.resize(particles);
    loops_.for_each(particles, [=] CORPUSCLE_HD(size_t i) { places[i] = UINT32_MAX; });
    loops_.for_each(shown.count, [=] CORPUSCLE_HD(size_t k) { places[shown.indices[k]] = k; });
    mesh_ = {space, shown, scale, places, sizes_.resize(count)};
    cells_.run(count, *mesh_, progress);
    loops_.running_sum(mesh_->sizes, count);
    return loops_.fetch(mesh_->sizes + count - 1);
  }

  void write(Vertex* vertices, Triangle* triangles) override {
    mesh_->vertices = vertices;
    mesh_->triangles = triangles;
    cells_.run(mesh_->space.search.count, *mesh_, unwatched());
  }

 private:
  Loops loops_;
  neighbours::CellLoop<Loops> cells_;
  Buffer<uint32_t> places_;
  Buffer<surface::MeshSize> sizes_;
  std::optional<MeshCells> mesh_;
};

template <class Loops>
void provide_voronoi(Backend& backend) {
  backend.provide<VoronoiCutter, VoronoiCutterOn<Loops>>();
}

}  // namespace corpuscle::analysis
