// Sorts rows that fit in one block, in one launch.
#pragma once

#include <cub/block/block_radix_sort.cuh>

#include "../rows.hpp"

constexpr int kTileThreads = 256, kTileItems = 16, kTileBits = 12, kTileSize = 1 << kTileBits;
constexpr int kMostCounted = 64;

// An element's rank is the number of those that come before it.
template <typename Bits>
__global__ void __launch_bounds__(kTileThreads) rankByCounting(Rows<Bits> rows, Ranking<Bits> to) {
  wd::awaitEarlierWork();
  __shared__ Bits keys[kTileThreads];
  const int length = rows.length, perBlock = kTileThreads / length;
  const int local = threadIdx.x / length, index = threadIdx.x % length;
  const int64_t row = int64_t{blockIdx.x} * perBlock + local;
  const bool hasElement = local < perBlock && row < rows.count;
  if (hasElement) keys[threadIdx.x] = rows.order.keyOf(rows.row(row)[index]);
  __syncthreads();
  if (!hasElement) return;
  const Bits key = keys[threadIdx.x];
  int rank = 0;
  for (int other = 0; other < length; ++other) {
    const Bits rival = keys[local * length + other];
    rank += rival < key || (rival == key && other < index);
  }
  to.put(rows, row, rank, index);
}

// Sorts a tile of whole rows by key, then stably by row.
template <typename Bits>
__global__ void __launch_bounds__(kTileThreads) sortTiles(Rows<Bits> rows, Ranking<Bits> to) {
  wd::awaitEarlierWork();
  using Key = std::common_type_t<Bits, uint32_t>;
  using ByKey = cub::BlockRadixSort<Key, kTileThreads, kTileItems, uint32_t, 5>;
  using ByRow = cub::BlockRadixSort<uint32_t, kTileThreads, kTileItems, cub::NullType, 5>;
  static_assert(kTileSize == kTileThreads * kTileItems);
  __shared__ union {
    typename ByKey::TempStorage byKey;
    typename ByRow::TempStorage byRow;
  } storage;
  const uint32_t length = rows.length, perBlock = kTileSize / length;
  const int64_t firstRow = int64_t{blockIdx.x} * perBlock;
  const uint32_t size = std::min<int64_t>(perBlock, rows.count - firstRow) * length;

  Key keys[kTileItems];
  uint32_t places[kTileItems];
#pragma unroll
  for (int i = 0; i < kTileItems; ++i) {
    const uint32_t place = threadIdx.x * kTileItems + i;
    keys[i] = place < size ? rows.order.keyOf(rows.row(firstRow)[place]) : 0;
    places[i] = place / length << kTileBits | place % length;
  }
  ByKey(storage.byKey).Sort(keys, places, 0, 8 * sizeof(Bits));
  __syncthreads();
  ByRow(storage.byRow).SortBlockedToStriped(places, kTileBits, kTileBits + 32 - __clz(perBlock));
#pragma unroll
  for (int i = 0; i < kTileItems; ++i) {
    const uint32_t place = i * kTileThreads + threadIdx.x, row = places[i] >> kTileBits;
    if (place < size) to.put(rows, firstRow + row, place - row * length, places[i] % kTileSize);
  }
}

template <typename Bits>
void sortShortRows(wd::Workspace& work, const Rows<Bits>& rows, const Ranking<Bits>& to) {
  const bool isCounted = rows.length <= kMostCounted;
  const int64_t perBlock = (isCounted ? kTileThreads : kTileSize) / rows.length;
  work.launchEarly({wd::divideUp(rows.count, perBlock), kTileThreads},
                   isCounted ? rankByCounting<Bits> : sortTiles<Bits>, rows, to);
}
