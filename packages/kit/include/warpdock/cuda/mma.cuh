// The tensor cores' instruction for a warp. It adds to 16 × 8 sums the terms of 32 bytes of the depth.
#pragma once

#include <warpdock/cuda/terms.cuh>
#include <warpdock/launch.hpp>

namespace wd::detail {

#define WD_DETAIL_MMA(form, kind)                                                                          \
  asm volatile("mma.sync.aligned." form " {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};" \
               : kind(c[0]), kind(c[1]), kind(c[2]), kind(c[3])                                            \
               : "r"(a.x), "r"(a.y), "r"(a.z), "r"(a.w), "r"(b.x), "r"(b.y))

template <typename T>
__device__ void multiplyAdd(float (&c)[4], uint4 a, uint2 b) {
#if __CUDA_ARCH__ >= 800
  if constexpr (std::is_same_v<T, float16>) {
    WD_DETAIL_MMA("m16n8k16.row.col.f32.f16.f16.f32", "+f");
  } else if constexpr (std::is_same_v<T, bfloat16>) {
    WD_DETAIL_MMA("m16n8k16.row.col.f32.bf16.bf16.f32", "+f");
  } else {
    WD_DETAIL_MMA("m16n8k8.row.col.f32.tf32.tf32.f32", "+f");
  }
#else
  for (const uint3 half : {uint3{a.x, a.y, b.x}, uint3{a.z, a.w, b.y}}) {
    asm volatile(
        "mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32 {%0, %1, %2, %3}, {%4, %5}, {%6}, {%0, %1, %2, %3};"
        : "+f"(c[0]), "+f"(c[1]), "+f"(c[2]), "+f"(c[3])
        : "r"(half.x), "r"(half.y), "r"(half.z));
  }
#endif
}

// Products of int8, or the differing bits of uint8.
template <typename T>
__device__ void multiplyAdd(int32_t (&c)[4], uint4 a, uint2 b) {
#if __CUDA_ARCH__ >= 800
  if constexpr (std::is_signed_v<T>) {
    WD_DETAIL_MMA("m16n8k32.row.col.s32.s8.s8.s32", "+r");
  } else {
    WD_DETAIL_MMA("m16n8k256.row.col.s32.b1.b1.s32.xor.popc", "+r");
  }
#else
  const auto addQuarter = [](int32_t& first, int32_t& second, uint32_t a, uint32_t b) {
    if constexpr (std::is_signed_v<T>) {
      asm volatile("mma.sync.aligned.m8n8k16.row.col.s32.s8.s8.s32 {%0, %1}, {%2}, {%3}, {%0, %1};"
                   : "+r"(first), "+r"(second)
                   : "r"(a), "r"(b));
    } else {
      asm volatile("mma.sync.aligned.m8n8k128.row.col.s32.b1.b1.s32.xor.popc {%0, %1}, {%2}, {%3}, {%0, %1};"
                   : "+r"(first), "+r"(second)
                   : "r"(a), "r"(b));
    }
  };
  addQuarter(c[0], c[1], a.x, b.x);
  addQuarter(c[2], c[3], a.y, b.x);
  addQuarter(c[0], c[1], a.z, b.y);
  addQuarter(c[2], c[3], a.w, b.y);
#endif
}

#undef WD_DETAIL_MMA

// Four float32 values, each as the sum of its first 11 digits, rounded, and the rest.
struct SplitFloats {
  SplitFloats() = default;
  __device__ explicit SplitFloats(uint4 bits)
      : high{highOf(bits.x), highOf(bits.y), highOf(bits.z), highOf(bits.w)},
        low{lowOf(bits.x), lowOf(bits.y), lowOf(bits.z), lowOf(bits.w)} {}

  uint4 high, low;

 private:
  static __device__ uint32_t highOf(uint32_t bits) { return (bits + 0x1000) & 0xffffe000; }
  static __device__ uint32_t lowOf(uint32_t bits) {
    return __float_as_uint(__uint_as_float(bits) - __uint_as_float(highOf(bits)));
  }
};

}  // namespace wd::detail
