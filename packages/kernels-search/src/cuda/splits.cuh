// The partial sums of tiles whose depth was divided, and the blocks that add them up.
#pragma once

#include "keep.cuh"

template <typename T>
struct Splits {
  static size_t bytesOfOne(int64_t rows, int64_t queries) {
    return rows * (sizeof(Length<T>) + queries * sizeof(Sum<T>));
  }

  Splits(const Pass<T>& pass, int count, int64_t depth, void* scratch)
      : count(count),
        depth(depth),
        rows(pass.endRow - pass.firstRow),
        queries(pass.search.queryCount),
        lengths(static_cast<Length<T>*>(scratch)),
        sums(reinterpret_cast<Sum<T>*>(lengths + count * rows)) {}

  // `row` counts from the start of the pass.
  __device__ Length<T>& lengthOf(int split, int row) const { return lengths[split * rows + row]; }
  __device__ Sum<T>& sumOf(int split, int query, int row) const {
    return sums[(split * queries + query) * rows + row];
  }

  // Each thread gives the length of its own row of the tile.
  __device__ void storeLength(const Pass<T>& pass, const TilePlace& place, int split,
                              Length<T> length) const {
    if (place.firstQuery == 0 && static_cast<int>(threadIdx.x) < place.rows)
      lengthOf(split, place.firstRow - pass.firstRow + threadIdx.x) = length;
  }

  template <int kThreads, typename Tile>
  __device__ void storeSums(const Pass<T>& pass, const TilePlace& place, int split, Tile& tile) const {
    const int own = threadIdx.x % Tile::kRows, row = place.firstRow - pass.firstRow + own;
    if (own >= place.rows) return;
#pragma unroll 4
    for (int query = threadIdx.x % kThreads / Tile::kRows; query < place.queries;
         query += kThreads / Tile::kRows)
      sumOf(split, place.firstQuery + query, row) = tile.at(query, own);
  }

  int count;
  // Of each split, in elements.
  int64_t depth;
  int rows, queries;
  Length<T>* lengths;
  Sum<T>* sums;
};

// In order, with several loads in flight, at the end too.
template <int kInFlight, typename PartOf>
__device__ auto addSplits(int count, PartOf partOf) {
  decltype(partOf(0)) total = {}, parts[kInFlight];
#pragma unroll 1
  for (int first = 0; first < count; first += kInFlight) {
#pragma unroll
    for (int i = 0; i < kInFlight; ++i) parts[i] = first + i < count ? partOf(first + i) : decltype(total){};
#pragma unroll
    for (int i = 0; i < kInFlight; ++i) total = total + parts[i];
  }
  return total;
}

template <typename T, typename Tile>
__global__ void __launch_bounds__(kScanThreads, 4)
    mergeSplits(const __grid_constant__ Pass<T> pass, TileGrid grid, Splits<T> splits) {
  wd::awaitEarlierWork();
  __shared__ Tile tile;
  if (pass.doubts.any && !*pass.doubts.any) return;
  const TilePlace place = grid.placeOf(pass, blockIdx.x);
  const int own = threadIdx.x % Tile::kRows, row = place.firstRow - pass.firstRow + min(own, place.rows - 1);
  for (int query = threadIdx.x / Tile::kRows; query < place.queries; query += kScanThreads / Tile::kRows) {
    // The tiles of a query that isn't repeated may have written nothing.
    const int count = pass.doubts.excludes(place.firstQuery + query) ? 0 : splits.count;
    const auto partOf = [&](int split) { return splits.sumOf(split, place.firstQuery + query, row); };
    tile.at(query, own) = count <= 8 ? addSplits<8>(count, partOf) : addSplits<40>(count, partOf);
  }
  if (pass.queryTerms && threadIdx.x < Tile::kRows) {
    const Length<T> length = addSplits<16>(pass.rowTerms ? 0 : splits.count,
                                           [&](int split) { return splits.lengthOf(split, row); });
    tile.termsOfRow(own) =
        pass.rowTerms ? pass.rowTerms[pass.firstRow + row] : length.termsFor(pass.search.metric);
    if (own < place.queries) tile.queryTerms[own] = pass.queryTerms[place.firstQuery + own];
  }
  __syncthreads();
  keepTile(pass, tile, place);
}

template <int kRows, int kQueries, typename T>
void launchMerge(const wd::Workspace& work, const Pass<T>& pass, const Splits<T>& splits) {
  // A thread adds up one pair after another, so it gets several only if there are blocks enough.
  const int64_t tiles = TileGrid(pass, kRows, 1).count();
  const TileGrid grid(pass, kRows, wd::powerOfTwoFrom(tiles / 1024, kScanThreads / kRows, kQueries));
  work.launchEarly({grid.count(), kScanThreads}, mergeSplits<T, TileSums<T, kRows, kQueries>>, pass, grid,
                   splits);
}
