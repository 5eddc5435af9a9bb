#pragma once

#include "tissue/system.hpp"

namespace corpuscle::tissue {

/// The points that FIRE moves in the Voronoi model.
struct CentrePoints {
  CellState* cells;
  const CellReport* reports;

  CORPUSCLE_HD bool is_fixed(size_t i) const { return reports[i].traits.is_fixed != 0; }
  CORPUSCLE_HD vec3 force(size_t i) const { return reports[i].force; }
  CORPUSCLE_HD vec3 velocity(size_t i) const { return {cells[i].velocity, cells[i].velocity_z}; }
  CORPUSCLE_HD void set_velocity(size_t i, vec3 velocity) const {
    cells[i].velocity = velocity;
    cells[i].velocity_z = velocity.z;
  }
};

/// Writes each point's next move, or gives false if every force is under the tolerance.
template <class Loops, class Points>
bool plan_fire_step(Loops& loops, size_t count, Points points, const Params& params,
                    TissueClock& clock, float longest_move, vec3* moves) {
  const glm::dvec4 sums = loops.reduce(
      count, glm::dvec4(0),
      [=] CORPUSCLE_HD(size_t i) {
        return fire_terms(points.is_fixed(i) ? vec3(0) : points.force(i), points.velocity(i));
      },
      AddFireTerms());
  if (std::sqrt(sums.w) <= params.tolerance) return false;

  const Fire::Step step = clock.fire.adapt(dvec3(sums), params.dt);
  loops.for_each(count, [=] CORPUSCLE_HD(size_t i) {
    vec3 velocity =
        points.is_fixed(i) ? vec3(0) : step.kept * points.velocity(i) + step.push * points.force(i);
    moves[i] = step.dt * velocity;
    if (const float length = glm::length(moves[i]); length > longest_move)
      velocity *= longest_move / length;
    points.set_velocity(i, velocity);
  });
  return true;
}

}  // namespace corpuscle::tissue
