// The k best rows lie in the k chunks whose own best rows are best. So one pass keeps a key for each chunk,
// and only k chunks are scored again. Its time depends neither on the order of the rows nor on ties.
#pragma once

#include "refine.cuh"

// With the chosen chunks, at most 4 MiB, the scratch stays within 64 MiB.
constexpr int64_t kMostKeys = (32 << 20) / sizeof(uint32_t), kMostCandidates = (24 << 20) / sizeof(Match);
constexpr int64_t kMostBatched = 256;

// Longer chunks leave fewer to choose among, but more rows to score again. A block chooses among one in about
// the time that the card reads this many bytes.
constexpr int64_t kBytesPerChoice = 1000;

template <typename T>
int chunkBitsFor(const Search<T>& search, int processors) {
  // Even the shortest row takes a warp.
  const int64_t rowBytes = std::max<int64_t>(search.dimension * sizeof(T), 512);
  const int64_t concurrent = std::min<int64_t>(search.queryCount, processors);
  const auto costAt = [&](int bits) {
    const int64_t candidates = int64_t{search.k} << bits;
    return ((search.rowCount >> bits) + candidates) * kBytesPerChoice + concurrent * candidates * rowBytes;
  };
  int bits = kLeastChunkBits;
  while (bits < kMostChunkBits && costAt(bits + 1) < costAt(bits)) ++bits;
  return bits;
}

template <typename T>
void findNearest(wd::Workspace& work, const Search<T>& search) {
  if (search.queryCount == 0) return;
  const int chunkBits = chunkBitsFor(search, work.call().device().processor_count);
  const int64_t candidateCount = int64_t{search.k} << chunkBits;
  int64_t batch = kMostBatched;
  while (batch * candidateCount > kMostCandidates) batch /= 2;
  batch = std::min(batch, search.queryCount);
  const int64_t segmentRows = (kMostKeys / batch << chunkBits) / kTileRows * kTileRows;

  const auto chunksIn = [&](int64_t rows) -> int { return wd::divideUp(rows, 1 << chunkBits); };
  uint32_t* const keys = work.take<uint32_t>(batch * chunksIn(std::min(segmentRows, search.rowCount)));
  Match* const chosen = work.take<Match>(batch * search.k);
  Match* const candidates = work.take<Match>(batch * candidateCount);
  for (int64_t first = 0; first < search.queryCount && !work.isPlanning(); first += batch) {
    const Search<T> part = search.batch(first, batch);
    // Once even with no rows, which leaves nothing chosen.
    for (int64_t row = 0; row == 0 || row < search.rowCount; row += segmentRows) {
      const int64_t end = std::min(row + segmentRows, search.rowCount);
      const Segment segment{keys, row, end, chunksIn(end - row), chunkBits};
      scan(work, part, segment);
      work.launchEarly(wd::selectGrid<Match>(part.queryCount, segment.count + part.k, part.k), chooseChunks,
                       chosen, part.k, segment);
    }
    refine(work, part, chosen, candidates, chunkBits);
  }
}
