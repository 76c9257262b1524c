// Short lanes are sorted in registers, each by a team of threads within a warp.
#pragma once

#include "search.cuh"

constexpr int kSortThreads = 128;

template <typename Key>
constexpr int kMostHeld = 128 / sizeof(Key);

// A bitonic sort, after which each member of the team has consecutive keys. Every merge begins by comparing
// a run with the mirror image of the next, so that all runs rise.
template <typename Key, int kHeld>
__device__ void sortInTeam(Key (&keys)[kHeld], int team) {
  const auto compareHeld = [&](int mask, int bit) {
#pragma unroll
    for (int i = 0; i < kHeld; ++i) {
      if (i & bit) continue;
      const Key a = keys[i], b = keys[i ^ mask];
      keys[i] = min(a, b);
      keys[i ^ mask] = max(a, b);
    }
  };
  const auto mergeHeld = [&](int firstStep) {
#pragma unroll
    for (int step = kHeld / 2; step > 0; step /= 2) {
      if (step <= firstStep) compareHeld(step, step);
    }
  };
#pragma unroll
  for (int run = 1; run < kHeld; run *= 2) {
    compareHeld(2 * run - 1, run);
    mergeHeld(run / 2);
  }
  // From here on, runs and steps count threads.
  const auto kept = [](Key own, Key other, int bit) {
    return threadIdx.x & bit ? max(own, other) : min(own, other);
  };
#pragma unroll 1
  for (int run = 1; run < team; run *= 2) {
#pragma unroll
    for (int i = 0; i < kHeld / 2; ++i) {
      const int j = kHeld - 1 - i;
      const Key ofFirst = __shfl_xor_sync(~0u, keys[i], 2 * run - 1);
      keys[i] = kept(keys[i], __shfl_xor_sync(~0u, keys[j], 2 * run - 1), run);
      keys[j] = kept(keys[j], ofFirst, run);
    }
#pragma unroll 1
    for (int step = run / 2; step > 0; step /= 2) {
#pragma unroll
      for (Key& key : keys) key = kept(key, __shfl_xor_sync(~0u, key, step), step);
    }
    mergeHeld(kHeld / 2);
  }
}

template <int kHeld, typename T, typename Out>
__global__ void __launch_bounds__(kSortThreads)
    sortShortLanes(Lanes<T, Out> lanes, const __grid_constant__ Batch batch, int team) {
  wd::awaitEarlierWork();
  using Key = typename Lanes<T, Out>::Key;
  __shared__ Key sorted[kSortThreads][kHeld + 1];
  const int length = lanes.length, member = threadIdx.x & (team - 1);
  const int64_t lane = (int64_t{blockIdx.x} * kSortThreads + threadIdx.x) >> (__ffs(team) - 1);
  const T* const data = lanes.data + std::min(lane, lanes.count - 1) * length;
  T values[kHeld];
#pragma unroll
  for (int i = 0; i < kHeld; ++i) values[i] = member + i * team < length ? data[member + i * team] : T{};
  Key keys[kHeld];
  int nans = 0;
#pragma unroll
  for (int i = 0; i < kHeld; ++i) {
    keys[i] = member + i * team < length ? lanes.keyOf(values[i]) : ~Key{0};
    nans += lanes.isNaN(values[i]);
  }
  const int numbers = length - wd::sumOfLanes(nans, team);
  sortInTeam(keys, team);
#pragma unroll
  for (int i = 0; i < kHeld; ++i) sorted[threadIdx.x][i] = keys[i];
  __syncwarp();
  for (int which = member; which < batch.count && lane < lanes.count; which += team) {
    const auto keyAt = [&](bool isAbove) {
      const uint32_t rank = lanes.rankOf(batch.q[which], numbers, isAbove);
      return sorted[threadIdx.x - member + rank / kHeld][rank % kHeld];
    };
    lanes.put(lane, batch.first + which, batch.q[which], numbers, keyAt(false), keyAt(true));
  }
}

template <typename T, typename Out>
bool areShort(const Lanes<T, Out>& lanes) {
  return lanes.length <= kMostHeld<typename Lanes<T, Out>::Key> * wd::kWarp;
}

template <typename T, typename Out>
void sortLanes(wd::Workspace& work, const Lanes<T, Out>& lanes, const Batch& batch) {
  constexpr int kFew = 8, kMany = kMostHeld<typename Lanes<T, Out>::Key>;
  // With more keys in a thread, fewer steps need shuffles. But it takes longer before the first lane is done.
  const bool holdsFew =
      lanes.length <= 2 * kFew || (lanes.length <= kFew * wd::kWarp && lanes.count * lanes.length < 1 << 20);
  const int team = wd::powerOfTwoFrom(wd::divideUp(lanes.length, holdsFew ? kFew : kMany), 1, wd::kWarp);
  work.launchEarly({wd::divideUp(lanes.count * team, kSortThreads), kSortThreads},
                   holdsFew ? sortShortLanes<kFew, T, Out> : sortShortLanes<kMany, T, Out>, lanes, batch,
                   team);
}
