// From a tile's sums to the best key of each chunk of its rows.
#pragma once

#include <warpdock/lanes.hpp>

#include "pairs.cuh"

// The chunks' keys for a range of rows: [query][count].
struct Segment {
  uint32_t* keys;
  int64_t firstRow, endRow;
  int count;
  int chunkBits;
};

// A chunk is at least a lane's rows, and at most a tile.
constexpr int kLaneRows = kTileRows / wd::kWarp, kLeastChunkBits = 3, kMostChunkBits = 8;
static_assert(kLaneRows == 1 << kLeastChunkBits && kTileRows == 1 << kMostChunkBits);

// What takes the slabs' place once the sums are complete.
template <int kWidth>
struct TileSums {
  // Padded, so that the threads' sums fall in different banks.
  float sums[kWidth][kTileRows + 4];
  float2 terms[kTileRows];
};

// A row's squared length, summed a slab at a time.
template <typename T>
struct RowLength {
  __device__ void add(const uint4* slab, int row) {
#pragma unroll
    for (int unit = 0; unit < kUnits; ++unit) {
      const uint4 words = slab[placeOf(row, unit)];
      if constexpr (!kSquaresAreModerate<T>) bits |= words.x | words.y | words.z | words.w;
      const Widened<T> part(words);
#pragma unroll
      for (float value : part.values) squares = fmaf(value, value, squares);
    }
  }

  // Too long or too short for float32. A zero vector is neither.
  __device__ bool isExtreme() const {
    constexpr uint32_t kAllButSigns = sizeof(T) == 4 ? 0x7fffffff : 0x7fff7fff;
    return (bits & kAllButSigns) != 0 && !isModerate(squares);
  }

  float squares = 0;
  // The bits of all its elements together, which tell zeros from squares that vanished.
  uint32_t bits = 0;
};

// A row's cost is sum × x + y. For a cosine it is sum × (x + y): the extra digits keep the multiples of one
// vector tied. What is the same for all rows, the query's length, is left out.
template <typename T>
__device__ float2 termsOf(KnnMetric metric, bool isDistance, RowLength<T> length) {
  if (metric == KnnMetric::dot) return {-1, 0};
  if (metric == KnnMetric::l2) return isDistance ? float2{1, 0} : float2{-2, length.squares};
  // A cost that isn't finite is computed again in float64.
  if (length.isExtreme()) return {NAN, 0};
  const double scale = length.squares == 0 ? 0 : -rsqrt(static_cast<double>(length.squares));
  const float high = scale;
  return {high, static_cast<float>(scale - high)};
}

// For a whole warp, in which each lane has kLaneRows rows from `vectors` on. Gives the least float64 cost
// among those that this lane's bits in `chosen` name.
template <typename T>
__device__ __noinline__ float leastInFloat64(const T* vectors, const T* query, int64_t dimension,
                                             bool isCosine, bool isExtremeQuery, unsigned chosen) {
  float least = NAN;
  if (!__any_sync(~0u, chosen)) return least;
  for (int row = 0; row < kTileRows; ++row) {
    const int owner = row / kLaneRows;
    if (!(__shfl_sync(~0u, chosen, owner) >> row % kLaneRows & 1)) continue;
    const Sums<double> sums = float64SumsOfWarp(vectors + row * dimension, query, dimension);
    float cost = sums.cost(isCosine ? KnnMetric::cosine : KnnMetric::dot);
    // These costs are ranked beside float32 ones, which leave the query's length out.
    if (isCosine && !isExtremeQuery) cost *= sqrt(sums.querySquares);
    if (threadIdx.x % wd::kWarp == owner) least = fminf(least, cost);
  }
  return least;
}

// A warp takes a query at a time. With kRechecks, it computes in float64 each cost that float32 couldn't
// hold. Gives whether this lane met such a cost.
template <bool kRechecks, typename T, int kWidth>
__device__ bool keepBestOfQueries(const Search<T>& search, const Segment& segment,
                                  const TileSums<kWidth>& tile, int64_t firstRow, int firstQuery,
                                  int queries) {
  const int lane = threadIdx.x % wd::kWarp, lanes = 1 << (segment.chunkBits - kLeastChunkBits);
  const int64_t row = firstRow + lane * kLaneRows;
  const int rows = std::clamp<int64_t>(segment.endRow - row, 0, kLaneRows);
  const bool isCosine = search.metric == KnnMetric::cosine;
  float2 terms[kLaneRows];
  memcpy(terms, __builtin_assume_aligned(tile.terms + lane * kLaneRows, 16), sizeof terms);
  // One addition a pair is the cheapest way to notice a cost that isn't finite.
  float total = 0;
  for (int query = threadIdx.x / wd::kWarp; query < queries; query += kScanThreads / wd::kWarp) {
    const float4* const parts = reinterpret_cast<const float4*>(tile.sums[query] + lane * kLaneRows);
    const float4 low = parts[0], high = parts[1];
    const float sums[kLaneRows] = {low.x, low.y, low.z, low.w, high.x, high.y, high.z, high.w};
    const bool isExtremeQuery =
        kRechecks && search.extremeQueries && search.extremeQueries[firstQuery + query];
    // fminf passes over NaN, so it is the result only if nothing else is admitted.
    float least = NAN;
    bool hasRow = false;
    unsigned again = 0;
#pragma unroll
    for (int i = 0; i < kLaneRows; ++i) {
      const float cost = fmaf(sums[i], terms[i].x, isCosine ? sums[i] * terms[i].y : terms[i].y);
      const bool isAdmitted = i < rows && search.admits(firstQuery + query, row + i);
      const bool isDoubtful = kRechecks && (isExtremeQuery || !isfinite(cost));
      least = fminf(least, isAdmitted && !isDoubtful ? cost : NAN);
      hasRow |= isAdmitted;
      again |= (isAdmitted && isDoubtful) << i;
      total += cost;
    }
    if constexpr (kRechecks) {
      least = fminf(least, leastInFloat64(search.vector(firstRow), search.query(firstQuery + query),
                                          search.dimension, isCosine, isExtremeQuery, again));
    }
    const uint32_t key = wd::leastOfLanes(hasRow ? keyOf(least) : kMaskedKey, lanes);
    if (rows > 0 && (lane & (lanes - 1)) == 0)
      segment.keys[(firstQuery + query) * segment.count + ((row - segment.firstRow) >> segment.chunkBits)] =
          key;
  }
  return !isfinite(total);
}

// The usual pass has no branch for extreme values. A warp that meets one goes over its queries again.
template <typename T, int kWidth>
__device__ void keepBestOfChunks(const Search<T>& search, const Segment& segment,
                                 const TileSums<kWidth>& tile, int64_t firstRow, int firstQuery,
                                 int queries) {
  [[maybe_unused]] bool isExtreme =
      keepBestOfQueries<false>(search, segment, tile, firstRow, firstQuery, queries);
  if constexpr (!kSquaresAreModerate<T>) {
    if (search.metric == KnnMetric::l2) return;
    if (search.extremeQueries) {
      for (int query = threadIdx.x % wd::kWarp; query < queries; query += wd::kWarp)
        isExtreme |= search.extremeQueries[firstQuery + query];
    }
    if (__any_sync(~0u, isExtreme))
      keepBestOfQueries<true>(search, segment, tile, firstRow, firstQuery, queries);
  }
}
