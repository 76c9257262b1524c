// A warpgroup's part of a tile, which is 64 rows and 128 columns.
#pragma once

#include <warpdock/cuda/wgmma.cuh>

namespace wd::detail {

// A stage has 128 rows and then 128 columns, in lines of 128 bytes along the depth, and begins at a multiple
// of 1,024 bytes.
template <typename T>
class WarpgroupSums {
  using Sum = TileSum<T>;
  static constexpr int kGroupUnits = 64 * 8, kSlabUnits = 2 * kGroupUnits;
  static constexpr int kStepUnits = 2;

 public:
  __device__ WarpgroupSums(int, int) { pin(sums_); }

  // It returns once the stage of the call before is no longer needed.
  __device__ void start(const uint4* stage) {
    beginMultiplying();
    multiplySlabs<true>(sums_, stage, stage);
    endGroupOfProducts();
    awaitProducts<1>();
  }

  __device__ void finish() {
    awaitProducts<0>();
    pin(sums_);
  }

  // The instruction reads only the first 11 digits of a float32. The whole block writes the others, rounded,
  // to `rests`.
  static __device__ void writeRests(uint4* rests, const uint4* stage) {
    const auto restOf = [](uint32_t bits) {
      return __float_as_uint(__uint_as_float(bits) - __uint_as_float(bits & 0xffffe000)) + 0x1000;
    };
    constexpr int kCount = kSlabUnits / kWarpgroup;
    uint4 units[kCount];
#pragma unroll
    for (int i = 0; i < kCount; ++i) units[i] = stage[threadIdx.x + 2 * kWarpgroup * i];
#pragma unroll
    for (int i = 0; i < kCount; ++i)
      rests[threadIdx.x + 2 * kWarpgroup * i] = {restOf(units[i].x), restOf(units[i].y), restOf(units[i].z),
                                                 restOf(units[i].w)};
  }

  // Adds one stage of float32, and calls `meanwhile` while that is under way. The tensor cores round their
  // sums towards zero, which would add up over the depth. So they start from zero each time.
  template <typename Meanwhile>
  __device__ void addSplit(const uint4* stage, const uint4* rests, Meanwhile meanwhile) {
    pin(step_);
    beginMultiplying();
    multiplySlabs<false>(step_, rests, stage);
    multiplySlabs<true>(step_, stage, rests);
    multiplySlabs<true>(step_, stage, stage);
    endGroupOfProducts();
    meanwhile();
    awaitProducts<0>();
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
  // The rows of one stage with the columns of another.
  template <bool kAdds>
  static __device__ void multiplySlabs(Sum (&sums)[64], const uint4* ofRows, const uint4* ofColumns) {
    const uint64_t a = descriptorOf(ofRows + threadIdx.x / kWarpgroup * kGroupUnits),
                   b = descriptorOf(ofColumns + kSlabUnits);
    multiplyAsync<T, kAdds>(sums, a, b);
#pragma unroll
    for (int unit = kStepUnits; unit < 8; unit += kStepUnits) multiplyAsync<T>(sums, a + unit, b + unit);
  }

  Sum sums_[64] = {}, step_[64] = {};
};

}  // namespace wd::detail
