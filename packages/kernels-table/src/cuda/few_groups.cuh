// A single column needs no sort if a state for every group fits in shared memory. These kernels return at
// once unless the dictionary showed the groups to be so few.
#pragma once

#include "group_tables.cuh"
#include "groups.cuh"

constexpr int kFewItems = 4, kFewTile = kTableThreads * kFewItems;

template <typename Aggregate>
struct FewGroups {
  using State = typename Aggregate::State;
  // The rest of a multiprocessor's memory is left as its cache.
  static constexpr int64_t kMostSharedBytes = 192 << 10;

  FewGroups(wd::Workspace& work, Aggregate aggregate, int64_t rows) : aggregate(aggregate), rows(rows) {
    const wd_device& device = work.call().device();
    blocks = std::min<int64_t>(device.processor_count, wd::divideUp(rows, kFewTile));
    capacity = std::min<int64_t>(kMostSharedBytes, device.shared_memory_per_block) / Aggregate::kStateBytes;
    // Each block writes a state for every group, which must be little work beside reading its rows.
    most = std::min<int64_t>({capacity, kMostDictionaryKeys, rows / blocks / 4});
    partials = work.take<State>(most * blocks);
  }

  Aggregate aggregate;
  int64_t rows;
  int blocks;
  int capacity;     // The states that fit in a block's shared memory.
  int most;         // With more groups, the rows are sorted.
  State* partials;  // By block, then by group.
};

// The lanes of a warp that have the same place as this one, among `places`.
inline __device__ uint32_t lanesAt(uint32_t place, uint32_t places) {
  constexpr int kBits = 5;
  uint32_t peers = ~0u;
#pragma unroll 1
  for (uint32_t last = places - 1; last > 0; last >>= kBits, place >>= kBits)
    peers &= lanesWith<kBits>(place);
  return peers;
}

// Merges the states of the lanes in `peers`, in pairs. The lowest of them gets the result.
template <typename Aggregate, typename State>
__device__ State mergePeers(const Aggregate& aggregate, State state, uint32_t peers) {
  const int lane = threadIdx.x % wd::kWarp;
  int rank = __popc(peers & ((1u << lane) - 1));
  for (uint32_t later = peers & ~1u << lane; __any_sync(~0u, later); rank /= 2) {
    const State other = wd::stateOfLane(state, __ffs(later) - 1);
    if (later) state = aggregate.merge(state, other);
    later &= __ballot_sync(~0u, rank % 2 == 0);
  }
  return state;
}

template <typename T, typename Aggregate>
__global__ void __launch_bounds__(kTableThreads, 1)
    reduceFewGroups(const __grid_constant__ FewGroups<Aggregate> few, Codes codes, const T* values) {
  wd::awaitEarlierWork();
  using State = typename Aggregate::State;
  if (!codes.plan->isUnsorted) return;
  extern __shared__ uint4 fewMemory[];
  const int lane = threadIdx.x % wd::kWarp, count = *codes.count;
  const GroupTables<Aggregate> tables(few.aggregate, reinterpret_cast<PackedState<Aggregate>*>(fewMemory),
                                      few.capacity, count);

  for (int64_t start = int64_t{blockIdx.x} * kFewTile; start < few.rows;
       start += int64_t{gridDim.x} * kFewTile) {
    const int64_t first = start + threadIdx.x;
    const int left = std::min<int64_t>(few.rows - first, kFewTile);
    int places[kFewItems];
    T loaded[kFewItems];
    loadColumn<kTableThreads>(places, {codes.slots, 2}, first, few.rows);
#pragma unroll
    for (int i = 0; i < kFewItems; ++i)
      loaded[i] = i * kTableThreads < left ? values[first + i * kTableThreads] : T{};
#pragma unroll
    for (int& place : places) place = tables.placeOf(codes.ofSlot[place]);

    // Lanes that have the same place merge their rows, and only the first of them keeps that place.
    State states[kFewItems];
#pragma unroll
    for (int i = 0; i < kFewItems; ++i) {
      const uint32_t peers = tables.lanesMayMeet() ? lanesAt(places[i], tables.size()) : 1u << lane;
      states[i] = few.aggregate.start();
      if (i * kTableThreads < left) few.aggregate.add(states[i], wd::widen(loaded[i]), 0);
      states[i] = mergePeers(few.aggregate, states[i], peers);
      if (__ffs(peers) - 1 != lane) places[i] = -1;
    }
    tables.inTurn([&] {
#pragma unroll
      for (int i = 0; i < kFewItems; ++i) {
        if (places[i] >= 0) tables.add(places[i], states[i]);
        __syncwarp();
      }
    });
  }
  tables.finish([&](int group, State state) { few.partials[blockIdx.x * count + group] = state; });
}

// A warp takes each group.
template <typename Aggregate>
struct FinishFewGroups {
  using State = typename Aggregate::State;

  __device__ void operator()(int64_t index) const {
    const int group = index / wd::kWarp, lane = index % wd::kWarp, count = *codes.count;
    if (!codes.plan->isUnsorted || group >= count) return;
    State state = few.aggregate.start();
    for (int block = lane; block < few.blocks; block += wd::kWarp)
      state = few.aggregate.merge(state, few.partials[block * count + group]);
    state = wd::mergeLanes(state, wd::kWarp, [&](State a, State b) { return few.aggregate.merge(a, b); });
    if (lane == 0) few.aggregate.put(group, state);
  }

  FewGroups<Aggregate> few;
  Codes codes;
};

template <typename T, typename Aggregate>
void aggregateFewGroups(const wd::Workspace& work, const FewGroups<Aggregate>& few, const Codes& codes,
                        const T* values) {
  work.launchEarly({few.blocks, kTableThreads, few.capacity * sizeof(PackedState<Aggregate>)},
                   reduceFewGroups<T, Aggregate>, few, codes, values);
  wd::forEach(work, few.most * wd::kWarp, FinishFewGroups<Aggregate>{few, codes});
}
