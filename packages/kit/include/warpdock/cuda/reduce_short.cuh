// Reduces along an axis of only a few elements. Most of the work is then in finishing and storing the
// results, so this kernel shares nothing among its threads, and needs few registers.
#pragma once

#include <warpdock/axes.hpp>
#include <warpdock/cuda/reduce_rows.cuh>
#include <warpdock/divisor.hpp>

namespace wd::detail {

constexpr int kShortResults = 4, kShortSteps = 3;

// A row of more than 32 bytes is read more quickly in packs.
template <typename T>
bool isShortAxis(const Axes& axes) {
  return axes.length < 8 && (axes.inner > 1 || axes.length * sizeof(T) <= 32);
}

// A thread takes several results and several steps along the axis at once, to have many loads in flight.
template <typename Reducer, typename Out, typename T>
__global__ void __launch_bounds__(kReduceThreads, 4)
    reduceShortAxis(Reducer reducer, Out* out, const T* x, int64_t results, int length, Divisor inner) {
  awaitEarlierWork();
  const int64_t first = int64_t{blockIdx.x} * kReduceThreads * kShortResults + threadIdx.x;
  const T* firsts[kShortResults];
  typename Reducer::State states[kShortResults];
#pragma unroll
  for (int i = 0; i < kShortResults; ++i) {
    const int64_t result = std::min(first + i * kReduceThreads, results - 1);
    firsts[i] = x + result + inner.quotientOf(result) * ((length - 1) * inner.value);
    states[i] = reducer.start();
  }
#pragma unroll 1
  for (int index = 0; index < length; index += kShortSteps) {
    T loaded[kShortSteps][kShortResults];
#pragma unroll
    for (int step = 0; step < kShortSteps; ++step) {
      const int64_t offset = min(index + step, length - 1) * inner.value;
#pragma unroll
      for (int i = 0; i < kShortResults; ++i) loaded[step][i] = firsts[i][offset];
    }
#pragma unroll
    for (int step = 0; step < kShortSteps && index + step < length; ++step) {
#pragma unroll
      for (int i = 0; i < kShortResults; ++i) reducer.add(states[i], widen(loaded[step][i]), index + step);
    }
  }
#pragma unroll
  for (int i = 0; i < kShortResults; ++i) {
    const int64_t result = first + i * kReduceThreads;
    if (result < results) out[result] = narrow<Out>(reducer.finish(states[i], length));
  }
}

}  // namespace wd::detail
