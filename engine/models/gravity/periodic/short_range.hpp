// The part of periodic gravity that ends at the cutoff.
#pragma once

#include "gravity/packet_walk.hpp"
#include "gravity/periodic/split.hpp"

namespace corpuscle::gravity {

/// It adds to `fields`, which are by place in the tree. Lengths are in the tree's units.
struct ShortRange {
  Tree tree;
  TargetList targets;
  vec3 sides;
  ForceSplit<float> split;
  float squared_angle;  ///< A cell's radius over its distance, below which it is a quadrupole.
  vec2 units;           ///< of acceleration and of potential
  vec4* fields;

  CORPUSCLE_HD void operator()(size_t thread) const {
    const uint32_t own = targets.place_of(thread);
    const TreeBody body = tree.bodies[own];
    // The mesh lets a body feel its own smooth part.
    vec4 sum(0, 0, 0, -body.mass * split.smooth<0>(0));
    walk_images(
        tree, sides, body.position, sqrtf(split.squared_cutoff),
        [&](uint32_t slot, const CellBox& box, vec3 point) {
          return squared_gap(point, box.low, box.high) < split.squared_cutoff &&
                 !add_cell(slot, point, sum);
        },
        [&](const CellBox& box, vec3 point) {
          const uint32_t skipped = point == body.position ? own : UINT32_MAX;
          for (uint32_t j = box.first; j < box.first + box.count; ++j) {
            const TreeBody source = tree.bodies[j];
            const vec3 offset = source.position - point;
            const float squared = glm::dot(offset, offset);
            const float mass = squared < split.squared_cutoff && j != skipped ? source.mass : 0;
            const float inverse = inverse_root(squared + split.squared_softening);
            sum += vec4(offset * (mass * (inverse * inverse * inverse - split.smooth<1>(squared))),
                        mass * (inverse - split.smooth<0>(squared)));
          }
        });
    if (thread < targets.count) fields[own] += vec4(vec3(sum) * units.x, -sum.w * units.y);
  }

 private:
  /// Adds a cell's monopole and quadrupole to `sum`, or gives false if the cell must be opened.
  CORPUSCLE_HD bool add_cell(uint32_t slot, vec3 point, vec4& sum) const {
    // Nearer than this, the highest derivative would leave a float's range.
    constexpr float least_squared = 1e-10F;
    // The polynomial bends within about a third of the cutoff.
    constexpr float bending = 0.12F;
    const TreeCell cell = tree.cells[slot];
    const vec3 offset = cell.centre - point;
    const float squared = glm::dot(offset, offset);
    const float softened = squared + split.squared_softening;
    const float size = cell.radius * cell.radius;
    if (size >= squared_angle * fminf(softened, bending * split.squared_cutoff) ||
        size + least_squared >= squared)
      return false;
    if (squared >= split.squared_cutoff) return true;
    const float inverse = inverse_root(softened);
    const float inverse_squared = inverse * inverse;
    const float cubed = inverse * inverse_squared;
    const float first = cubed - split.smooth<1>(squared);
    const float second = 3 * cubed * inverse_squared - split.smooth<2>(squared);
    const float third = 15 * cubed * inverse_squared * inverse_squared - split.smooth<3>(squared);
    const float* m = tree.moments[slot].values;
    const vec3 along(2 * m[0] * offset.x + m[1] * offset.y + m[2] * offset.z,
                     m[1] * offset.x + 2 * m[3] * offset.y + m[4] * offset.z,
                     m[2] * offset.x + m[4] * offset.y + 2 * m[5] * offset.z);
    const float half_trace = m[0] + m[3] + m[5];
    const float half_form = 0.5F * glm::dot(along, offset);
    sum += vec4(
        offset * (cell.mass * first - half_trace * second + half_form * third) - along * second,
        cell.mass * (inverse - split.smooth<0>(squared)) - half_trace * first + half_form * second);
    return true;
  }
};

}  // namespace corpuscle::gravity
