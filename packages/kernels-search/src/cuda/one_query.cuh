// The pass for one query. Nothing is used twice, so the rows go straight to registers, in the order of their
// memory. A group of lanes sums several rows at a time.
#pragma once

#include "splits.cuh"

constexpr int kOneQueryRows = 256, kOneQueryBlocks = 5, kRowsInFlight = 8;

template <typename T, bool kSubtracts, bool kMeasures>
struct RowSums {
  // Lane `lane` of a group reads each row from `begin` to `end`, in bytes. Only the first `count` rows exist.
  __device__ RowSums(const T* query, const T* rows, int64_t step, int count, int64_t begin, int64_t end,
                     int lanes) {
#pragma unroll 1
    for (int64_t offset = begin + (threadIdx.x & (lanes - 1)) * 16; offset < end; offset += lanes * 16) {
      uint4 units[kRowsInFlight];
#pragma unroll
      for (int i = 0; i < kRowsInFlight; ++i)
        units[i] = i < count ? unitAt<true>(rows + i * step, offset, end) : uint4{};
      const Unit<T> other(unitAt<true>(query, offset, end));
#pragma unroll
      for (int i = 0; i < kRowsInFlight; ++i) {
        const Unit<T> own(units[i]);
#pragma unroll
        for (int e = 0; e < own.kCount; ++e)
          sums[i] = addTerm<T>(own.values[e], other.values[e], sums[i], kSubtracts);
        if constexpr (kMeasures) lengths[i].add(units[i]);
      }
    }
#pragma unroll 1
    for (int distance = lanes / 2; distance > 0; distance /= 2) {
#pragma unroll
      for (int i = 0; i < kRowsInFlight; ++i) {
        sums[i] += __shfl_xor_sync(~0u, sums[i], distance);
        if constexpr (kMeasures)
          lengths[i] = lengths[i] + wd::stateOfLane(lengths[i], threadIdx.x ^ distance);
      }
    }
  }

  Sum<T> sums[kRowsInFlight] = {};
  Length<T> lengths[kRowsInFlight];
};

template <typename T, bool kSubtracts, bool kMeasures>
__global__ void __launch_bounds__(kScanThreads, kOneQueryBlocks)
    scanOneQuery(const __grid_constant__ Pass<T> pass, TileGrid grid, Splits<T> splits, int lanes) {
  wd::awaitEarlierWork();
  __shared__ TileSums<T, kOneQueryRows, 1> tile;
  __shared__ uint2 lengths[kOneQueryRows];
  const Search<T>& search = pass.search;
  const int split = splits.count > 1 ? blockIdx.x / grid.count() : 0;
  const TilePlace place = grid.placeOf(pass, blockIdx.x - split * grid.count());
  const int64_t begin = split * splits.depth * sizeof(T),
                end = std::min<int64_t>(begin + splits.depth * sizeof(T), search.rowBytes());
  const int laneBits = __ffs(lanes) - 1, groups = kScanThreads >> laneBits;
#pragma unroll 1
  for (int first = 0; first < place.rows; first += kRowsInFlight * groups) {
    const int row = first + (threadIdx.x >> laneBits),
              count = (place.rows - row + groups - 1) * lanes / kScanThreads;
    const RowSums<T, kSubtracts, kMeasures> own(search.queries, search.vector(place.firstRow + row),
                                                groups * search.dimension, count, begin, end, lanes);
    if (threadIdx.x & (lanes - 1)) continue;
#pragma unroll
    for (int i = 0; i < kRowsInFlight; ++i) {
      tile.at(0, row + i * groups) = own.sums[i];
      if constexpr (kMeasures) lengths[row + i * groups] = wd::bitCast<uint2>(own.lengths[i]);
    }
  }
  __syncthreads();
  if (kMeasures || splits.count > 1) {
    for (int row = threadIdx.x; row < place.rows; row += kScanThreads) {
      const Length<T> length = kMeasures ? wd::bitCast<Length<T>>(lengths[row]) : Length<T>{};
      if (splits.count > 1) {
        splits.lengthOf(split, place.firstRow - pass.firstRow + row) = length;
        splits.sumOf(split, 0, place.firstRow - pass.firstRow + row) = tile.at(0, row);
      } else {
        tile.termsOfRow(row) = length.termsFor(search.metric);
      }
    }
    if (splits.count > 1) return;
    if (threadIdx.x == 0) tile.queryTerms[0] = pass.queryTerms[0];
    __syncthreads();
  }
  keepTile(pass, tile, place);
}

// Small tiles let all blocks end at about the same time. One has at least a round of its warps.
inline int oneQueryRowsFor(int64_t rowBytes) {
  return wd::powerOfTwoFrom((64 << 10) / rowBytes, 32, kOneQueryRows);
}

template <typename T>
void launchOneQuery(const wd::Workspace& work, const Pass<T>& pass, const Splits<T>& splits) {
  auto kernel = scanOneQuery<T, false, false>;
  if constexpr (!kIsInteger<T>) {
    if (pass.subtracts) kernel = scanOneQuery<T, true, false>;
  }
  if constexpr (!std::is_same_v<T, uint8_t>) {
    if (pass.queryTerms) kernel = scanOneQuery<T, false, true>;
  }
  // With four lanes a group, one round covers the tile. Longer rows give a lane about three units.
  const int64_t units = std::min<int64_t>(splits.depth, pass.search.dimension) * sizeof(T) / 16;
  const int lanes = units <= 4 ? 4 : wd::powerOfTwoFrom(units / 3, 8, wd::kWarp);
  const TileGrid grid(pass, std::max(oneQueryRowsFor(pass.search.rowBytes()), 1 << pass.chunkBits), 1);
  work.launchEarly({int64_t{grid.count()} * splits.count, kScanThreads}, kernel, pass, grid, splits, lanes);
}
