// Functions for which the GPU has one instruction. Arguments and results must not be 0 or huge.
#pragma once

#include <cmath>

#include "core/vector.hpp"

namespace corpuscle {

CORPUSCLE_HD inline float inverse_root(float value) {
#ifdef __CUDA_ARCH__
  float result;
  asm("rsqrt.approx.ftz.f32 %0, %1;" : "=f"(result) : "f"(value));
  return result;
#else
  return 1 / sqrtf(value);
#endif
}

CORPUSCLE_HD inline float reciprocal(float value) {
#ifdef __CUDA_ARCH__
  float result;
  asm("rcp.approx.ftz.f32 %0, %1;" : "=f"(result) : "f"(value));
  return result;
#else
  return 1 / value;
#endif
}

CORPUSCLE_HD inline float power_of_two(float exponent) {
#ifdef __CUDA_ARCH__
  float result;
  asm("ex2.approx.ftz.f32 %0, %1;" : "=f"(result) : "f"(exponent));
  return result;
#else
  return std::exp2(exponent);
#endif
}

}  // namespace corpuscle
