// Short lanes are sorted. Longer ones are searched, by one block each, or by many if they are few.
#pragma once

#include <warpdock/clear.hpp>

#include "short.cuh"

constexpr int kMostSearchThreads = 512;

// Few long lanes are split among blocks, and each pass is then two launches.
template <typename Key>
struct Split {
  Search<Key>* searches;       // Null if a block does all passes over a whole lane.
  unsigned long long* totals;  // Zeros before each pass.
  int64_t segment;
  uint32_t segments;
  int pass;
};

template <typename T, typename Out, typename Key>
__global__ void __launch_bounds__(kMostSearchThreads)
    searchLanes(Lanes<T, Out> lanes, const __grid_constant__ Batch batch, Split<Key> split) {
  wd::awaitEarlierWork();
  extern __shared__ uint32_t counters[];
  __shared__ Search<Key> search;
  const int64_t lane = blockIdx.x / split.segments, begin = blockIdx.x % split.segments * split.segment;
  if (split.pass > 0 && threadIdx.x < batch.targets()) {
    search.prefixes[threadIdx.x] = split.searches[lane].prefixes[threadIdx.x];
    search.rows[threadIdx.x] = split.searches[lane].rows[threadIdx.x];
  }
#pragma unroll 1
  for (int pass = split.pass; pass < sizeof(T); ++pass) {
    countDigits(lanes, lane, begin, std::min(lanes.length, begin + split.segment), batch, search, pass,
                counters);
    if (split.searches) break;
    pickDigits(lanes, lane, batch, search, pass, counters);
  }
  for (int i = threadIdx.x; split.searches && i < batch.counters(); i += blockDim.x) {
    if (counters[i] > 0) atomicAdd(&split.totals[lane * batch.counters() + i], counters[i]);
  }
}

template <typename T, typename Out, typename Key>
__global__ void __launch_bounds__(kMostSearchThreads)
    pickFromTotals(Lanes<T, Out> lanes, const __grid_constant__ Batch batch, Split<Key> split) {
  wd::awaitEarlierWork();
  unsigned long long* const totals = split.totals + blockIdx.x * batch.counters();
  pickDigits(lanes, blockIdx.x, batch, split.searches[blockIdx.x], split.pass, totals);
  for (int i = threadIdx.x; i < batch.counters(); i += blockDim.x) totals[i] = 0;
}

template <typename T, typename Out>
void findQuantiles(wd::Workspace& work, const Lanes<T, Out>& lanes, const std::vector<double>& qs) {
  using Key = typename Lanes<T, Out>::Key;
  constexpr int64_t kEnoughLanes = 256, kBlocksWhenSplit = 2048, kSegmentStep = 16 * kMostSearchThreads;
  Split<Key> split{nullptr, nullptr, lanes.length, 1, 0};
  if (lanes.count < kEnoughLanes && lanes.length > 8 * kSegmentStep) {
    split.segment = wd::divideUp(lanes.count * lanes.length, kBlocksWhenSplit * kSegmentStep) * kSegmentStep;
    split.segments = wd::divideUp(lanes.length, split.segment);
    split.searches = work.take<Search<Key>>(lanes.count);
    const int64_t size = lanes.count * Batch{{}, 0, std::min<int>(Batch::kMost, qs.size())}.counters();
    split.totals = work.take<unsigned long long>(size);
    wd::clear(work, split.totals, size);
  }
  for (int first = 0; first < static_cast<int>(qs.size()); first += Batch::kMost) {
    Batch batch{{}, first, std::min<int>(Batch::kMost, qs.size() - first)};
    std::copy_n(qs.begin() + first, batch.count, batch.q);
    if (areShort(lanes)) {
      sortLanes(work, lanes, batch);
      continue;
    }
    const int threads = wd::powerOfTwoFrom(split.segment / 32, wd::kWarp, kMostSearchThreads);
    const wd::Grid grid{lanes.count * split.segments, threads, batch.counters() * sizeof(uint32_t)};
    for (split.pass = 0; split.pass < static_cast<int>(sizeof(T)); ++split.pass) {
      work.launchEarly(grid, searchLanes<T, Out, Key>, lanes, batch, split);
      if (!split.searches) break;
      work.launchEarly({lanes.count, kMostSearchThreads}, pickFromTotals<T, Out, Key>, lanes, batch, split);
    }
  }
}
