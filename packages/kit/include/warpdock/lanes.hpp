// Passing values among the threads of a warp, all of which must call. Empty when compiled for the CPU.
#pragma once

#include <cstring>
#include <warpdock/launch.hpp>

#if WD_CUDA
namespace wd {

// The state of the thread in lane `source`.
template <typename State>
__device__ State stateOfLane(State state, int source) {
  // Words narrower than the state's members would take it through local memory.
  using Word = std::conditional_t<alignof(State) >= 8, unsigned long long, uint32_t>;
  constexpr int kWords = (sizeof(State) + sizeof(Word) - 1) / sizeof(Word);
  Word words[kWords] = {};
  memcpy(words, &state, sizeof state);
#pragma unroll
  for (int i = 0; i < kWords; ++i) words[i] = __shfl_sync(~0u, words[i], source);
  memcpy(&state, words, sizeof state);
  return state;
}

// Merges within each group of `lanes`, a power of two up to a warp, in a fixed order. The first thread of a
// group gets the result, and so do the others if `merge` is commutative.
template <typename State, typename Merge>
__device__ State mergeLanes(State state, int lanes, Merge merge) {
  const int lane = threadIdx.x % kWarp;
  for (int step = lanes / 2; step > 0; step /= 2) state = merge(state, stateOfLane(state, lane ^ step));
  return state;
}

template <typename T>
__device__ T sumOfLanes(T value, int lanes = kWarp) {
  return mergeLanes(value, lanes, [](T a, T b) { return a + b; });
}

// The sum of the values of the lanes below this one.
template <typename T>
__device__ T sumOfEarlierLanes(T value) {
  const int lane = threadIdx.x % kWarp;
  T sum = value;
#pragma unroll
  for (int step = 1; step < kWarp; step *= 2) {
    const T earlier = __shfl_up_sync(~0u, sum, step);
    if (lane >= step) sum += earlier;
  }
  return sum - value;
}

template <typename T>
__device__ T leastOfLanes(T value, int lanes = kWarp) {
  return mergeLanes(value, lanes, [](T a, T b) { return b < a ? b : a; });
}

}  // namespace wd
#endif
