// A single column with few groups needs no sort. Each warp has a state for every group in shared memory, and
// adds its own rows to them in a fixed order. These kernels return at once unless the dictionary showed the
// groups to be few.
#pragma once

#include "groups.cuh"

constexpr int kFewThreads = 256, kFewWarps = kFewThreads / wd::kWarp, kFewItems = 8,
              kFewTile = kFewThreads * kFewItems;
constexpr int kFewBits = 9;

template <typename Aggregate>
struct FewGroups {
  using State = typename Aggregate::State;
  // With this many states for each warp, a block needs 48 KiB.
  static constexpr int kMost = std::min<int>(1 << kFewBits, 6144 / sizeof(State));

  Aggregate aggregate;
  Codes codes;
  int64_t rows;
  int blocks;
  State* partials;  // By group, then by block.
};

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
__global__ void __launch_bounds__(kFewThreads, 4) reduceFewGroups(FewGroups<Aggregate> few, const T* values) {
  wd::awaitEarlierWork();
  using State = typename Aggregate::State;
  constexpr int kMost = FewGroups<Aggregate>::kMost;
  if (!few.codes.plan->isUnsorted) return;
  extern __shared__ uint4 fewMemory[];
  State* const states = reinterpret_cast<State*>(fewMemory);
  State* const own = states + threadIdx.x / wd::kWarp * kMost;
  // Where there is room, lanes use different copies of a group's state, so that fewer of them meet.
  const int lane = threadIdx.x % wd::kWarp, count = *few.codes.count,
            copies = 1 << min(5, 31 - __clz(kMost / count));
  for (int i = lane; i < count * copies; i += wd::kWarp) own[i] = few.aggregate.start();
  __syncwarp();

  for (int64_t start = int64_t{blockIdx.x} * kFewTile; start < few.rows;
       start += int64_t{gridDim.x} * kFewTile) {
    const int64_t first = start + threadIdx.x;
    const int left = std::min<int64_t>(few.rows - first, kFewTile);
    uint32_t places[kFewItems];
    T loaded[kFewItems];
    loadColumn<kFewThreads>(places, {few.codes.slots, 2}, first, few.rows);
#pragma unroll
    for (int i = 0; i < kFewItems; ++i)
      loaded[i] = i * kFewThreads < left ? values[first + i * kFewThreads] : T{};
#pragma unroll
    for (uint32_t& place : places) place = few.codes.ofSlot[place] * copies + (lane & (copies - 1));
#pragma unroll
    for (int i = 0; i < kFewItems; ++i) {
      const uint32_t peers = copies == wd::kWarp ? 1u << lane : lanesWith<kFewBits>(places[i]);
      State state = few.aggregate.start();
      if (i * kFewThreads < left) few.aggregate.add(state, wd::widen(loaded[i]), 0);
      state = mergePeers(few.aggregate, state, peers);
      if (__ffs(peers) - 1 == lane) own[places[i]] = few.aggregate.merge(own[places[i]], state);
      __syncwarp();
    }
  }
  __syncthreads();
  for (int group = threadIdx.x; group < count; group += kFewThreads) {
    State state = few.aggregate.start();
    for (int warp = 0; warp < kFewWarps; ++warp) {
      for (int copy = 0; copy < copies; ++copy)
        state = few.aggregate.merge(state, states[warp * kMost + group * copies + copy]);
    }
    few.partials[group * few.blocks + blockIdx.x] = state;
  }
}

// A warp takes each group.
template <typename Aggregate>
struct FinishFewGroups {
  using State = typename Aggregate::State;

  __device__ void operator()(int64_t index) const {
    const int group = index / wd::kWarp, lane = index % wd::kWarp;
    if (!few.codes.plan->isUnsorted || group >= *few.codes.count) return;
    State state = few.aggregate.start();
    for (int block = lane; block < few.blocks; block += wd::kWarp)
      state = few.aggregate.merge(state, few.partials[group * few.blocks + block]);
    state = wd::mergeLanes(state, wd::kWarp, [&](State a, State b) { return few.aggregate.merge(a, b); });
    if (lane == 0) few.aggregate.put(group, state);
  }

  FewGroups<Aggregate> few;
};

template <typename T, typename Aggregate>
void aggregateFewGroups(wd::Workspace& work, const Codes& codes, const T* values, int64_t rows,
                        Aggregate aggregate) {
  using Few = FewGroups<Aggregate>;
  // One wave of an H100. It is a constant so that the order of a sum doesn't depend on the card.
  const int blocks = std::min<int64_t>(528, wd::divideUp(rows, kFewTile));
  const Few few{aggregate, codes, rows, blocks, work.take<typename Few::State>(Few::kMost * blocks)};
  work.launchEarly({blocks, kFewThreads, kFewWarps * Few::kMost * sizeof(typename Few::State)},
                   reduceFewGroups<T, Aggregate>, few, values);
  wd::forEach(work, Few::kMost * wd::kWarp, FinishFewGroups<Aggregate>{few});
}
