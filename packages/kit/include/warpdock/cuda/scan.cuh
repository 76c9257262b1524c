#pragma once

#include <warpdock/cuda/reduce_rows.cuh>

namespace wd::detail {

constexpr int kScanThreads = 256;
constexpr int kScanPacks = 4;
constexpr int kPartialThreads = 1024;
constexpr int kPartialsPerThread = 8;

inline int64_t scanSegment(int64_t size) {
  constexpr int64_t kStep = 8192;
  return std::max<int64_t>(1, divideUp(size, kStep * kPartialThreads * kPartialsPerThread)) * kStep;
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

// From each warp's total: what precedes this warp. `carry` precedes the block, and moves past it.
template <typename Reducer, typename State>
__device__ State scanBlock(const Reducer& reducer, State warpTotal, State& carry) {
  __shared__ State totals[kWarp];
  const int lane = threadIdx.x % kWarp, warp = threadIdx.x / kWarp;
  __syncthreads();
  if (lane == 0) totals[warp] = warpTotal;
  __syncthreads();
  State state = lane < blockDim.x / kWarp ? totals[lane] : reducer.start();
  const State total = scanWarp(reducer, state), before = reducer.merge(carry, stateOfLane(state, warp));
  carry = reducer.merge(carry, total);
  return before;
}

// One block turns each segment's total into what precedes the segment.
template <typename Reducer, typename State>
__global__ void __launch_bounds__(kPartialThreads) scanPartials(Reducer reducer, State* partials, int count) {
  awaitEarlierWork();
  const int first = threadIdx.x * kPartialsPerThread;
  State own[kPartialsPerThread], state = reducer.start(), carry = state;
#pragma unroll
  for (int i = 0; i < kPartialsPerThread; ++i)
    own[i] = first + i < count ? partials[first + i] : reducer.start();
#pragma unroll
  for (const State& partial : own) state = reducer.merge(state, partial);
  const State warpTotal = scanWarp(reducer, state);
  state = reducer.merge(scanBlock(reducer, warpTotal, carry), state);
#pragma unroll
  for (int i = 0; i < kPartialsPerThread; ++i) {
    if (first + i < count) partials[first + i] = state;
    state = reducer.merge(state, own[i]);
  }
}

// Blocks take their segments from the end, where the first pass has left the input in the cache.
template <typename Reducer, typename Out, typename T>
__global__ void __launch_bounds__(kScanThreads)
    scanSegments(Reducer reducer, Out* out, const T* x, int64_t size, int64_t segment,
                 const typename Reducer::State* before) {
  awaitEarlierWork();
  constexpr int N = elementsIn<Out, T>(16), kWarpStride = kWarp * N;
  using State = typename Reducer::State;
  const int64_t position = gridDim.x - 1 - blockIdx.x, end = std::min(size, (position + 1) * segment);
  const bool isAligned = Pack<T, N>::misalignmentOf(x) == 0 && Pack<Out, N>::misalignmentOf(out) == 0;
  State carry = position > 0 ? before[position] : reducer.start();
  for (int64_t tile = position * segment; tile < end; tile += kScanThreads * kScanPacks * N) {
    const int64_t first = tile + threadIdx.x / kWarp * kScanPacks * kWarpStride + threadIdx.x % kWarp * N;
    const bool isWhole = isAligned && tile + kScanThreads * kScanPacks * N <= end;
    Pack<T, N> packs[kScanPacks];
#pragma unroll
    for (int k = 0; k < kScanPacks; ++k) {
      const int64_t at = first + k * kWarpStride;
      if (isWhole) packs[k] = Pack<T, N>::load(x + at);
#pragma unroll
      for (int i = 0; i < N && !isWhole; ++i) packs[k].elements[i] = at + i < end ? x[at + i] : T{};
    }
    State states[kScanPacks], warpTotal = reducer.start();
#pragma unroll
    for (int k = 0; k < kScanPacks; ++k) {
      states[k] = reducer.start();
#pragma unroll
      for (int i = 0; i < N; ++i)
        reducer.add(states[k], widen(packs[k].elements[i]), first + k * kWarpStride + i);
      const State total = scanWarp(reducer, states[k]);
      states[k] = reducer.merge(warpTotal, states[k]);
      warpTotal = reducer.merge(warpTotal, total);
    }
    const State beforeWarp = scanBlock(reducer, warpTotal, carry);
#pragma unroll
    for (int k = 0; k < kScanPacks; ++k) {
      const int64_t at = first + k * kWarpStride;
      State state = reducer.merge(beforeWarp, states[k]);
      Pack<Out, N> results;
#pragma unroll
      for (int i = 0; i < N; ++i) {
        reducer.add(state, widen(packs[k].elements[i]), at + i);
        results.elements[i] = narrow<Out>(reducer.finish(state, at + i + 1));
        if (!isWhole && at + i < end) out[at + i] = results.elements[i];
      }
      if (isWhole) results.store(out + at);
    }
  }
}

template <typename Reducer, typename Out, typename T>
void scan(const Call& call, Reducer reducer, Out* out, const T* x, int64_t size) {
  using State = typename Reducer::State;
  const int64_t segment = scanSegment(size), segments = divideUp(size, segment);
  State* partials = call.scratch<State>();
  if (segments > 1) {
    launchEarly(call, {segments, kReduceThreads}, reduceRows<Reducer, Out, T>, reducer,
                Destination<Reducer, Out>{nullptr, partials, segments, size}, x, 1,
                RowLayout{segment, segments, kReduceThreads});
    launchEarly(call, {1, kPartialThreads}, scanPartials<Reducer, State>, reducer, partials, segments);
  }
  launchEarly(call, {segments, kScanThreads}, scanSegments<Reducer, Out, T>, reducer, out, x, size, segment,
              partials);
}

}  // namespace wd::detail
