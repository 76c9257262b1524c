// From the chunks' keys to the result: choose k chunks for each query, score their rows, and choose k of
// those.
#pragma once

#include "pairs.cuh"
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

// Each query's rows that may be among its best: those of its chosen chunks, or with none chosen, all.
struct Candidates {
  Match* matches;
  int count;
  const Match* chosen = nullptr;
  int chunkBits = 0;
};

// A warp takes each candidate.
template <int kAlignment, typename T>
__global__ void __launch_bounds__(kPairThreads, kIsAmpere ? 6 : 4)
    rescore(Search<T> search, Candidates candidates, Pieces pieces) {
  wd::awaitEarlierWork();
  const int at = blockIdx.x * kPairsPerBlock + threadIdx.x / wd::kWarp;
  const int query = at / candidates.count, bits = candidates.chunkBits;
  if (query >= search.queryCount || search.isSettled(query)) return;
  const Match chunk = candidates.chosen ? candidates.chosen[at >> bits] : at % candidates.count;
  const int64_t row = indexOf(chunk) << bits | (at & ((1 << bits) - 1));
  Match match = kNoMatch;
  if (chunk != kNoMatch && row < search.rowCount && search.admits(query, row)) {
    const PairSums share =
        pieces.sums ? pieces.shareOf(at) : sumsOf<kAlignment>(search, query, row, 0, search.rowBytes());
    match = matchOf(keyOf(costOf(search, query, row, share)), row);
  }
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
void refine(const wd::Workspace& work, const Search<T>& search, const Candidates& candidates,
            Pieces pieces = {}) {
  work.launchEarly({wd::divideUp(search.queryCount * candidates.count, kPairsPerBlock), kPairThreads},
                   hasAlignedRows(search) ? rescore<16, T> : rescore<sizeof(T), T>, search, candidates,
                   pieces);
  work.launchEarly(wd::selectGrid<Match>(search.queryCount, candidates.count, search.k), chooseRows<T>,
                   search, candidates.matches, candidates.count);
}
