// Moves mass from a row of texels to a finer row, smoothly and without changing its sum.
#pragma once

#include <cmath>
#include <cstddef>

#include "base/vector.hpp"

namespace corpuscle::render {

/// Each texel holds a mass, which is not negative, and that mass times its mean value.
struct TexelRow {
  const vec2* first;
  size_t stride;
  int count;

  /// What lies between two places, which are counted in texels from the row's start.
  CORPUSCLE_HD vec2 between(double from, double to) const {
    from = fmax(from, 0.0);
    to = fmin(to, static_cast<double>(count));
    vec2 sum(0);
    for (auto i = static_cast<int>(fmin(from, to)); from < to && i < to; ++i) {
      sum += part(i, static_cast<float>(fmax(from - i, 0.0) - 0.5),
                  static_cast<float>(fmin(to - i, 1.0) - 0.5));
    }
    return sum;
  }

 private:
  CORPUSCLE_HD vec2 at(int i) const { return first[i * stride]; }

  /// Stands for the missing neighbour of a texel at an end, by a parabola through three. Where the
  /// mass falls outward its logarithm is continued, or a kernel's tail would rise again.
  CORPUSCLE_HD vec2 beyond(int end, int inward) const {
    const float own = at(end).x;
    const float next = at(end + inward).x;
    const float further = at(end + 2 * inward).x;
    const float ratio = own / next;
    const float growth =
        own < next ? ratio * ratio * (further / next) : (3 * (own - next) + further) / own;
    return at(end) * fminf(growth, 4);
  }

  /// The part of one texel between two offsets from its middle. Its mass follows the parabola that
  /// has the means of three texels, flattened as far as keeps it from being negative (Zhang and Shu
  /// 2010).
  CORPUSCLE_HD vec2 part(int i, float from, float to) const {
    const vec2 own = at(i);
    if (own.x <= 0 || count < 3) return own * (to - from);
    const vec2 stencil[] = {i > 0 ? at(i - 1) : beyond(i, 1), own,
                            i < count - 1 ? at(i + 1) : beyond(i, -1)};
    const vec2 bend = (stencil[0] + stencil[2]) / 2.0F - own;
    const vec2 slope = (stencil[2] - stencil[0]) / 2.0F;
    const float lowest_at = fabsf(slope.x) < bend.x ? -slope.x / (2 * bend.x)
                            : slope.x > 0           ? -0.5F
                                                    : 0.5F;
    const float dip = -slope.x * lowest_at - bend.x * (lowest_at * lowest_at - 1.0F / 12);
    const vec2 rise =
        slope * ((from + to) / 2) + bend * ((from * from + from * to + to * to) / 3 - 1.0F / 12);
    const vec2 found = own + rise * (dip > own.x ? own.x / dip : 1);
    if (found.x <= 0) return vec2(0);
    // Where the mass thins out, the ratio of two parabolas could be anything.
    float low = HUGE_VALF;
    float high = -HUGE_VALF;
    for (const vec2 each : stencil) {
      if (each.x <= 0) continue;
      low = fminf(low, each.y / each.x);
      high = fmaxf(high, each.y / each.x);
    }
    return vec2(found.x, glm::clamp(found.y, low * found.x, high * found.x)) * (to - from);
  }
};

}  // namespace corpuscle::render
