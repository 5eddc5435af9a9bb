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
  const glm::dvec4 sums = loops.reduce(
      all.size(), glm::dvec4(0),
      [=] CORPUSCLE_HD(size_t i) {
        return fire_terms(dvec3(force_on(i), 0), dvec3(cells[i].velocity, 0));
      },
      AddFireTerms());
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
