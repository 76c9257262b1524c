// The pass over all vectors. Scores stay in shared memory: only the best key of each chunk of rows leaves it.
#pragma once

#include <warpdock/lanes.hpp>

#include "../search.hpp"
#include "products.cuh"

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

template <int kWidth>
constexpr int kStageUnits = (kTileRows + kWidth) * kUnits;

// A row's cost is sum × x + y. For a cosine it is sum × (x + y): the extra digits keep the multiples of one
// vector tied. What is the same for all rows, the query's length, is left out.
inline __device__ float2 termsOf(KnnMetric metric, bool isDistance, float squares) {
  if (metric == KnnMetric::dot) return {-1, 0};
  if (metric == KnnMetric::l2) return isDistance ? float2{1, 0} : float2{-2, squares};
  const double scale = squares == 0 ? 0 : -rsqrt(static_cast<double>(squares));
  const float high = scale;
  return {high, static_cast<float>(scale - high)};
}

template <typename T>
__device__ void addSquares(float& squares, const uint4* slab, int row) {
#pragma unroll
  for (int unit = 0; unit < kUnits; ++unit) {
    const Widened<T> part(slab[placeOf(row, unit)]);
#pragma unroll
    for (float value : part.values) squares = fmaf(value, value, squares);
  }
}

// A warp takes a query at a time.
template <typename T, int kWidth>
__device__ void keepBestOfChunks(const Search<T>& search, const Segment& segment,
                                 const TileSums<kWidth>& tile, int64_t firstRow, int firstQuery,
                                 int queries) {
  const int lane = threadIdx.x % wd::kWarp, lanes = 1 << (segment.chunkBits - kLeastChunkBits);
  const int64_t row = firstRow + lane * kLaneRows;
  const int rows = std::clamp<int64_t>(segment.endRow - row, 0, kLaneRows);
  float2 terms[kLaneRows];
  memcpy(terms, __builtin_assume_aligned(tile.terms + lane * kLaneRows, 16), sizeof terms);
  for (int query = threadIdx.x / wd::kWarp; query < queries; query += kScanThreads / wd::kWarp) {
    const float4* const parts = reinterpret_cast<const float4*>(tile.sums[query] + lane * kLaneRows);
    const float4 low = parts[0], high = parts[1];
    const float sums[kLaneRows] = {low.x, low.y, low.z, low.w, high.x, high.y, high.z, high.w};
    // fminf passes over NaN, so it is the result only if nothing else is admitted.
    float least = NAN;
    bool hasRow = false;
#pragma unroll
    for (int i = 0; i < kLaneRows; ++i) {
      const float rest = search.metric == KnnMetric::cosine ? sums[i] * terms[i].y : terms[i].y;
      const bool isAdmitted = i < rows && search.admits(firstQuery + query, row + i);
      least = fminf(least, isAdmitted ? fmaf(sums[i], terms[i].x, rest) : NAN);
      hasRow |= isAdmitted;
    }
    const uint32_t key = wd::leastOfLanes(hasRow ? keyOf(least) : kMaskedKey, lanes);
    if (rows > 0 && (lane & (lanes - 1)) == 0)
      segment.keys[(firstQuery + query) * segment.count + ((row - segment.firstRow) >> segment.chunkBits)] =
          key;
  }
}

