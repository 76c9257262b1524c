// The end of every tile: its sums become costs, and what the pass keeps of them is written.
#pragma once

#include "costs.cuh"
#include "tile_sums.cuh"

// The mask's bytes for up to eight rows.
inline __device__ uint2 loadMask(const wd::bool8* mask, int rows) {
  if (rows == kLaneRows && reinterpret_cast<uintptr_t>(mask) % 8 == 0)
    return *reinterpret_cast<const uint2*>(mask);
  const uint4 unit = wd::loadUnit(mask, rows);
  return {unit.x, unit.y};
}

// A bit for each byte that isn't 0. The multiplication gathers four of them in the top byte.
inline __device__ unsigned bitsOf(uint2 bytes) {
  return (__vsetne4(bytes.x, 0) + __vsetne4(bytes.y, 0) * 16) * 0x01020408 >> 24;
}

// The least key within each group of `lanes`, which are at most kMostLanes.
template <int kMostLanes>
__device__ uint32_t leastKey(uint32_t key, int lanes = kMostLanes) {
#if __CUDA_ARCH__ >= 800
  if (kMostLanes == wd::kWarp && lanes == wd::kWarp) return __reduce_min_sync(~0u, key);
#endif
#pragma unroll
  for (int step = 1; step < kMostLanes && step < lanes; step *= 2)
    key = min(key, __shfl_xor_sync(~0u, key, step));
  return key;
}

// A lane's rows, for one query.
struct LanePlace {
  uint32_t query;
  // It counts from the start of the pass.
  uint32_t row;
  // A bit for each row that qualifies.
  unsigned admitted;
  // A lane past the tile's end writes nothing, but still takes part in the shuffles.
  bool isWithin;
};

template <int kLanes, typename T>
__device__ void keepKeys(const Pass<T>& pass, const LaneCosts<T>& costs, const LanePlace& own) {
  uint32_t* const keys =
      static_cast<uint32_t*>(pass.out) + (own.query * pass.pitch + (own.row >> pass.chunkBits));
  if (pass.chunkBits == 0) {
    if (!own.isWithin) return;
    const auto key = [&](int i) { return keyOf(costs.values[i]) | (own.admitted >> i & 1 ? 0 : kMaskedKey); };
    __stwb(reinterpret_cast<uint4*>(keys), {key(0), key(1), key(2), key(3)});
    __stwb(reinterpret_cast<uint4*>(keys) + 1, {key(4), key(5), key(6), key(7)});
    return;
  }
  const int lanes = 1 << (pass.chunkBits - kLeastChunkBits);
  const uint32_t key = leastKey<kLanes>(own.admitted ? keyOf(costs.least(own.admitted)) : kMaskedKey, lanes);
  if (own.isWithin && (threadIdx.x & (lanes - 1)) == 0) *keys = key;
}

template <int kLanes, typename T>
__device__ void keepBest(const Pass<T>& pass, const LaneCosts<T>& costs, const LanePlace& own) {
  const float least = costs.least(own.admitted);
  const uint32_t key = own.admitted ? keyOf(least) : kMaskedKey;
  // Only the first of the lanes that tie goes on, since their atomic operations would wait for each other.
  const int lane = threadIdx.x % wd::kWarp;
  const unsigned tied = __ballot_sync(~0u, key == leastKey<kLanes>(key) && own.admitted);
  if (__ffs(tied >> lane / kLanes * kLanes) - 1 != lane % kLanes) return;
  // If all are NaN, none is equal to the least.
  uint32_t first = __ffs(own.admitted) - 1;
#pragma unroll
  for (int i = kLaneRows - 1; i >= 0; --i)
    first = own.admitted >> i & 1 && costs.values[i] == least ? i : first;
  // This pass has all the rows, and one match for each query.
  atomicMin(static_cast<unsigned long long*>(pass.out) + own.query, Match{key} << 32 | (own.row + first));
}

template <typename T>
__device__ void keepBits(const Pass<T>& pass, const LaneCosts<T>& costs, const LanePlace& own) {
  static_cast<uint8_t*>(pass.out)[own.query * pass.pitch * 4 + own.row / 8] =
      own.admitted & costs.where([&](int i) { return costs.values[i] <= pass.mostCost; });
}

