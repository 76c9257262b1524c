// A single column needs no sort if a state for every group fits in shared memory. These kernels return at
// once unless the dictionary showed the groups to be so few.
#pragma once

#include <warpdock/cuda/prefetch.cuh>

#include "group_tables.cuh"
#include "groups.cuh"

template <typename Aggregate>
struct FewGroups {
  using State = typename Aggregate::State;
  // The rest of a multiprocessor's memory is left as its cache.
  static constexpr int64_t kMostSharedBytes = 192 << 10;
  // A thread holds the states of this many rows in its registers.
  static constexpr int kItems = Aggregate::kStateBytes <= 12 ? 8 : 4, kTile = kTableThreads * kItems;

  FewGroups(wd::Workspace& work, Aggregate aggregate, int64_t rows) : aggregate(aggregate), rows(rows) {
    const wd_device& device = work.call().device();
    blocks = std::min<int64_t>(device.processor_count, wd::divideUp(rows, kTile));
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

// Merges the states of the lanes in `peers`, in pairs. The lowest of them gets the result.
template <typename Aggregate, typename State>
__device__ State mergePeers(const Aggregate& aggregate, State state, uint32_t peers) {
  const int lane = threadIdx.x % wd::kWarp;
  int rank = __popc(peers & ((1u << lane) - 1));
  for (uint32_t later = peers & ~1u << lane; __any_sync(~0u, later); rank /= 2) {
    const State other = wd::stateOfLane(PackedState<Aggregate>::of(state), __ffs(later) - 1).unpack();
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
  constexpr int kItems = FewGroups<Aggregate>::kItems, kTile = FewGroups<Aggregate>::kTile;
  if (!codes.plan->isUnsorted) return;
  extern __shared__ uint4 fewMemory[];
  const int lane = threadIdx.x % wd::kWarp, count = *codes.count;
  const GroupTables<Aggregate> tables(few.aggregate, fewMemory, few.capacity, count);

  for (int64_t start = int64_t{blockIdx.x} * kTile; start < few.rows; start += int64_t{gridDim.x} * kTile) {
    // Threads past the end read the last row again, and leave it out.
    const uint32_t last = std::min<int64_t>(few.rows - start, kTile) - 1;
    uint32_t groups[kItems];
    T loaded[kItems];
#pragma unroll
    for (int i = 0; i < kItems; ++i) {
      const uint32_t own = min(i * kTableThreads + threadIdx.x, last);
      groups[i] = (codes.slots + start)[own];
      loaded[i] = (values + start)[own];
    }
#pragma unroll
    for (uint32_t& group : groups) group = codes.ofSlot[group];
    // Otherwise the compiler would put off each load until its use, and they wouldn't overlap.
    __syncwarp();

    // Lanes that would add at the same address merge their rows, and the first of them adds the result.
    State states[kItems];
    uint32_t addresses[kItems], isFirst = 0;
#pragma unroll
    for (int i = 0; i < kItems; ++i) {
      const uint32_t peers = tables.peersOf(groups[i]);
      states[i] = few.aggregate.start();
      if (i * kTableThreads + threadIdx.x <= last) few.aggregate.add(states[i], wd::widen(loaded[i]), 0);
      states[i] = mergePeers(few.aggregate, states[i], peers);
      addresses[i] = tables.addressOf(groups[i]);
      if ((peers & ((1u << lane) - 1)) == 0) isFirst |= 1u << i;
    }
    // The next tile comes into the cache while the warps take their turns.
    if (const int64_t next = start + int64_t{gridDim.x} * kTile + threadIdx.x * kItems; next < few.rows) {
      wd::prefetch(codes.slots + next);
      wd::prefetch(values + next);
    }
    tables.inTurn([&] {
#pragma unroll
      for (int i = 0; i < kItems; ++i) tables.add(addresses[i], states[i], isFirst >> i & 1);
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
  work.launchEarly({few.blocks, kTableThreads, static_cast<size_t>(few.capacity) * Aggregate::kStateBytes},
                   reduceFewGroups<T, Aggregate>, few, codes, values);
  wd::forEach(work, few.most * wd::kWarp, FinishFewGroups<Aggregate>{few, codes});
}
