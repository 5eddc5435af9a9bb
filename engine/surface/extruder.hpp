// Meshes made by sweeping a cross-section along curves: ribbons, tubes and arrows.
#pragma once

#include <cmath>
#include <memory>

#include "compute/device.hpp"
#include "data/mesh.hpp"

namespace corpuscle::surface {

struct Section {
  vec3 place{0};
  vec3 tangent{0};       ///< the curve's derivative, which is not 0
  vec3 side{0};          ///< about the direction of its width
  vec2 size{0};          ///< half of its width and of its thickness
  float squareness = 0;  ///< from 0 for an ellipse, toward 1 for a rectangle
};

/// A cubic curve between two sections. If both are at one place, it is the flat face between them.
struct Extrusion {
  static constexpr uint32_t sides = 12;

  Section from;
  Section to;
  Rgba colour = 0;

  CORPUSCLE_HD vec3 point(float t, float angle) const {
    const bool is_flat = from.place == to.place;
    const vec3 chord = to.place - from.place;
    const vec3 square = 3.0F * chord - 2.0F * from.tangent - to.tangent;
    const vec3 cube = from.tangent + to.tangent - 2.0F * chord;
    const vec3 along = is_flat ? from.tangent : from.tangent + t * (2.0F * square + 3 * t * cube);
    const vec3 up = unit(glm::cross(along, glm::mix(from.side, to.side, t)));
    const vec2 round(cosf(angle), sinf(angle));
    const float bulge =
        1 / sqrtf(1 - glm::mix(from.squareness, to.squareness, t) * fabsf(round.x * round.y));
    const vec2 across = bulge * round * glm::mix(from.size, to.size, t);
    return (is_flat ? vec3(0) : t * (from.tangent + t * (square + t * cube))) +
           across.x * unit(glm::cross(up, along)) + across.y * up;
  }

  CORPUSCLE_HD Vertex vertex(float t, float angle) const {
    constexpr float step = 0.02F;
    const float inner = glm::clamp(t, step, 1 - step);
    const vec3 normal =
        glm::cross(unit(point(inner, angle + 5 * step) - point(inner, angle - 5 * step)),
                   unit(point(inner + step, angle) - point(inner - step, angle)));
    return {from.place + point(t, angle), pack_normal(unit(normal)), colour};
  }

  CORPUSCLE_HD static vec3 unit(vec3 vector) {
    const float largest = fmaxf(fabsf(vector.x), fmaxf(fabsf(vector.y), fabsf(vector.z)));
    return largest > 0 ? glm::normalize(vector / largest) : vec3(0, 0, 1);
  }
};

/// Any direction across a round extrusion. No axis or diagonal is parallel to the one that it uses.
CORPUSCLE_HD inline vec3 side_of(vec3 along) {
  return glm::cross(along, vec3(0.48F, 0.6F, 0.64F));
}

/// Gives extrusions to `take`, with a flat face wherever one does not start at the size at which
/// the last ended.
template <class Take>
struct Sweep {
  Take take;
  vec2 open{0};  ///< the size at which the last ended

  CORPUSCLE_HD void add(const Extrusion& next) {
    Extrusion face{next.from, next.from, next.colour};
    face.from.size = open;
    if (open != next.from.size) take(face);
    take(next);
    open = next.to.size;
  }
  /// Adds an extrusion, and closes its end.
  CORPUSCLE_HD void end_with(const Extrusion& last) {
    add(last);
    Extrusion cap{last.to, last.to, last.colour};
    cap.to.size = open = vec2(0);
    take(cap);
  }
};

struct Extrusions {
  const Extrusion* extrusions = nullptr;  ///< in the back end's memory
  size_t count = 0;
  uint32_t bands = 1;  ///< into which each is cut along its length

  CORPUSCLE_HD size_t vertices() const { return count * (bands + 1) * Extrusion::sides; }
  CORPUSCLE_HD size_t triangles() const { return count * bands * Extrusion::sides * 2; }
};

class Extruder {
 public:
  virtual ~Extruder() = default;
  virtual void write(const Extrusions& all, Vertex* vertices, Triangle* triangles) = 0;
};

template <class Loops>
class ExtruderOn final : public Extruder {
 public:
  explicit ExtruderOn(Device& device) : loops_(device) {}

  void write(const Extrusions& all, Vertex* vertices, Triangle* triangles) override {
    loops_.for_each(all.vertices(), [=] CORPUSCLE_HD(size_t i) {
      constexpr uint32_t sides = Extrusion::sides;
      const auto own = static_cast<uint32_t>(i);
      const uint32_t side = own % sides;
      const uint32_t ring = own / sides % (all.bands + 1);
      const uint32_t extrusion = own / sides / (all.bands + 1);
      vertices[i] =
          all.extrusions[extrusion].vertex(static_cast<float>(ring) / static_cast<float>(all.bands),
                                           6.2831853F * (static_cast<float>(side) + 0.5F) / sides);
      if (ring == all.bands) return;
      const uint32_t next = own - side + (side + 1) % sides;
      Triangle* pair = triangles + size_t{2} * (own - extrusion * sides);
      pair[0] = {own, next, next + sides};
      pair[1] = {own, next + sides, own + sides};
    });
    loops_.finish("sweeping");
  }

 private:
  Loops loops_;
};

}  // namespace corpuscle::surface
