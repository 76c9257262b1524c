// The tensor cores' instruction for a warpgroup, which only code for sm_90a has. Four warps add to 64 × 128
// sums the terms of 32 bytes of the depth. It reads both factors from shared memory while the warps go on.
#pragma once

#include <warpdock/cuda/slab.cuh>
#include <warpdock/cuda/terms.cuh>

namespace wd::detail {

constexpr int kWarpgroup = 4 * kWarp;

// An instruction names each of its registers, and after them the two factors.
#define WD_DETAIL_SUMS                                                                                   \
  "%0, %1, %2, %3, %4, %5, %6, %7, %8, %9, %10, %11, %12, %13, %14, %15, %16, %17, %18, %19, %20, %21, " \
  "%22, %23, %24, %25, %26, %27, %28, %29, %30, %31, %32, %33, %34, %35, %36, %37, %38, %39, %40, %41, " \
  "%42, %43, %44, %45, %46, %47, %48, %49, %50, %51, %52, %53, %54, %55, %56, %57, %58, %59, %60, %61, " \
  "%62, %63"
#define WD_DETAIL_4(kind, i) kind(c[i]), kind(c[i + 1]), kind(c[i + 2]), kind(c[i + 3])
#define WD_DETAIL_16(kind, i) \
  WD_DETAIL_4(kind, i), WD_DETAIL_4(kind, i + 4), WD_DETAIL_4(kind, i + 8), WD_DETAIL_4(kind, i + 12)
#define WD_DETAIL_WGMMA(form, flags, kind)                                                            \
  asm volatile(                                                                                       \
      "wgmma.mma_async.sync.aligned.m64n128" form " {" WD_DETAIL_SUMS "}, %64, %65, %66" flags ";"    \
      : WD_DETAIL_16(kind, 0), WD_DETAIL_16(kind, 16), WD_DETAIL_16(kind, 32), WD_DETAIL_16(kind, 48) \
      : "l"(a), "l"(b), "n"(int{kAdds}), "n"(int{kAlongA == Along::side}), "n"(int{kAlongB == Along::side}))

// Only 16-bit floats may lie along the side. The two flags that are 1 say to negate neither factor.
template <typename T, bool kAdds = true, Along kAlongA = Along::depth, Along kAlongB = Along::depth>
__device__ void multiplyAsync(TileSum<T> (&c)[64], uint64_t a, uint64_t b) {
  if constexpr (std::is_same_v<T, float16>) {
    WD_DETAIL_WGMMA("k16.f32.f16.f16", ", 1, 1, %67, %68", "+f");
  } else if constexpr (std::is_same_v<T, bfloat16>) {
    WD_DETAIL_WGMMA("k16.f32.bf16.bf16", ", 1, 1, %67, %68", "+f");
  } else if constexpr (std::is_same_v<T, float>) {
    WD_DETAIL_WGMMA("k8.f32.tf32.tf32", ", 1, 1", "+f");
  } else {
    WD_DETAIL_WGMMA("k32.s32.s8.s8", "", "+r");
  }
}

#undef WD_DETAIL_WGMMA
#undef WD_DETAIL_16
#undef WD_DETAIL_4
#undef WD_DETAIL_SUMS

// Describes shuffled lines of 128 bytes, in units of 16 bytes: their address, the way from 64 lines to the
// next 64 and from 8 lines to the next 8, and the code for how they are shuffled.
inline __device__ uint64_t descriptorOf(const uint4* lines) {
  return (sharedAddressOf(lines) & 0x3ffff) / 16 | uint64_t{512} << 16 | uint64_t{64} << 32 |
         uint64_t{1} << 62;
}

inline __device__ void beginMultiplying() { asm volatile("wgmma.fence.sync.aligned;" ::: "memory"); }
inline __device__ void endGroupOfProducts() { asm volatile("wgmma.commit_group.sync.aligned;" ::: "memory"); }

// Returns once at most this many groups are under way.
template <int kPending>
__device__ void awaitProducts() {
  asm volatile("wgmma.wait_group.sync.aligned %0;" ::"n"(kPending) : "memory");
}

// Keeps the compiler from moving its own uses of the sums to where the instructions are under way.
template <typename Sum>
__device__ void pin(Sum (&sums)[64]) {
#pragma unroll
  for (int i = 0; i < 64; ++i) {
    if constexpr (std::is_integral_v<Sum>) {
      asm volatile("" : "+r"(sums[i])::"memory");
    } else {
      asm volatile("" : "+f"(sums[i])::"memory");
    }
  }
}

}  // namespace wd::detail
