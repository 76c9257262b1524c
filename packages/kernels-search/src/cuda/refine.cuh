// From the chunks' keys to the result: choose k chunks for each query, score their rows, and choose k of
// those.
#pragma once

#include "scan.cuh"

// `chosen` is [query][k]. It carries the best chunks from one segment to the next.
template <typename T>
__global__ void __launch_bounds__(wd::kSelectThreads)
    chooseChunks(Search<T> search, Match* chosen, Segment segment) {
  wd::awaitEarlierWork();
  if (search.isSettled(blockIdx.x)) return;
  const int k = search.k;
  const uint32_t* const keys = segment.keys + blockIdx.x * segment.count;
  const int64_t firstChunk = segment.firstRow >> segment.chunkBits;
  Match* const own = chosen + blockIdx.x * k;
  const Match* best = wd::selectLeast<Match>(segment.count + (firstChunk > 0 ? k : 0), k, [&](int i) {
    return i < segment.count ? matchOf(keys[i], firstChunk + i) : own[i - segment.count];
  });
  for (int rank = threadIdx.x; rank < k; rank += blockDim.x) own[rank] = best[rank];
}

inline __device__ float sumOverWarp(float value) {
  for (int step = wd::kWarp / 2; step > 0; step /= 2) value += __shfl_xor_sync(~0u, value, step);
  return value;
}

// By a whole warp. The order of the sums doesn't depend on the alignment, so equal rows tie.
template <int kAlignment, typename T>
__device__ float costOfPair(const Search<T>& search, const T* vector, const T* query) {
  const int64_t rowBytes = search.dimension * sizeof(T);
  float sum = 0, vectorSquares = 0, querySquares = 0;
#pragma unroll 4
  for (int64_t offset = threadIdx.x % wd::kWarp * 16; offset < rowBytes; offset += wd::kWarp * 16) {
    const int bytes = std::min<int64_t>(rowBytes - offset, 16);
    const Widened<T> a(loadUnit<kAlignment>(reinterpret_cast<const char*>(vector) + offset, bytes));
    const Widened<T> b(loadUnit<kAlignment>(reinterpret_cast<const char*>(query) + offset, bytes));
#pragma unroll
    for (int i = 0; i < a.kCount; ++i) {
      const float x = a.values[i], y = b.values[i];
      sum = search.metric == KnnMetric::l2 ? fmaf(x - y, x - y, sum) : fmaf(x, y, sum);
      if (search.metric == KnnMetric::cosine)
        vectorSquares = fmaf(x, x, vectorSquares), querySquares = fmaf(y, y, querySquares);
    }
  }
  sum = sumOverWarp(sum);
  if (search.metric == KnnMetric::cosine)
    return -cosineOf(sum, sumOverWarp(vectorSquares), sumOverWarp(querySquares));
  return search.metric == KnnMetric::l2 ? sum : -sum;
}

// Each query's rows that may be among its best: those of its chosen chunks, or with none chosen, all.
struct Candidates {
  Match* matches;
  int count;
  const Match* chosen = nullptr;
  int chunkBits = 0;
};

constexpr int kRescoreThreads = 256;

// A warp takes each candidate.
template <int kAlignment, typename T>
__global__ void __launch_bounds__(kRescoreThreads) rescore(Search<T> search, Candidates candidates) {
  wd::awaitEarlierWork();
  const int at = blockIdx.x * (kRescoreThreads / wd::kWarp) + threadIdx.x / wd::kWarp;
  const int query = at / candidates.count, bits = candidates.chunkBits;
  if (query >= search.queryCount || search.isSettled(query)) return;
  const Match chunk = candidates.chosen ? candidates.chosen[at >> bits] : at % candidates.count;
  const int64_t row = indexOf(chunk) << bits | (at & ((1 << bits) - 1));
  Match match = kNoMatch;
  if (chunk != kNoMatch && row < search.rowCount && search.admits(query, row))
    match = matchOf(keyOf(costOfPair<kAlignment>(search, search.vector(row), search.query(query))), row);
  if (threadIdx.x % wd::kWarp == 0) candidates.matches[at] = match;
}

template <typename T>
__global__ void __launch_bounds__(wd::kSelectThreads)
    chooseRows(Search<T> search, const Match* candidates, int count) {
  wd::awaitEarlierWork();
  if (search.isSettled(blockIdx.x)) return;
  const Match* const own = candidates + blockIdx.x * count;
  const Match* best = wd::selectLeast<Match>(count, search.k, [&](int i) { return own[i]; });
  for (int rank = threadIdx.x; rank < search.k; rank += blockDim.x) search.put(blockIdx.x, rank, best[rank]);
}

template <typename T>
void refine(const wd::Workspace& work, const Search<T>& search, const Candidates& candidates) {
  const auto misalignment = reinterpret_cast<uintptr_t>(search.vectors) |
                            reinterpret_cast<uintptr_t>(search.queries) | search.dimension * sizeof(T);
  work.launchEarly(
      {wd::divideUp(search.queryCount * candidates.count * wd::kWarp, kRescoreThreads), kRescoreThreads},
      misalignment % 16 == 0 ? rescore<16, T> : rescore<sizeof(T), T>, search, candidates);
  work.launchEarly(wd::selectGrid<Match>(search.queryCount, candidates.count, search.k), chooseRows<T>,
                   search, candidates.matches, candidates.count);
}
