// One pass: a block holds its tile in shared memory while it learns what precedes it.
#pragma once

#include <warpdock/cuda/add_pack.cuh>
#include <warpdock/cuda/look_back.cuh>
#include <warpdock/cuda/prefetch.cuh>
#include <warpdock/map.hpp>

namespace wd::detail {

constexpr int kScanThreads = 256;
// An odd number, so that the threads' runs of packs start in different banks of shared memory.
constexpr int kScanPacks = 7;
// Only two tiles fit in the shared memory of sm_75.
#if __CUDA_ARCH__ == 750
constexpr int kScanBlocks = 2;
#else
constexpr int kScanBlocks = 6;
#endif
// A block asks the cache for the tile this far on, which keeps the memory busy while blocks wait for each
// other.
constexpr int kTilesAhead = 256;

// The last mailbox is the counter of the tickets.
template <typename State>
size_t scanBytes(int64_t size) {
  // The most tiles that any output needs: those of the widest.
  const int64_t tiles = divideUp(size, kScanThreads * kScanPacks * elementsIn<uint64_t>(16));
  return tiles > 1 ? (1 + mailboxesOf(tiles)) * sizeof(Mailbox<State>) : 0;
}

// From each warp's total: what precedes this warp, in the whole array.
template <typename Reducer, typename State>
__device__ State scanBlock(const Reducer& reducer, State warpTotal, Mailbox<State>* mailboxes,
                           uint32_t ticket) {
  __shared__ State totals[kWarp];
  const int lane = threadIdx.x % kWarp, warp = threadIdx.x / kWarp;
  if (lane == 0) totals[warp] = warpTotal;
  __syncthreads();
  State state = lane < kScanThreads / kWarp ? totals[lane] : reducer.start();
  const State total = scanWarp(reducer, state), inTile = stateOfLane(state, warp);
  return gridDim.x > 1 ? reducer.merge(lookBack(reducer, mailboxes, ticket, total), inTile) : inTile;
}

// A warp moves its packs to and from memory side by side. In between, each thread takes a run of neighbouring
// packs, so that the threads merge their states only once.
template <typename Reducer, typename Out, typename T>
__global__ void __launch_bounds__(kScanThreads, kScanBlocks)
    scanTiles(Reducer reducer, Out* out, const T* x, int64_t size,
              Mailbox<typename Reducer::State>* mailboxes, uint32_t* tickets) {
  awaitEarlierWork();
  constexpr int N = elementsIn<Out, T>(16), kWarpStride = kWarp * N, kTile = kScanThreads * kScanPacks * N;
  using In = Pack<T, N>;
  using Results = Pack<Out, N>;
  __shared__ union {
    typename In::Bits in;
    typename Results::Bits results;
  } slots[kScanThreads * kScanPacks];
  const int lane = threadIdx.x % kWarp, firstOfWarp = threadIdx.x / kWarp * kWarp * kScanPacks;
  auto *const moved = slots + firstOfWarp + lane, *const run = slots + threadIdx.x * kScanPacks;
  const uint32_t ticket = gridDim.x > 1 ? takeTicket(tickets) : 0;
  const int64_t tile = int64_t{ticket} * kTile, first = tile + (firstOfWarp + lane) * N,
                firstOfRun = tile + threadIdx.x * kScanPacks * N;
  const int left = std::min(size - first, int64_t{kTile});
  const bool isWhole = tile + kTile <= size;

  if (isWhole && In::misalignmentOf(x) == 0) {
#pragma unroll
    for (int k = 0; k < kScanPacks; ++k) moved[k * kWarp].in = In::loadBits(x + first + k * kWarpStride);
  } else {
#pragma unroll
    for (int k = 0; k < kScanPacks; ++k) {
      In pack;
#pragma unroll
      for (int i = 0, at = k * kWarpStride; i < N; ++i, ++at)
        pack.elements[i] = at < left ? x[first + at] : T{};
      moved[k * kWarp].in = bitCast<typename In::Bits>(pack);
    }
  }
  const int64_t ahead = firstOfRun + int64_t{kTilesAhead} * kTile;
  if (ahead < size) prefetch(x + ahead);
  __syncwarp();

  auto state = reducer.start();
#pragma unroll
  for (int k = 0; k < kScanPacks; ++k) addPack(reducer, state, bitCast<In>(run[k].in), firstOfRun + k * N);
  const auto warpTotal = scanWarp(reducer, state);
  state = reducer.merge(scanBlock(reducer, warpTotal, mailboxes, ticket), state);
#pragma unroll 1
  for (int k = 0; k < kScanPacks; ++k) {
    const In pack = bitCast<In>(run[k].in);
    Results results;
#pragma unroll
    for (int i = 0; i < N; ++i) {
      reducer.add(state, widen(pack.elements[i]), firstOfRun + k * N + i);
      results.elements[i] = narrow<Out>(reducer.finish(state, firstOfRun + k * N + i + 1));
    }
    run[k].results = bitCast<typename Results::Bits>(results);
  }
  __syncwarp();

  const bool storesPacks = isWhole && Results::misalignmentOf(out) == 0;
#pragma unroll
  for (int k = 0; k < kScanPacks; ++k) {
    const int at = k * kWarpStride;
    const Results results = bitCast<Results>(moved[k * kWarp].results);
    if (storesPacks) results.store(out + first + at);
#pragma unroll
    for (int i = 0; !storesPacks && i < N; ++i) {
      if (at + i < left) out[first + at + i] = results.elements[i];
    }
  }
}

template <typename Reducer, typename Out, typename T>
void scan(const Call& call, Reducer reducer, Out* out, const T* x, int64_t size) {
  using Box = Mailbox<typename Reducer::State>;
  const int64_t tiles = divideUp(size, kScanThreads * kScanPacks * elementsIn<Out, T>(16));
  if (tiles > 1)
    map(call, Identity{}, call.scratch<uint64_t>(), (1 + mailboxesOf(tiles)) * Box::kWords,
        Constant<uint64_t>{0});
  launchEarly(call, {tiles, kScanThreads}, scanTiles<Reducer, Out, T>, reducer, out, x, size,
              call.scratch<Box>(), reinterpret_cast<uint32_t*>(call.scratch<Box>() + mailboxesOf(tiles)));
}

}  // namespace wd::detail
