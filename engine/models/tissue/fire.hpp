#pragma once

#include "tissue/system.hpp"

namespace corpuscle::tissue {

/// Writes each cell's next move, or gives false if every force is under the tolerance.
template <class Loops>
bool plan_fire_step(Loops& loops, std::span<CellState> all, const CellReport* reports,
                    const Params& params, TissueClock& clock, float longest_move, vec2* moves) {
  CellState* cells = all.data();
  const auto force_on = [=] CORPUSCLE_HD(size_t i) {
    return reports[i].traits.is_fixed != 0 ? vec2(0) : reports[i].force;
  };
  // The power, the squares of the velocity and the force, and the largest of the latter
  const glm::dvec4 sums = loops.reduce(
      all.size(), glm::dvec4(0),
      [=] CORPUSCLE_HD(size_t i) {
        const dvec2 force = force_on(i);
        const dvec2 velocity = cells[i].velocity;
        return glm::dvec4(glm::dot(force, velocity), glm::dot(velocity, velocity),
                          dvec2(glm::dot(force, force)));
      },
      [] CORPUSCLE_HD(glm::dvec4 a, glm::dvec4 b) {
        return glm::dvec4(dvec3(a) + dvec3(b), fmax(a.w, b.w));
      });
  if (std::sqrt(sums.w) <= params.tolerance) return false;

  const Fire::Step step = clock.fire.adapt(dvec3(sums), params.dt);
  loops.for_each(all.size(), [=] CORPUSCLE_HD(size_t i) {
    vec2 velocity = reports[i].traits.is_fixed != 0
                        ? vec2(0)
                        : step.kept * cells[i].velocity + step.push * force_on(i);
    moves[i] = step.dt * velocity;
    if (const float length = glm::length(moves[i]); length > longest_move)
      velocity *= longest_move / length;
    cells[i].velocity = velocity;
  });
  return true;
}

}  // namespace corpuscle::tissue
