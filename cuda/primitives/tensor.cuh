// A warp's product of small matrices on tensor cores, which read only the upper 11 bits of a
// factor.
//
// With g = lane / 4 and t = lane % 4, a lane holds these (row, column):
// - of A, 16 x 8: (g, t), (g + 8, t), (g, t + 4), (g + 8, t + 4)
// - of B, 8 x 8: (t, g), (t + 4, g)
// - of the sum, 16 x 8: (g, 2t), (g, 2t + 1), (g + 8, 2t), (g + 8, 2t + 1)
#pragma once

#include <cstdint>

namespace corpuscle::cuda {

/// A B + sum. Call it only where tensor_cores_pay().
__device__ inline float4 multiply_add(float4 a, float2 b, float4 sum) {
#if __CUDA_ARCH__ >= 800
  const auto bits = [](float value) { return __float_as_uint(value); };
  asm("mma.sync.aligned.m16n8k8.row.col.f32.tf32.tf32.f32 "
      "{%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
      : "+f"(sum.x), "+f"(sum.y), "+f"(sum.z), "+f"(sum.w)
      : "r"(bits(a.x)), "r"(bits(a.y)), "r"(bits(a.z)), "r"(bits(a.w)), "r"(bits(b.x)),
        "r"(bits(b.y)));
#else
  __trap();
#endif
  return sum;
}

/// The bits of a float that a tensor core's product reads.
__device__ inline float upper_part(float value) {
  return __uint_as_float(__float_as_uint(value) & 0xffffe000);
}
__device__ inline float lower_part(float value) {
  return value - upper_part(value);
}
/// The nearest value that a product reads whole.
__device__ inline float rounded_for_tensor(float value) {
  return upper_part(__uint_as_float(__float_as_uint(value) + 0x1000));
}

/// The same sum to nearly a float's precision, from three products.
__device__ inline float4 multiply_add_precisely(float4 a, float2 b, float4 sum) {
  sum = multiply_add({lower_part(a.x), lower_part(a.y), lower_part(a.z), lower_part(a.w)}, b, sum);
  sum = multiply_add(a, {lower_part(b.x), lower_part(b.y)}, sum);
  return multiply_add(a, b, sum);
}

}  // namespace corpuscle::cuda
