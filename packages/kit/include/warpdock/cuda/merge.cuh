// Merging a reducer's states across threads, in a fixed order.
#pragma once

#include <warpdock/cuda/pack.cuh>
#include <warpdock/launch.hpp>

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

}  // namespace wd

namespace wd::detail {

// The first thread of each group gets the result. `group` is a power of two: at most a warp, or the block.
template <typename Reducer, typename State>
__device__ State mergeGroup(const Reducer& reducer, State state, int group) {
  const int lane = threadIdx.x % kWarp;
  for (int step = min(group, kWarp) / 2; step > 0; step /= 2)
    state = reducer.merge(state, stateOfLane(state, lane ^ step));
  if (group <= kWarp) return state;
  __shared__ State warps[kWarp];
  if (lane == 0) warps[threadIdx.x / kWarp] = state;
  __syncthreads();
  if (threadIdx.x >= kWarp) return state;
  state = lane < group / kWarp ? warps[lane] : reducer.start();
  for (int step = group / kWarp / 2; step > 0; step /= 2)
    state = reducer.merge(state, stateOfLane(state, lane ^ step));
  return state;
}

// Where a first pass puts each result: in the output, or among the partials if the axis is split.
template <typename Reducer, typename Out>
struct Destination {
  __device__ void put(const Reducer& reducer, int64_t position, int64_t split,
                      typename Reducer::State state) const {
    if (splits > 1) {
      partials[position * splits + split] = state;
    } else {
      out[position] = narrow<Out>(reducer.finish(state, length));
    }
  }

  Out* out;
  typename Reducer::State* partials;
  int64_t splits;
  int64_t length;
};

}  // namespace wd::detail
