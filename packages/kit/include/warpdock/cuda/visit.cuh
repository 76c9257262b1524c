// Reads a range of an array a pack at a time, with several loads in flight.
#pragma once

#include <warpdock/cuda/map.cuh>

namespace wd::detail {

template <typename T>
constexpr int kPacksInFlight = sizeof(T) < 4 ? 4 : 8;

// Overloaded for a visitor that is quicker with a whole pack.
template <typename Visit, typename T, int N>
__device__ void visitPack(Visit& visit, const Pack<T, N>& pack, int64_t first) {
#pragma unroll
  for (int i = 0; i < N; ++i) visit(pack.elements[i], first + i);
}

// Calls visit(element, index) for thread `lane` of `lanes`. Who gets what depends only on the indices, not
// on how the row is aligned.
template <int kInFlight, typename T, typename Visit>
__device__ void visitRange(const T* row, int64_t length, int64_t begin, int64_t end, int64_t lane,
                           int64_t lanes, Visit visit) {
  constexpr int N = 16 / sizeof(T);
  using P = Pack<T, N>;
  const int64_t stride = lanes * N;
  int64_t first = begin + lane * N;
  if (P::misalignmentOf(row) == 0) {
#pragma unroll 1
    for (; first + (kInFlight - 1) * stride + N <= end; first += kInFlight * stride) {
      typename P::Bits bits[kInFlight];
#pragma unroll
      for (int k = 0; k < kInFlight; ++k) bits[k] = P::loadBits(row + first + k * stride);
#pragma unroll
      for (int k = 0; k < kInFlight; ++k) visitPack(visit, bitCast<P>(bits[k]), first + k * stride);
    }
  }
#pragma unroll 1
  for (; first + N <= end; first += stride) visitPack(visit, fetchAt<N>(row, length, first).pack(), first);
#pragma unroll 1
  for (; first < end; ++first) visit(row[first], first);
}

}  // namespace wd::detail