// The lanes that share a query are neighbours. With kIsWhole every pair of the tile qualifies, which leaves
// a third of the instructions.
template <int kThreads, bool kKeepsBits, bool kIsWhole, typename T, typename Tile>
__device__ void keepQueries(const Pass<T>& pass, const Tile& tile, const TilePlace& place) {
  constexpr uint32_t kAtOnce = kThreads / Tile::kLanes, kOfWarp = wd::kWarp / Tile::kLanes;
  const Search<T>& search = pass.search;
  const uint32_t lane = threadIdx.x % Tile::kLanes, first = threadIdx.x % kThreads / Tile::kLanes,
                 queries = place.queries;
  const uint32_t end = (queries + kOfWarp - 1) / kOfWarp * kOfWarp,
                 firstRow = place.firstRow + lane * kLaneRows;
  if (first >= end) return;
  const int rows = kIsWhole ? kLaneRows : std::clamp<int>(place.rows - lane * kLaneRows, 0, +kLaneRows);
  const auto maskOf = [&](uint32_t query) {
    return loadMask(search.mask + (place.firstQuery + query) * search.maskStride + firstRow,
                    query < queries ? rows : 0);
  };
  const bool hasMask = !kIsWhole && search.mask;
  uint2 mask = hasMask ? maskOf(first) : uint2{};
  Terms<T> rowTerms[kLaneRows];
#pragma unroll
  for (int i = 0; i < kLaneRows; ++i) rowTerms[i] = tile.rowTerms[Tile::kLanes * i + lane];

#pragma unroll 1
  for (uint32_t query = first; query < end; query += kAtOnce) {
    const bool isReal = kIsWhole || query < queries;
    const LanePlace own{static_cast<uint32_t>(place.firstQuery) + query,
                        firstRow - static_cast<uint32_t>(pass.firstRow),
                        !isReal   ? 0
                        : hasMask ? bitsOf(mask)
                                  : (1u << rows) - 1,
                        isReal && rows > 0};
    // It is asked for a round ahead, so that the wait for it overlaps with this round.
    if (hasMask && search.maskStride) mask = maskOf(query + kAtOnce);
    Sum<T> sums[kLaneRows];
    tile.sumsOf(sums, isReal ? query : 0, lane);
    const Terms<T> queryTerms = tile.queryTerms[isReal ? query : 0];
    LaneCosts<T> costs(pass, sums, rowTerms, queryTerms);
    if constexpr (kHasExtremes<T> || kKeepsBits) {
      const unsigned doubtful =
          costs.extremes(pass) | (kKeepsBits ? costs.nearThreshold(pass, rowTerms, queryTerms) : 0);
      costs.scoreAgain(search, own.admitted & doubtful, own.query, firstRow);
    }
    if constexpr (kKeepsBits) {
      // The last word of a query is written whole.
      if (isReal && lane * kLaneRows / PairBits::kWordBits * PairBits::kWordBits < place.rows)
        keepBits(pass, costs, own);
    } else if (pass.keep == Keep::keys) {
      keepKeys<Tile::kLanes>(pass, costs, own);
    } else {
      keepBest<Tile::kLanes>(pass, costs, own);
    }
  }
}

// For kThreads neighbouring threads, once the tile is complete.
template <int kThreads = kScanThreads, typename T, typename Tile>
__device__ void keepTile(const Pass<T>& pass, const Tile& tile, const TilePlace& place) {
  if (pass.keep == Keep::bits) return keepQueries<kThreads, true, false>(pass, tile, place);
  // With few pairs to a thread, the quicker loop isn't worth its code.
  if constexpr (Tile::kRows * Tile::kQueries > 2048) {
    const bool isWhole =
        !pass.search.mask && place.rows == Tile::kRows && place.queries % (wd::kWarp / Tile::kLanes) == 0;
    if (isWhole) return keepQueries<kThreads, false, true>(pass, tile, place);
  }
  keepQueries<kThreads, false, false>(pass, tile, place);
}
