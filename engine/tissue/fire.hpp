// FIRE (Bitzek et al. 2006), with the semi-implicit steps of Guénolé et al. (2020) and unit masses.
#pragma once

#include <algorithm>

#include "tissue/system.hpp"

namespace corpuscle {

/// Writes each cell's next move, or gives false if every force is under the tolerance.
template <class Loops>
bool plan_fire_step(Loops& loops, std::span<CellState> all, const CellReport* reports,
                    const TissueLaws& laws, TissueClock& clock, float longest_move, vec2* moves) {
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
  if (std::sqrt(sums.w) <= laws.tolerance) return false;

  const bool is_uphill = sums.x < 0;
  if (is_uphill) {
    clock.fire_stride = std::max(clock.fire_stride / 2, 0.02);
    clock.fire_mixing = TissueClock().fire_mixing;
    clock.fire_downhill = 0;
  } else if (++clock.fire_downhill > 5) {
    clock.fire_stride = std::min(clock.fire_stride * 1.1, 10.0);
    clock.fire_mixing *= 0.99;
  }
  const auto dt = static_cast<float>(laws.dt * clock.fire_stride);
  const auto kept = static_cast<float>(is_uphill ? 0 : 1 - clock.fire_mixing);
  const auto steering =
      static_cast<float>(is_uphill ? 0 : clock.fire_mixing * std::sqrt(sums.y / sums.z));
  loops.for_each(all.size(), [=] CORPUSCLE_HD(size_t i) {
    vec2 velocity = reports[i].traits.is_fixed != 0
                        ? vec2(0)
                        : kept * cells[i].velocity + (steering + dt) * force_on(i);
    moves[i] = dt * velocity;
    if (const float length = glm::length(moves[i]); length > longest_move)
      velocity *= longest_move / length;
    cells[i].velocity = velocity;
  });
  return true;
}

}  // namespace corpuscle
