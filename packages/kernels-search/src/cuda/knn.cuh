// The k best rows lie in the k chunks whose own best rows are best. So one pass keeps a key for each chunk,
// and only k chunks are scored again. Its time depends neither on the order of the rows nor on ties.
#pragma once

#include <warpdock/visit.hpp>

#include "refine.cuh"

// With the chosen chunks, at most 4 MiB, the scratch stays within 64 MiB.
constexpr int64_t kMostKeys = (32 << 20) / sizeof(uint32_t), kMostCandidates = (24 << 20) / sizeof(Match);
constexpr int64_t kMostBatched = 256;
// So few pairs of a query and a row would make too few tiles to fill a card, and are all candidates.
constexpr int64_t kMostPairs = 16384;

// Longer chunks leave fewer to choose among, but more rows to score again. A block chooses among one in about
// the time that the card reads this many bytes.
constexpr int64_t kBytesPerChoice = 3000;

template <typename T>
int chunkBitsFor(const Search<T>& search, int processors) {
  // Even the shortest row takes a warp.
  const int64_t rowBytes = std::max<int64_t>(search.rowBytes(), 512);
  const int64_t concurrent = std::min<int64_t>(search.queryCount, processors);
  const auto costAt = [&](int bits) {
    const int64_t candidates = int64_t{search.k} << bits;
    return ((search.rowCount >> bits) + candidates) * kBytesPerChoice + concurrent * candidates * rowBytes;
  };
  int bits = kLeastChunkBits;
  while (bits < kMostChunkBits && costAt(bits + 1) < costAt(bits)) ++bits;
  return bits;
}

// Distances from dot products are off by about a millionth of the query's squared length. A warp tells
// whether that is much beside the last distance that was found. If that is 0, nothing can be nearer.
template <typename T>
__global__ void findDoubts(bool* doubts, Search<T> search) {
  wd::awaitEarlierWork();
  constexpr float kLeastShare = 1.f / 64;
  float squares = 0;
  wd::visitPart(search.query(blockIdx.x), search.dimension, 0, search.dimension, threadIdx.x, wd::kWarp,
                [&](T element, int64_t) { squares = fmaf(wd::widen(element), wd::widen(element), squares); });
  squares = wd::sumOfLanes(squares);
  const int at = (blockIdx.x + 1) * search.k - 1;
  const float last = search.scores[at];
  // A squared length can overflow where the distance doesn't.
  const bool mayOverflow = isinf(4 * squares) || (!(last < 0x1p124f) && search.indices[at] != -1);
  if (threadIdx.x == 0) doubts[blockIdx.x] = last != 0 && (last < kLeastShare * squares || mayOverflow);
}

// A warp tells whether a query is too long or too short for a cosine in float32.
template <typename T>
__global__ void findExtremeQueries(bool* isExtreme, Search<T> search) {
  wd::awaitEarlierWork();
  float squares = 0;
  bool isZero = true;
  wd::visitPart(search.query(blockIdx.x), search.dimension, 0, search.dimension, threadIdx.x, wd::kWarp,
                [&](T element, int64_t) {
                  squares = fmaf(wd::widen(element), wd::widen(element), squares);
                  isZero &= wd::widen(element) == 0;
                });
  squares = wd::sumOfLanes(squares);
  isZero = __all_sync(~0u, isZero);
  if (threadIdx.x == 0) isExtreme[blockIdx.x] = !isZero && !isModerate(squares);
}

// The scratch for a batch of queries, and the launches that use it.
template <typename T>
class ChunkedSearch {
 public:
  ChunkedSearch(wd::Workspace& work, const Search<T>& search)
      : work_(work), chunkBits_(chunkBitsFor(search, work.call().device().processor_count)) {
    const int64_t candidates = int64_t{search.k} << chunkBits_;
    while (batch * candidates > kMostCandidates) batch /= 2;
    batch = std::min(batch, search.queryCount);
    segmentRows_ = (kMostKeys / batch << chunkBits_) / kTileRows * kTileRows;
    keys_ = work.take<uint32_t>(batch * chunksIn(std::min(segmentRows_, search.rowCount)));
    chosen_ = work.take<Match>(batch * search.k);
    candidates_ = work.take<Match>(batch * candidates);
  }

  void run(const Search<T>& part) const {
    // Once even with no rows, which leaves nothing chosen.
    for (int64_t row = 0; row == 0 || row < part.rowCount; row += segmentRows_) {
      const int64_t end = std::min(row + segmentRows_, part.rowCount);
      const Segment segment{keys_, row, end, chunksIn(end - row), chunkBits_};
      scan(work_, part, segment);
      work_.launchEarly(wd::selectGrid<Match>(part.queryCount, segment.count + part.k, part.k),
                        chooseChunks<T>, part, chosen_, segment);
    }
    refine(work_, part, {candidates_, part.k << chunkBits_, chosen_, chunkBits_});
  }

  int64_t batch = kMostBatched;

 private:
  int chunksIn(int64_t rows) const { return wd::divideUp(rows, 1 << chunkBits_); }

  const wd::Workspace& work_;
  int chunkBits_;
  int64_t segmentRows_;
  uint32_t* keys_;
  Match *chosen_, *candidates_;
};

template <typename T>
void findNearest(wd::Workspace& work, const Search<T>& search) {
  if (search.queryCount == 0) return;
  if (search.queryCount <= kMostPairs / std::max<int64_t>(1, search.rowCount)) {
    const Candidates all{work.take<Match>(search.queryCount * search.rowCount),
                         static_cast<int>(search.rowCount)};
    return refine(work, search, all, sumInPieces(work, search));
  }
  const ChunkedSearch<T> chunked(work, search);
  // One for each query. No metric needs both kinds.
  bool* const flags = work.take<bool>(chunked.batch);
  for (int64_t first = 0; first < search.queryCount && !work.isPlanning(); first += chunked.batch) {
    Search<T> part = search.batch(first, chunked.batch);
    if constexpr (!kSquaresAreModerate<T>) {
      if (search.metric == KnnMetric::cosine) {
        work.launchEarly({part.queryCount, wd::kWarp}, findExtremeQueries<T>, flags, part);
        part.extremeQueries = flags;
      }
    }
    chunked.run(part);
    if constexpr (sizeof(T) == 2) {
      if (search.metric != KnnMetric::l2) continue;
      work.launchEarly({part.queryCount, wd::kWarp}, findDoubts<T>, flags, part);
      part.doubts = flags;
      chunked.run(part);
    }
  }
}
