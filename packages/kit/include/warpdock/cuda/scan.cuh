// One pass: a block holds its tile in registers while it learns what precedes it.
#pragma once

#include <warpdock/cuda/add_pack.cuh>
#include <warpdock/cuda/look_back.cuh>
#include <warpdock/map.hpp>

namespace wd::detail {

constexpr int kScanThreads = 256;
constexpr int kScanPacks = 8;
constexpr int kScanBlocks = 3;
// A block asks the cache for the tile this far on, which keeps the memory busy while blocks wait for each
// other.
constexpr int kTilesAhead = 256;

template <typename State>
size_t scanBytes(int64_t size) {
  // The most tiles that any output needs: those of the widest.
  const int64_t tiles = divideUp(size, kScanThreads * kScanPacks * elementsIn<uint64_t>(16));
  return tiles > 1 ? mailboxesOf(tiles) * sizeof(Mailbox<State>) : 0;
}

// From each warp's total: what precedes this warp, in the whole array.
template <typename Reducer, typename State>
__device__ State scanBlock(const Reducer& reducer, State warpTotal, Mailbox<State>* mailboxes) {
  __shared__ State totals[kWarp];
  const int lane = threadIdx.x % kWarp, warp = threadIdx.x / kWarp;
  if (lane == 0) totals[warp] = warpTotal;
  __syncthreads();
  State state = lane < kScanThreads / kWarp ? totals[lane] : reducer.start();
  const State total = scanWarp(reducer, state), inTile = stateOfLane(state, warp);
  return gridDim.x > 1 ? reducer.merge(lookBack(reducer, mailboxes, total), inTile) : inTile;
}

template <typename Reducer, typename Out, typename T>
__global__ void __launch_bounds__(kScanThreads, kScanBlocks)
    scanTiles(Reducer reducer, Out* out, const T* x, int64_t size,
              Mailbox<typename Reducer::State>* mailboxes) {
  awaitEarlierWork();
  constexpr int N = elementsIn<Out, T>(16), kWarpStride = kWarp * N, kTile = kScanThreads * kScanPacks * N;
  using State = typename Reducer::State;
  const int64_t tile = int64_t{blockIdx.x} * kTile;
  const int64_t first = tile + threadIdx.x / kWarp * kScanPacks * kWarpStride + threadIdx.x % kWarp * N;
  const int left = std::min(size - first, int64_t{kTile});
  const bool isWhole = tile + kTile <= size;
  const bool loadsPacks = isWhole && Pack<T, N>::misalignmentOf(x) == 0;
  const bool storesPacks = isWhole && Pack<Out, N>::misalignmentOf(out) == 0;

  Pack<T, N> packs[kScanPacks];
  if (loadsPacks) {
#pragma unroll
    for (int k = 0; k < kScanPacks; ++k) packs[k] = Pack<T, N>::load(x + first + k * kWarpStride);
  } else {
#pragma unroll
    for (int k = 0; k < kScanPacks; ++k) {
#pragma unroll
      for (int i = 0, at = k * kWarpStride; i < N; ++i, ++at)
        packs[k].elements[i] = at < left ? x[first + at] : T{};
    }
  }
  const int64_t ahead = tile + int64_t{kTilesAhead} * kTile + threadIdx.x * (kTile / kScanThreads);
  if (ahead < size) asm volatile("prefetch.global.L2 [%0];" ::"l"(x + ahead));
  State states[kScanPacks], warpTotal = reducer.start();
#pragma unroll
  for (int k = 0; k < kScanPacks; ++k) {
    states[k] = reducer.start();
    addPack(reducer, states[k], packs[k], first + k * kWarpStride);
    const State total = scanWarp(reducer, states[k]);
    states[k] = reducer.merge(warpTotal, states[k]);
    warpTotal = reducer.merge(warpTotal, total);
  }
  const State beforeWarp = scanBlock(reducer, warpTotal, mailboxes);
#pragma unroll
  for (int k = 0; k < kScanPacks; ++k) {
    const int at = k * kWarpStride;
    const Pack<T, N> pack = packs[k].opaque();
    State state = reducer.merge(beforeWarp, states[k]);
    Pack<Out, N> results;
#pragma unroll
    for (int i = 0; i < N; ++i) {
      reducer.add(state, widen(pack.elements[i]), first + at + i);
      results.elements[i] = narrow<Out>(reducer.finish(state, first + at + i + 1));
      if (!storesPacks && at + i < left) out[first + at + i] = results.elements[i];
    }
    if (storesPacks) results.store(out + first + at);
  }
}

template <typename Reducer, typename Out, typename T>
void scan(const Call& call, Reducer reducer, Out* out, const T* x, int64_t size) {
  using Box = Mailbox<typename Reducer::State>;
  const int64_t tiles = divideUp(size, kScanThreads * kScanPacks * elementsIn<Out, T>(16));
  if (tiles > 1)
    map(call, Identity{}, call.scratch<uint64_t>(), mailboxesOf(tiles) * Box::kWords, Constant<uint64_t>{0});
  launchEarly(call, {tiles, kScanThreads}, scanTiles<Reducer, Out, T>, reducer, out, x, size,
              call.scratch<Box>());
}

}  // namespace wd::detail
