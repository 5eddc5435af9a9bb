// Functions for which the GPU has one instruction. Arguments and results must not be 0 or huge.
#pragma once

#include <bit>
#include <cmath>
#include <cstdint>

#include "base/vector.hpp"

/// Goes before a loop that a GPU must unroll, to keep its arrays in registers.
#ifdef __CUDA_ARCH__
#define CORPUSCLE_UNROLL _Pragma("unroll")
#else
#define CORPUSCLE_UNROLL
#endif

/// Goes before a short loop whose rounds are independent. A GPU unrolls it, and the host vectorises
/// it.
#if defined(_OPENMP) && !defined(__CUDACC__)
#define CORPUSCLE_SIDE_BY_SIDE _Pragma("omp simd")
#else
#define CORPUSCLE_SIDE_BY_SIDE CORPUSCLE_UNROLL
#endif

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

/// Unlike the other functions here, square_root() accepts 0.
CORPUSCLE_HD inline float square_root(float value) {
#ifdef __CUDA_ARCH__
  float result;
  asm("sqrt.approx.ftz.f32 %0, %1;" : "=f"(result) : "f"(value));
  return result;
#else
  return sqrtf(value);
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

/// a b + c, which a GPU rounds once even where the compiler may not fuse them by itself.
CORPUSCLE_HD inline float multiply_add(float a, float b, float c) {
#ifdef __CUDA_ARCH__
  return fmaf(a, b, c);
#else
  return a * b + c;
#endif
}

/// The squared distance from a point to a box.
CORPUSCLE_HD inline float squared_gap(vec3 point, vec3 low, vec3 high) {
#ifdef __CUDA_ARCH__  // where GLM's comparisons take two instructions each
  const vec3 nearest(fminf(fmaxf(point.x, low.x), high.x), fminf(fmaxf(point.y, low.y), high.y),
                     fminf(fmaxf(point.z, low.z), high.z));
#else
  const vec3 nearest = glm::clamp(point, low, high);
#endif
  return glm::dot(point - nearest, point - nearest);
}

CORPUSCLE_HD inline uint32_t count_bits(uint32_t bits) {
#ifdef __CUDA_ARCH__
  return __popc(bits);
#else
  return std::popcount(bits);
#endif
}

/// The place of the lowest bit that is set.
CORPUSCLE_HD inline int lowest_bit(uint32_t bits) {
#ifdef __CUDA_ARCH__
  return __ffs(bits) - 1;
#else
  return std::countr_zero(bits);
#endif
}

/// Floats that are not negative are in the order of their bits.
CORPUSCLE_HD inline uint32_t bits_of_float(float value) {
#ifdef __CUDA_ARCH__
  return __float_as_uint(value);
#else
  return std::bit_cast<uint32_t>(value);
#endif
}

CORPUSCLE_HD inline float float_of_bits(uint32_t bits) {
#ifdef __CUDA_ARCH__
  return __uint_as_float(bits);
#else
  return std::bit_cast<float>(bits);
#endif
}

}  // namespace corpuscle
