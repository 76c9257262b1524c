// A warp's part of a tile, in plain multiply-adds. Its threads form 8 rows of 4.
#pragma once

#include <warpdock/cuda/pack.cuh>
#include <warpdock/cuda/slab.cuh>

namespace wd::detail {

template <typename SlabA, typename SlabB, int kRows, int kColumns, bool kSubtracts>
class ScalarSums {
  using T = typename SlabA::Element;
  using Sum = Wide<T>;
  // The elements of one read, which is also the depth of a step.
  static constexpr int kRun = 16 / sizeof(Sum), kOwnRows = kRows / 8, kOwnColumns = kColumns / 4;

 public:
  // Shared memory serves 16 bytes to half a warp at once only if lanes 1 or 2 apart read the same.
  __device__ ScalarSums(int firstRow, int firstColumn)
      : row_(firstRow + ((threadIdx.x & 1) | (threadIdx.x >> 1 & 6)) * (SlabA::kIsAlongDepth ? 1 : kRun)),
        column_(firstColumn +
                ((threadIdx.x >> 1 & 1) | (threadIdx.x >> 3 & 2)) * (SlabB::kIsAlongDepth ? 1 : kRun)) {}

  __device__ void addSlabs(const uint4* a, const uint4* b) {
#pragma unroll
    for (int depth = 0; depth < SlabA::kDepthElements; depth += kRun) {
      Sum rows[kRun][kOwnRows], columns[kRun][kOwnColumns];
      load<SlabA, 8>(rows, a, row_, depth);
      load<SlabB, 4>(columns, b, column_, depth);
#pragma unroll
      for (int k = 0; k < kRun; ++k) {
#pragma unroll
        for (int i = 0; i < kOwnRows; ++i) {
#pragma unroll
          for (int turn = 0; turn < kOwnColumns; ++turn) {
            const int j = i % 2 ? kOwnColumns - 1 - turn : turn;
            const Sum x = rows[k][i], y = columns[k][j];
            sums_[i][j] = kSubtracts ? fma(x - y, x - y, sums_[i][j]) : fma(x, y, sums_[i][j]);
          }
        }
      }
    }
  }

  template <typename Use>
  __device__ void visit(Use use) const {
#pragma unroll
    for (int i = 0; i < kOwnRows; ++i) {
#pragma unroll
      for (int j = 0; j < kOwnColumns; ++j)
        use(row_ + offsetOf<SlabA, 8>(i), column_ + offsetOf<SlabB, 4>(j), sums_[i][j]);
    }
  }

 private:
  // Of a thread's row or column i from its first, when kLanes threads share that side.
  template <typename Slab, int kLanes>
  static constexpr __device__ int offsetOf(int i) {
    return Slab::kIsAlongDepth ? i * kLanes : i / kRun * kRun * kLanes + i % kRun;
  }

  template <typename Slab>
  static __device__ Pack<T, kRun> runAt(const uint4* slab, uint32_t line, uint32_t element) {
    const uint4* const unit = slab + Slab::placeOf(line, element / Slab::kUnitElements);
    return Pack<T, kRun>::load(reinterpret_cast<const T*>(unit) +
                               (kRun < Slab::kUnitElements ? element % Slab::kUnitElements : 0));
  }

  template <typename Slab, int kLanes, int kOwn>
  static __device__ void load(Sum (&to)[kRun][kOwn], const uint4* slab, uint32_t first, int depth) {
#pragma unroll
    for (int read = 0; read < kOwn; ++read) {
      constexpr int kRuns = divideUp(kOwn, kRun);
      const int k = read / kRuns, i = read % kRuns * kRun;
      const auto run = Slab::kIsAlongDepth ? runAt<Slab>(slab, first + offsetOf<Slab, kLanes>(read), depth)
                                           : runAt<Slab>(slab, depth + k, first + offsetOf<Slab, kLanes>(i));
#pragma unroll
      for (int e = 0; e < kRun; ++e)
        (Slab::kIsAlongDepth ? to[e][read] : to[k][i + e]) = widen(run.elements[e]);
    }
  }

  uint32_t row_, column_;
  Sum sums_[kOwnRows][kOwnColumns] = {};
};

}  // namespace wd::detail
