// The pass over all vectors. Scores stay in shared memory: only the best key of each chunk of rows leaves it.
#pragma once

#include "chunks.cuh"
#include "products.cuh"

template <int kWidth>
constexpr int kStageUnits = (kTileRows + kWidth) * kUnits;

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
  RowLength<T> lengths[kTileRows / kScanThreads];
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
          lengths[i].add(slab, threadIdx.x + i * kScanThreads);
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
    tile.terms[threadIdx.x + i * kScanThreads] = termsOf(search.metric, kSubtracts, lengths[i]);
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
