// Merging a reducer's states across threads, in a fixed order.
#pragma once

#include <warpdock/lanes.hpp>

namespace wd::detail {

// The first thread of each group gets the result. `group` is a power of two: at most a warp, or the block.
template <typename Reducer, typename State>
__device__ State mergeGroup(const Reducer& reducer, State state, int group) {
  const int lane = threadIdx.x % kWarp;
  const auto merge = [&](State a, State b) { return reducer.merge(a, b); };
  state = mergeLanes(state, min(group, kWarp), merge);
  if (group <= kWarp) return state;
  __shared__ State warps[kWarp];
  if (lane == 0) warps[threadIdx.x / kWarp] = state;
  __syncthreads();
  if (threadIdx.x >= kWarp) return state;
  return mergeLanes(lane < group / kWarp ? warps[lane] : reducer.start(), group / kWarp, merge);
}

// Gives each thread the merge of the lanes before it, and returns the whole warp's.
template <typename Reducer, typename State>
__device__ State scanWarp(const Reducer& reducer, State& state) {
  const int lane = threadIdx.x % kWarp;
#pragma unroll
  for (int step = 1; step < kWarp; step *= 2) {
    const State earlier = stateOfLane(state, lane - step);
    if (lane >= step) state = reducer.merge(earlier, state);
  }
  const State total = stateOfLane(state, kWarp - 1), earlier = stateOfLane(state, lane - 1);
  state = lane > 0 ? earlier : reducer.start();
  return total;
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
