// SPH's cubic spline, which ends at two smoothing lengths, as it shows in a picture.
#pragma once

#include <cmath>

#include "base/vector.hpp"

namespace corpuscle::render {

/// A kernel that is summed along the line of sight, or cut by a plane, and then scaled to fill the
/// unit disc and to have an integral of 1.
class KernelProfile {
 public:
  /// No profile has a larger value.
  static constexpr float highest = 2;

  /// Summed along the line of sight.
  KernelProfile() = default;
  /// Cut at a distance from its centre, in smoothing lengths and under 2.
  CORPUSCLE_HD explicit KernelProfile(float height)
      : is_cut_(true),
        height_squared_(height * height),
        radius_squared_((2 - height) * (2 + height)),
        in_plane_(beyond(2, height) / 2 - 2 * beyond(1, height)),
        gain_(radius_squared_ / (3.14159265F * in_plane_)) {}

  /// The radius of the disc, in smoothing lengths.
  CORPUSCLE_HD float radius() const { return sqrtf(radius_squared_); }
  /// For a cut: the kernel's integral over the plane, times the smoothing length.
  CORPUSCLE_HD float in_plane() const { return in_plane_; }

  /// At a squared distance from the centre of the disc.
  CORPUSCLE_HD float at(float squared) const {
    if (squared >= 1) return 0;
    if (is_cut_) {
      const float outer = 2 - sqrtf(height_squared_ + squared * radius_squared_);
      const float inner = outer > 1 ? outer - 1 : 0;
      return outer > 0 ? gain_ * (outer * outer * outer / 4 - inner * inner * inner) : 0;
    }
    // The sum falls as (1 - r²)^3.5 at the rim. The rest is a minimax fit, good to 0.03%.
    constexpr float fit[] = {0.2482452F, -0.3022463F, -0.4722799F, 0.6740257F,
                             0.174701F,  -0.4515071F, 0.1486933F,  -0.1157684F,
                             0.2660007F, -0.4687578F, 0.8807909F};
    float rest = 0;
    for (const float coefficient : fit) rest = rest * (2 * squared - 1) + coefficient;
    const float left = 1 - squared;
    return rest * left * left * left * sqrtf(left);
  }

  /// The integral over a rectangle, by Gauss's rule along chords of the disc. The size is given
  /// apart from the corner, since it may be too small to change the corner's digits.
  CORPUSCLE_HD float within(vec2 corner, vec2 size) const {
    constexpr int pairs = 6;
    constexpr float nodes[pairs] = {0.12523341F, 0.36783150F, 0.58731795F,
                                    0.76990267F, 0.90411726F, 0.98156063F};
    constexpr float weights[pairs] = {0.24914705F, 0.23349254F, 0.20316743F,
                                      0.16007833F, 0.10693933F, 0.04717534F};
    const Chord across = chord(glm::clamp(0.0F, corner.y, corner.y + size.y), corner.x, size.x);
    float total = 0;
    for (int i = 0; i < 2 * pairs; ++i) {
      const float x = across.middle + across.half * (i % 2 == 0 ? nodes[i / 2] : -nodes[i / 2]);
      const Chord along = chord(x, corner.y, size.y);
      float line = 0;
      for (int k = 0; k < pairs; ++k) {
        const float below = along.middle - along.half * nodes[k];
        const float above = along.middle + along.half * nodes[k];
        line += weights[k] * (at(x * x + below * below) + at(x * x + above * above));
      }
      total += weights[i / 2] * along.half * line;
    }
    return total * across.half;
  }

 private:
  struct Chord {
    float middle;
    float half;
  };

  /// The part of an interval that lies on the disc's chord at `offset` from its centre.
  CORPUSCLE_HD static Chord chord(float offset, float start, float length) {
    const float reach = sqrtf(fmaxf(1 - offset * offset, 0));
    const float from = fmaxf(-reach - start, 0);
    const float to = fminf(reach - start, length);
    return {start + (from + to) / 2, fmaxf(to - from, 0) / 2};
  }

  /// The integral of (end - q)³ q from `height` to `end`.
  CORPUSCLE_HD static float beyond(float end, float height) {
    const float left = fmaxf(end - height, 0);
    return left * left * left * left * (end / 4 - left / 5);
  }

  bool is_cut_ = false;
  float height_squared_ = 0;
  float radius_squared_ = 4;
  float in_plane_ = 1;
  float gain_ = 1;
};

}  // namespace corpuscle::render
