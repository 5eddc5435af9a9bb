// Colours a mesh by the values of a map at its vertices.
#pragma once

#include <cmath>
#include <memory>

#include "data/grid.hpp"
#include "data/mesh.hpp"
#include "data/palette.hpp"

namespace corpuscle::surface {

/// Arrays are in the back end's memory.
struct MeshColouring {
  const float* values;
  Lattice lattice;
  glm::mat3 to_voxels;
  vec3 first_voxel;  ///< the position of voxel 0, in the mesh's coordinates
  Palette palette;

  /// The map's value by trilinear interpolation, or NaN outside the map.
  CORPUSCLE_HD float at(vec3 position) const {
    const vec3 last = lattice.counts - 1;
    const vec3 exact = to_voxels * (position - first_voxel);
    const vec3 place = glm::clamp(exact, vec3(0), last);
    const vec3 beyond = glm::abs(exact - place);
    if (fmaxf(beyond.x, fmaxf(beyond.y, beyond.z)) > 0.5F) return NAN;
    float sum = 0;
    for (int corner = 0; corner < 8; ++corner) {
      const vec3 voxel = glm::floor(place) + vec3(corner & 1, corner >> 1 & 1, corner >> 2);
      const vec3 weight = 1.0F - glm::abs(voxel - place);
      sum += weight.x * weight.y * weight.z * values[lattice.index(glm::min(voxel, last))];
    }
    return sum;
  }
};

class MeshColourer {
 public:
  static constexpr Rgba beyond_map = from_hex(0x808080);

  virtual ~MeshColourer() = default;
  /// The least and the greatest value. The first is the greater if the mesh lies outside the map.
  virtual vec2 range(const MeshColouring& tint, const Vertex* vertices, size_t count) = 0;
  virtual void paint(const MeshColouring& tint, vec2 ends, const Vertex* from, size_t count,
                     Vertex* to) = 0;
};

template <class Loops>
class MeshColourerOn final : public MeshColourer {
 public:
  explicit MeshColourerOn(Device& device) : loops_(device) {}

  vec2 range(const MeshColouring& tint, const Vertex* vertices, size_t count) override {
    return loops_.reduce(
        count, vec2(HUGE_VALF, -HUGE_VALF),
        [=] CORPUSCLE_HD(size_t i) {
          const float value = tint.at(vertices[i].position);
          return vec2(fminf(value, HUGE_VALF), fmaxf(value, -HUGE_VALF));
        },
        [] CORPUSCLE_HD(vec2 a, vec2 b) { return vec2(fminf(a.x, b.x), fmaxf(a.y, b.y)); });
  }

  void paint(const MeshColouring& tint, vec2 ends, const Vertex* from, size_t count,
             Vertex* to) override {
    loops_.for_each(count, [=] CORPUSCLE_HD(size_t i) {
      const float value = tint.at(from[i].position);
      to[i] = {from[i].position, from[i].normal,
               fabsf(value) < HUGE_VALF ? tint.palette.at((value - ends.x) / (ends.y - ends.x))
                                        : Rgba{beyond_map}};
    });
    loops_.finish("colouring by a map");
  }

 private:
  Loops loops_;
};

}  // namespace corpuscle::surface