template <typename T, int kWidth, bool kSubtracts>
__global__ void __launch_bounds__(kScanThreads, kWidth > 32 ? 2 : 3)
    scanTiles(Search<T> search, Segment segment) {
  wd::awaitEarlierWork();
  extern __shared__ uint4 stages[];
  // Blocks that share rows start together, so that all but one find them in the cache.
  const unsigned queryTiles = wd::divideUp(search.queryCount, kWidth);
  const int firstQuery = blockIdx.x % queryTiles * kWidth;
  const int64_t firstRow = segment.firstRow + int64_t{blockIdx.x / queryTiles} * kTileRows;
  const int64_t rowBytes = search.rowBytes();
  const Strip rows{search.vector(firstRow),
                   static_cast<int>(std::min(int64_t{kTileRows}, segment.endRow - firstRow)), rowBytes};
  const Strip queries{search.query(firstQuery), min(kWidth, static_cast<int>(search.queryCount) - firstQuery),
                      rowBytes};
  if (search.doubts && __syncthreads_and(search.isSettled(firstQuery + threadIdx.x % queries.count))) return;
  const auto stageAt = [&](int64_t offset) {
    return stages + (kIsAmpere && offset & kSlabBytes ? kStageUnits<kWidth> : 0);
  };
  const auto startCopy = [&](int64_t offset) {
    if (offset >= rowBytes) return;
    rows.startCopy(stageAt(offset), offset);
    queries.startCopy(stageAt(offset) + kTileRows * kUnits, offset);
  };

  std::conditional_t<kIsAmpere && sizeof(T) == 2 && !kSubtracts, TensorProducts<T, kWidth>,
                     ScalarProducts<T, kWidth, kSubtracts>>
      products;
  const int warpRow = threadIdx.x / wd::kWarp * kWarpRows;
  const bool needsSquares = !kSubtracts && search.metric != KnnMetric::dot;
  float squares[kTileRows / kScanThreads] = {};
  // The first round only starts a copy.
#pragma unroll 1
  for (int64_t offset = -kSlabBytes; offset < rowBytes; offset += kSlabBytes) {
    if constexpr (kIsAmpere) startCopy(offset + kSlabBytes);
    if (offset >= 0) {
      const uint4* const slab = stageAt(offset);
      products.add(slab + warpRow * kUnits, slab + kTileRows * kUnits);
      if (needsSquares) {
#pragma unroll
        for (int i = 0; i < kTileRows / kScanThreads; ++i)
          addSquares<T>(squares[i], slab, threadIdx.x + i * kScanThreads);
      }
    }
    if constexpr (!kIsAmpere) {
      __syncthreads();
      startCopy(offset + kSlabBytes);
    }
    awaitSlab();
  }

  auto& tile = *reinterpret_cast<TileSums<kWidth>*>(stages);
  products.visit([&](int row, int query, float sum) { tile.sums[query][warpRow + row] = sum; });
#pragma unroll
  for (int i = 0; i < kTileRows / kScanThreads; ++i)
    tile.terms[threadIdx.x + i * kScanThreads] = termsOf(search.metric, kSubtracts, squares[i]);
  __syncthreads();
  keepBestOfChunks(search, segment, tile, firstRow, firstQuery, queries.count);
}

template <int kWidth, typename T>
void scanAtWidth(const wd::Workspace& work, const Search<T>& search, const Segment& segment) {
  auto kernel = scanTiles<T, kWidth, false>;
  // |v|² - 2 v·q cancels where vectors are close for their length. It is only for a first try on the tensor
  // cores.
  if constexpr (kWidth <= 32) {
    if (search.metric == KnnMetric::l2 && (sizeof(T) == 4 || search.doubts))
      kernel = scanTiles<T, kWidth, true>;
  }
  const size_t stages = work.call().device().compute_capability >= 80 ? 2 : 1;
  const int64_t blocks =
      wd::divideUp(segment.endRow - segment.firstRow, kTileRows) * wd::divideUp(search.queryCount, kWidth);
  work.launchEarly({blocks, kScanThreads,
                    std::max(stages * kStageUnits<kWidth> * sizeof(uint4), sizeof(TileSums<kWidth>))},
                   kernel, search, segment);
}

template <typename T>
void scan(const wd::Workspace& work, const Search<T>& search, const Segment& segment) {
  if (search.queryCount <= 8) return scanAtWidth<8>(work, search, segment);
  if constexpr (sizeof(T) == 4) {
    if (search.queryCount <= 16) return scanAtWidth<16>(work, search, segment);
  } else {
    if (search.queryCount > 32 && !search.doubts && work.call().device().compute_capability >= 80)
      return scanAtWidth<64>(work, search, segment);
  }
  scanAtWidth<32>(work, search, segment);
}
