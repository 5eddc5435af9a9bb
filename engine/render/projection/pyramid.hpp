// The images in which a projection's mass is summed. All cover the window exactly, and each has
// about half as many texels along a side as the one before. A particle goes to the level on which
// it is a few texels wide, so its cost does not grow with its size.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>

#include "compute/atomics.hpp"
#include "render/projection/footprints.hpp"

namespace corpuscle::render {

struct ProjectionPyramid {
  static constexpr int most_levels = 16;

  struct Level {
    glm::ivec2 size;
    dvec2 texels_per_pixel;
    size_t first;  ///< The texels of the levels before it.
  };

  /// `particles` sets how finely they are drawn: a few are seen one by one, and many only in sum.
  ProjectionPyramid(dvec2 window_size, size_t particles)
      : window(window_size),
        least_radius(std::clamp(128 / std::cbrt(static_cast<double>(particles)), 3.0, 32.0)) {
    constexpr int shortest_side = 8;
    glm::ivec2 size = glm::max(glm::ivec2(window), 1);
    while (count < most_levels) {
      levels[count++] = {size, dvec2(size) / window, texels};
      texels += size_t{1} * size.x * size.y;
      if (std::max(size.x, size.y) <= 4 * least_radius) break;
      size = glm::max((size + 1) / 2, glm::min(size, shortest_side));
    }
  }

  /// At least the part of a footprint's amount that lies in the window.
  CORPUSCLE_HD double most_within(const Footprint& footprint) const {
    const dvec2 sides = window / footprint.radius;
    return footprint.amount * fmin(KernelProfile::highest * sides.x * sides.y, 1.0);
  }

  /// Adds exactly the part of a footprint that lies in the window, shared among the texels by the
  /// kernel's value at each.
  CORPUSCLE_HD void add(const Footprint& footprint) const {
    const auto quanta =
        static_cast<float>(footprint.amount * share_within(footprint) * per_quantum);
    const auto value = static_cast<float>(footprint.value * per_value);
    const int coarseness = ilogbf(static_cast<float>(footprint.radius / least_radius));
    const Level& level = levels[glm::clamp(coarseness, 0, count - 1)];
    // Widening a kernel by a texel's own variance makes its value at a point that of a texel's
    // mean.
    constexpr double widening = 1 / (12 * 0.075);
    const dvec2 plain = footprint.radius * level.texels_per_pixel;
    const dvec2 radius = glm::sqrt(plain * plain + widening);
    const dvec2 centre = footprint.centre * level.texels_per_pixel - 0.5;
    const dvec2 end(level.size - 1);
    const glm::ivec2 first(glm::clamp(glm::ceil(centre - radius), dvec2(0), end));
    const glm::ivec2 last(glm::clamp(glm::floor(centre + radius), dvec2(0), end));
    const vec2 step(1.0 / radius);
    const vec2 start((dvec2(first) - centre) / radius);
    const auto weight_at = [&](int x, int y) {
      const vec2 offset = start + step * vec2(x - first.x, y - first.y);
      return footprint.profile.at(glm::dot(offset, offset));
    };

    double total = 0;
    for (int y = first.y; y <= last.y; ++y) {
      float row = 0;
      for (int x = first.x; x <= last.x; ++x) row += weight_at(x, y);
      total += row;
    }
    constexpr double least_total = 1e-18;
    if (total < least_total) {  // only its rim is in the window, and misses the texels' middles
      const glm::ivec2 nearest(glm::clamp(glm::round(centre), dvec2(0), end));
      return add_to(level, nearest.x, nearest.y, quanta, value);
    }
    const auto gain = static_cast<float>(quanta / total);
    for (int y = first.y; y <= last.y; ++y) {
      for (int x = first.x; x <= last.x; ++x) add_to(level, x, y, gain * weight_at(x, y), value);
    }
  }

  /// A texel's mass in quanta, and that times its scaled mean value.
  CORPUSCLE_HD vec2 at(size_t texel) const {
    return {static_cast<float>(masses[texel]),
            weighted == nullptr ? 0 : static_cast<float>(weighted[texel])};
  }

  dvec2 window;
  double least_radius;  ///< In texels, of the particles on any level but the finest.
  std::array<Level, most_levels> levels{};
  int count = 0;
  size_t texels = 0;

  // Sums are whole numbers, so that they do not depend on the order of the particles.
  int64_t* masses = nullptr;
  int64_t* weighted = nullptr;  ///< Null unless a mean is taken.
  double per_quantum = 0;
  double per_value = 0;

 private:
  CORPUSCLE_HD double share_within(const Footprint& footprint) const {
    const dvec2 low = glm::max(footprint.centre - footprint.radius, 0.0);
    const dvec2 high = glm::min(footprint.centre + footprint.radius, window);
    if (low.x > 0 && low.y > 0 && high.x < window.x && high.y < window.y) return 1;
    return footprint.profile.within((low - footprint.centre) / footprint.radius,
                                    (high - low) / footprint.radius);
  }

  CORPUSCLE_HD void add_to(const Level& level, int x, int y, float quanta, float value) const {
    if (quanta < 1) return;
    const size_t texel = level.first + size_t{1} * y * level.size.x + x;
    const float whole = rintf(quanta);
    add_atomically(masses[texel], static_cast<int64_t>(whole));
    if (weighted != nullptr) add_atomically(weighted[texel], static_cast<int64_t>(whole * value));
  }
};

}  // namespace corpuscle::render
