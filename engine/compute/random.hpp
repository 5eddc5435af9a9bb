#pragma once

#include <cmath>
#include <cstdint>

#include "base/vector.hpp"

namespace corpuscle {

/// Random numbers that are a function of a seed, a step, a particle and a count, so that they do
/// not depend on which thread or process draws them. It mixes as SplitMix64 does.
class Random {
 public:
  CORPUSCLE_HD Random(uint64_t seed, uint64_t step, uint64_t particle)
      : key_(mixed(mixed(mixed(seed + increment) + step) + particle)) {}

  /// Strictly between 0 and 1.
  CORPUSCLE_HD double uniform() {
    return (static_cast<double>(mixed(key_ += increment) >> 12) + 0.5) * 0x1p-52;
  }
  CORPUSCLE_HD double angle() { return 6.283185307179586 * uniform(); }
  CORPUSCLE_HD double normal() {
    const double length = sqrt(-2 * log(uniform()));
    return length * cos(angle());
  }
  /// Two normal deviates in single precision, for the steps of a simulation.
  CORPUSCLE_HD vec2 normals() {
    const uint64_t bits = mixed(key_ += increment);
    const float fraction = (static_cast<float>(static_cast<uint32_t>(bits)) + 0.5F) * 0x1p-32F;
    const float turn =
        static_cast<float>(static_cast<int32_t>(bits >> 32)) * (3.14159265F * 0x1p-31F);
    return sqrtf(-2 * logf(fraction)) * vec2(cosf(turn), sinf(turn));
  }
  CORPUSCLE_HD dvec3 direction() {
    const double z = 2 * uniform() - 1;
    const double turn = angle();
    return {sqrt(1 - z * z) * cos(turn), sqrt(1 - z * z) * sin(turn), z};
  }

 private:
  static constexpr uint64_t increment = 0x9e3779b97f4a7c15;

  CORPUSCLE_HD static uint64_t mixed(uint64_t bits) {
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    return bits ^ bits >> 31;
  }

  uint64_t key_;
};

}  // namespace corpuscle
