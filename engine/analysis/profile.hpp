#pragma once

#include "analysis/kernel.hpp"
#include "data/cell.hpp"

namespace corpuscle::analysis {

/// The chosen particles, as seen from a centre.
struct ProfileView {
  const vec3* positions;
  const uint32_t* chosen;
  const float* masses;
  const vec3* velocities;  ///< or null
  glm::mat3 edges;
  glm::mat3 to_fractions;  ///< with a row of zeros for an open axis
  vec3 centre{0};

  /// A particle's offset from the centre, by the minimum image convention.
  CORPUSCLE_HD vec3 offset_of(uint32_t i) const {
    const vec3 offset = positions[i] - centre;
    return offset - edges * glm::floor(to_fractions * offset + 0.5F);
  }
  /// Particles without mass count alike, and only where there are no others.
  CORPUSCLE_HD double weight_of(uint32_t i) const { return masses[i] > 0 ? masses[i] : 1e-100; }
};

struct MassMoments {
  double mass = 0;
  dvec3 offsets{0};
  double squares = 0;
  dvec3 momentum{0};
  dvec3 angular_momentum{0};
  dvec3 cosines{0};  ///< These two are of the fractions of the cell, as angles.
  dvec3 sines{0};

  CORPUSCLE_HD MassMoments operator+(const MassMoments& other) const {
    return {mass + other.mass,
            offsets + other.offsets,
            squares + other.squares,
            momentum + other.momentum,
            angular_momentum + other.angular_momentum,
            cosines + other.cosines,
            sines + other.sines};
  }
};

struct SumMoments {
  ProfileView view;
  float squared_radius;

  CORPUSCLE_HD MassMoments operator()(size_t k) const {
    const uint32_t i = view.chosen[k];
    const vec3 offset = view.offset_of(i);
    if (glm::dot(offset, offset) > squared_radius) return {};
    const double mass = view.weight_of(i);
    const vec3 velocity = view.velocities != nullptr ? view.velocities[i] : vec3(0);
    const vec3 angles = 6.28318531F * (view.to_fractions * offset);
    return {mass,
            mass * dvec3(offset),
            mass * glm::dot(dvec3(offset), dvec3(offset)),
            mass * dvec3(velocity),
            mass * glm::cross(dvec3(offset), dvec3(velocity)),
            mass * dvec3(cosf(angles.x), cosf(angles.y), cosf(angles.z)),
            mass * dvec3(sinf(angles.x), sinf(angles.y), sinf(angles.z))};
  }
};

/// Each particle's distance from the centre. With an axis it is that from the axis, and the speed
/// about the axis is found too.
struct FindRadii {
  ProfileView view;
  vec3 axis;  ///< or 0
  vec3 drift;
  float* radii;
  float* speeds;

  CORPUSCLE_HD void operator()(size_t k) const {
    const uint32_t i = view.chosen[k];
    const vec3 offset = view.offset_of(i);
    const float radius = radii[i] = glm::length(offset - axis * glm::dot(axis, offset));
    if (speeds != nullptr)
      speeds[i] =
          radius > 0 ? glm::dot(axis, glm::cross(offset, view.velocities[i] - drift)) / radius : 0;
  }
};

/// Counts particles and sums their values by bin, in whole numbers of `1 / scale`, whose sums do
/// not depend on their order.
struct SumInBins {
  static constexpr uint32_t copies = 16;  ///< of the bins, so that few threads meet at one

  const vec3* positions;
  const uint32_t* chosen;
  const float* radii;  ///< if it goes by those, and not along `normal`
  bool is_logarithmic;
  dvec3 normal;
  double start;  ///< The bin is `normal` · x or the radius, less this, times `bins_per_unit`.
  double bins_per_unit;
  bool wraps;
  uint32_t bin_count;
  const float* values;  ///< or null
  double scale;
  int64_t* sums;  ///< for each copy and bin, its count and its sum

  CORPUSCLE_HD void operator()(size_t k) const {
    const uint32_t i = chosen[k];
    const double along = radii == nullptr ? glm::dot(normal, dvec3(positions[i]))
                         : is_logarithmic ? logf(radii[i])
                                          : radii[i];
    double bin = floor((along - start) * bins_per_unit);
    if (wraps) bin -= bin_count * floor(bin / bin_count);
    const bool is_inside = bin >= 0 && bin < bin_count;
    if (!is_inside || (values != nullptr && !(fabsf(values[i]) < HUGE_VALF))) return;
    int64_t* own = sums + 2 * (k % copies * bin_count + static_cast<uint32_t>(bin));
    add_atomically(own[0], 1);
    if (values != nullptr) add_atomically(own[1], llround(scale * values[i]));
  }
};

template <class Loops>
void provide_profile(Backend& backend) {
  provide_kernels<Loops, SumMoments, FindRadii, SumInBins>(backend);
}

}  // namespace corpuscle::analysis
