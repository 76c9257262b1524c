// A warpgroup's part of a tile, with the instructions of sm_90a. A warpgroup is four warps, and takes 64 rows
// and 128 columns. The instructions read both factors from shared memory while the warps go on.
#pragma once

#include <warpdock/cuda/slab.cuh>
#include <warpdock/cuda/terms.cuh>

namespace wd::detail {

// An instruction names each of its registers, and after them the two factors.
#define WD_DETAIL_SUMS                                                                                   \
  "%0, %1, %2, %3, %4, %5, %6, %7, %8, %9, %10, %11, %12, %13, %14, %15, %16, %17, %18, %19, %20, %21, " \
  "%22, %23, %24, %25, %26, %27, %28, %29, %30, %31, %32, %33, %34, %35, %36, %37, %38, %39, %40, %41, " \
  "%42, %43, %44, %45, %46, %47, %48, %49, %50, %51, %52, %53, %54, %55, %56, %57, %58, %59, %60, %61, " \
  "%62, %63"
#define WD_DETAIL_4(kind, i) kind(c[i]), kind(c[i + 1]), kind(c[i + 2]), kind(c[i + 3])
#define WD_DETAIL_16(kind, i) \
  WD_DETAIL_4(kind, i), WD_DETAIL_4(kind, i + 4), WD_DETAIL_4(kind, i + 8), WD_DETAIL_4(kind, i + 12)
#define WD_DETAIL_WGMMA(form, flags, kind)                                                                  \
  asm volatile("wgmma.mma_async.sync.aligned.m64n128" form " {" WD_DETAIL_SUMS "}, %64, %65, %66" flags ";" \
               : WD_DETAIL_16(kind, 0), WD_DETAIL_16(kind, 16), WD_DETAIL_16(kind, 32),                     \
                 WD_DETAIL_16(kind, 48)                                                                     \
               : "l"(a), "l"(b), "n"(int{kAdds}))

// For 32 bytes of the depth. The flags say to negate and to transpose neither factor.
template <typename T, bool kAdds = true>
__device__ void multiplyAsync(TileSum<T> (&c)[64], uint64_t a, uint64_t b) {
  if constexpr (std::is_same_v<T, float16>) {
    WD_DETAIL_WGMMA("k16.f32.f16.f16", ", 1, 1, 0, 0", "+f");
  } else if constexpr (std::is_same_v<T, bfloat16>) {
    WD_DETAIL_WGMMA("k16.f32.bf16.bf16", ", 1, 1, 0, 0", "+f");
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

// A stage has 128 rows and then 128 columns, in lines of 128 bytes along the depth, and begins at a multiple
// of 1,024 bytes.
template <typename T>
class WarpgroupSums {
  using Sum = TileSum<T>;
  static constexpr int kGroupThreads = 4 * kWarp, kGroupUnits = 64 * 8, kSlabUnits = 2 * kGroupUnits;
  static constexpr int kStepUnits = 2;

 public:
  __device__ WarpgroupSums(int, int) { pin(sums_); }

  // It returns once the stage of the call before is no longer needed.
  __device__ void start(const uint4* stage) {
    asm volatile("wgmma.fence.sync.aligned;" ::: "memory");
    multiplySlabs<true>(sums_, stage, stage);
    asm volatile("wgmma.commit_group.sync.aligned;\nwgmma.wait_group.sync.aligned 1;" ::: "memory");
  }

  __device__ void finish() {
    asm volatile("wgmma.wait_group.sync.aligned 0;" ::: "memory");
    pin(sums_);
  }

  // The instruction reads only the first 11 digits of a float32. The whole block writes the others, rounded,
  // to `rests`.
  static __device__ void writeRests(uint4* rests, const uint4* stage) {
    const auto restOf = [](uint32_t bits) {
      return __float_as_uint(__uint_as_float(bits) - __uint_as_float(bits & 0xffffe000)) + 0x1000;
    };
    constexpr int kCount = kSlabUnits / kGroupThreads;
    uint4 units[kCount];
#pragma unroll
    for (int i = 0; i < kCount; ++i) units[i] = stage[threadIdx.x + 2 * kGroupThreads * i];
#pragma unroll
    for (int i = 0; i < kCount; ++i)
      rests[threadIdx.x + 2 * kGroupThreads * i] = {restOf(units[i].x), restOf(units[i].y),
                                                    restOf(units[i].z), restOf(units[i].w)};
  }

  // Adds one stage of float32, and calls `meanwhile` while that is under way. The tensor cores round their
  // sums towards zero, which would add up over the depth. So they start from zero each time.
  template <typename Meanwhile>
  __device__ void addSplit(const uint4* stage, const uint4* rests, Meanwhile meanwhile) {
    pin(step_);
    asm volatile("wgmma.fence.sync.aligned;" ::: "memory");
    multiplySlabs<false>(step_, rests, stage);
    multiplySlabs<true>(step_, stage, rests);
    multiplySlabs<true>(step_, stage, stage);
    asm volatile("wgmma.commit_group.sync.aligned;" ::: "memory");
    meanwhile();
    asm volatile("wgmma.wait_group.sync.aligned 0;" ::: "memory");
    pin(step_);
#pragma unroll
    for (int i = 0; i < 64; ++i) sums_[i] += step_[i];
  }

  template <typename Use>
  __device__ void visit(Use use) const {
    const int row = threadIdx.x / kWarp * 16 + threadIdx.x % kWarp / 4, column = threadIdx.x % 4 * 2;
#pragma unroll
    for (int i = 0; i < 64; ++i) use(row + i / 2 % 2 * 8, column + i / 4 * 8 + i % 2, sums_[i]);
  }

 private:
  // The address in units of 16 bytes, the 64 units from one group of eight lines to the next, and the code
  // for the way that a slab's units are shuffled.
  static __device__ uint64_t descriptorOf(const uint4* slab) {
    return (sharedAddressOf(slab) & 0x3ffff) / 16 | uint64_t{1} << 16 | uint64_t{64} << 32 |
           uint64_t{1} << 62;
  }

  // The rows of one stage with the columns of another.
  template <bool kAdds>
  static __device__ void multiplySlabs(Sum (&sums)[64], const uint4* ofRows, const uint4* ofColumns) {
    const uint64_t a = descriptorOf(ofRows + threadIdx.x / kGroupThreads * kGroupUnits),
                   b = descriptorOf(ofColumns + kSlabUnits);
    multiplyAsync<T, kAdds>(sums, a, b);
#pragma unroll
    for (int unit = kStepUnits; unit < 8; unit += kStepUnits) multiplyAsync<T>(sums, a + unit, b + unit);
  }

  // Keeps the compiler from moving its own uses of the sums to where the instructions are under way.
  static __device__ void pin(Sum (&sums)[64]) {
#pragma unroll
    for (int i = 0; i < 64; ++i) {
      if constexpr (sizeof(T) == 1) {
        asm volatile("" : "+r"(sums[i])::"memory");
      } else {
        asm volatile("" : "+f"(sums[i])::"memory");
      }
    }
  }

  Sum sums_[64] = {}, step_[64] = {};
};

}  // namespace wd::detail
