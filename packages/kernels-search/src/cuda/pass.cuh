// One pass over a range of rows, for a batch of queries. Its scores stay in shared memory, a tile at a time.
#pragma once

#include "lengths.cuh"

constexpr int kScanThreads = 128;
// A lane turns the sums of this many consecutive rows into costs.
constexpr int kLaneRows = 8;
// A chunk is one row, or from a lane's rows up to a tile's.
constexpr int kLeastChunkBits = 3, kMostChunkBits = 7;

// What leaves a tile.
enum class Keep {
  keys,  // The best key of each chunk of rows.
  best,  // The best match of each query, which is merged into what is there.
  bits,  // Whether each pair is within `mostCost`.
};

// The queries for which a search is repeated, and whether there are any.
struct Doubts {
  __device__ bool excludes(int64_t query) const { return ofQuery && !ofQuery[query]; }

  bool *ofQuery = nullptr, *any = nullptr;
};

template <typename T>
struct Pass {
  // The same pass, for at most `count` of the queries.
  Pass batch(int64_t first, int64_t count) const {
    Pass part = *this;
    part.search = search.batch(first, count);
    part.out =
        static_cast<char*>(out) + first * (keep == Keep::best ? sizeof(Match) : pitch * sizeof(uint32_t));
    if (queryTerms) part.queryTerms += first;
    if (doubts.ofQuery) part.doubts.ofQuery += first;
    return part;
  }

  Search<T> search;
  int64_t firstRow, endRow;
  Keep keep;
  // For each query, one match, or `pitch` keys or words of bits.
  void* out;
  uint32_t pitch;
  // Whether distances are sums of squared differences, rather than made from dot products.
  bool subtracts = false;
  // Null where the costs need no lengths.
  const Terms<T>* queryTerms = nullptr;
  // Null where the pass measures the rows itself.
  const Terms<T>* rowTerms = nullptr;
  int chunkBits = 0;
  float mostCost = 0;
  Doubts doubts = {};
};

// Where a tile lies. Its counts leave out what is past the ends.
struct TilePlace {
  int64_t firstRow, firstQuery;
  int rows, queries;
};

// The tiles of a pass, in the order of their blocks.
struct TileGrid {
  // Blocks that run together share rows and a patch of this many tiles' queries, so both stay in the cache.
  static constexpr uint32_t kPatchWidth = 16;

  template <typename T>
  TileGrid(const Pass<T>& pass, int rows, int queries)
      : rows(rows),
        queries(queries),
        down(wd::divideUp(pass.endRow - pass.firstRow, rows)),
        across(wd::divideUp(pass.search.queryCount, queries)) {}

  WD_FUNCTION uint32_t count() const { return down * across; }

  template <typename T>
  __device__ TilePlace placeOf(const Pass<T>& pass, uint32_t tile) const {
    uint32_t row = across == 1 ? tile : 0, column = tile - row;
    if (across > 1 && down > 1) {
      const uint32_t left = tile / down / kPatchWidth * kPatchWidth, width = min(+kPatchWidth, across - left);
      row = (tile - left * down) / width;
      column = left + (tile - left * down) % width;
    }
    const int64_t firstRow = pass.firstRow + row * rows, firstQuery = column * queries;
    return {firstRow, firstQuery, static_cast<int>(min(rows, static_cast<uint32_t>(pass.endRow - firstRow))),
            static_cast<int>(min(queries, static_cast<uint32_t>(pass.search.queryCount - firstQuery)))};
  }

  // Of one tile.
  uint32_t rows, queries;
  uint32_t down, across;
};
