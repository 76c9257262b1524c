// A stable radix sort of many rows at once, a byte at a time. Each row is cut into tiles. A pass counts the
// digits of each tile, scans the counts in the order of row, digit and tile, and so learns where each tile's
// run of each digit goes. CUB sorts one array, so it would need further passes to bring the rows apart again.
#pragma once

#include <cub/block/block_radix_rank.cuh>
#include <warpdock/scan.hpp>

#include "short_rows.cuh"

constexpr int kDigitBits = 8, kDigits = 1 << kDigitBits;
static_assert(kDigits == kTileThreads);

// Elements, with their indices in their rows. Indices are null if they aren't wanted, or are still in order.
template <typename Bits>
struct Elements {
  Bits* bits;
  uint32_t* indices;
};

template <typename Bits>
struct DigitPass {
  struct Tile {
    uint32_t row, start;  // The start is within the row.
    int size;
    uint32_t* end;  // The entry of this thread's digit in `ends`.
  };

  __device__ Tile ownTile() const {
    const uint32_t row = blockIdx.x / tilesPerRow, tile = blockIdx.x % tilesPerRow, start = tile * kTileSize;
    return {row, start, static_cast<int>(min(length - start, kTileSize)),
            ends + (int64_t{row} * kDigits + threadIdx.x) * tilesPerRow + tile};
  }

  __device__ uint32_t digitOf(Bits bits) const {
    return static_cast<uint32_t>(order.keyOf(bits) >> shift) % kDigits;
  }

  Elements<const Bits> from;
  Order<Bits> order;
  int shift;
  uint32_t length, tilesPerRow;
  uint32_t* ends;  // By row, digit and tile: a count at first, and after the scan the end of that run.
};

template <typename Bits>
__global__ void __launch_bounds__(kTileThreads) countDigits(DigitPass<Bits> pass) {
  wd::awaitEarlierWork();
  __shared__ uint32_t counts[kDigits];
  const auto tile = pass.ownTile();
  const Bits* const from = pass.from.bits + tile.row * pass.length + tile.start;
  Bits loaded[kTileItems];
#pragma unroll
  for (int i = 0; i < kTileItems; ++i) loaded[i] = from[min(i * kTileThreads + threadIdx.x, tile.size - 1)];
  counts[threadIdx.x] = 0;
  __syncthreads();
#pragma unroll
  for (int i = 0; i < kTileItems; ++i) {
    if (i * kTileThreads + threadIdx.x < tile.size) atomicAdd(&counts[pass.digitOf(loaded[i])], 1u);
  }
  __syncthreads();
  *tile.end = counts[threadIdx.x];
}

using DigitRanks = cub::BlockRadixRankMatchEarlyCounts<kTileThreads, kDigitBits, false>;

// CUB's way of asking for an item's digit. Our items are digits already.
struct OwnDigit {
  __device__ uint32_t Digit(uint32_t digit) const { return digit; }
};

template <typename Bits>
struct SortedTile {
  union {
    DigitRanks::TempStorage ranking;
    struct {
      Bits bits[kTileSize];
      uint32_t indices[kTileSize];
    };
  };
  uint32_t shifts[kDigits];  // From a place in the tile to that in the batch.
  uint32_t firsts[kDigits + 1];
};

// The last pass has no `next`, and writes the results.
template <typename Bits>
__global__ void __launch_bounds__(kTileThreads, sizeof(Bits) == 8 ? 3 : 4)
    placeDigits(DigitPass<Bits> pass, Elements<Bits> next, Ranking<Bits> to) {
  wd::awaitEarlierWork();
  extern __shared__ uint4 digitMemory[];
  auto& sorted = *reinterpret_cast<SortedTile<Bits>*>(digitMemory);
  const auto tile = pass.ownTile();
  const uint32_t rowStart = tile.row * pass.length, start = rowStart + tile.start, end = *tile.end;
  // Ranks are stable in this order, in which each warp has consecutive elements.
  const int own = threadIdx.x / wd::kWarp * wd::kWarp * kTileItems + threadIdx.x % wd::kWarp;
  Bits bits[kTileItems];
  uint32_t digits[kTileItems];
#pragma unroll
  for (int i = 0; i < kTileItems; ++i)
    bits[i] = pass.from.bits[start + min(own + i * wd::kWarp, tile.size - 1)];
  // A short tile is padded with digits that come last.
#pragma unroll
  for (int i = 0; i < kTileItems; ++i)
    digits[i] = own + i * wd::kWarp < tile.size ? pass.digitOf(bits[i]) : kDigits - 1;

  int ranks[kTileItems], first[1];
  DigitRanks(sorted.ranking).RankKeys(digits, ranks, OwnDigit{}, first);
  sorted.firsts[threadIdx.x] = first[0];
  if (threadIdx.x == 0) sorted.firsts[kDigits] = tile.size;
  __syncthreads();
  sorted.shifts[threadIdx.x] = end - sorted.firsts[threadIdx.x + 1];
#pragma unroll
  for (int i = 0; i < kTileItems; ++i) sorted.bits[ranks[i]] = bits[i];
  if (to.indices) {
    uint32_t indices[kTileItems];
#pragma unroll
    for (int i = 0; i < kTileItems; ++i) {
      const int place = min(own + i * wd::kWarp, tile.size - 1);
      indices[i] = pass.from.indices ? pass.from.indices[start + place] : tile.start + place;
    }
#pragma unroll
    for (int i = 0; i < kTileItems; ++i) sorted.indices[ranks[i]] = indices[i];
  }
  __syncthreads();

#pragma unroll 4
  for (int place = threadIdx.x; place < tile.size; place += kTileThreads) {
    const Bits element = sorted.bits[place];
    const uint32_t at = sorted.shifts[pass.digitOf(element)] + place, rank = at - rowStart;
    if (next.bits) {
      next.bits[at] = element;
      if (next.indices) next.indices[at] = sorted.indices[place];
    } else if (rank < to.kept) {
      if (to.values) to.values[tile.row * to.kept + rank] = element;
      if (to.indices) to.indices[tile.row * to.kept + rank] = sorted.indices[place];
    }
  }
}

template <typename Bits>
void sortByDigits(wd::Workspace& work, const Rows<Bits>& rows, const Ranking<Bits>& to) {
  // Bounds the scratch, and lets a place in a batch have 32 bits.
  constexpr int64_t kBatchSize = 1 << 26;
  constexpr int kPasses = sizeof(Bits);
  const int64_t batch = std::clamp<int64_t>(kBatchSize / rows.length, 1, rows.count);
  const int64_t tilesPerRow = wd::divideUp(rows.length, kTileSize), mostEnds = batch * tilesPerRow * kDigits;
  // The passes write to these in turn.
  Elements<Bits> buffers[2] = {};
  for (int i = 0; i < std::min(2, kPasses - 1); ++i) {
    buffers[i].bits = work.take<Bits>(batch * rows.length);
    if (to.indices) buffers[i].indices = work.take<uint32_t>(batch * rows.length);
  }
  uint32_t* const ends = work.take<uint32_t>(mostEnds);
  const wd::Sum<uint32_t> adding;
  const wd::Call call =
      work.takeCall(wd::scanScratch(adding, wd::Input<uint32_t>(ends, &mostEnds, 1, mostEnds)));
  if (work.isPlanning()) return;

  for (int64_t row = 0; row < rows.count; row += batch) {
    const int64_t tiles = std::min(batch, rows.count - row) * tilesPerRow, size = tiles * kDigits;
    const wd::Output<uint32_t> counts(ends, &size, 1, size);
    DigitPass<Bits> pass{
        {rows.row(row), nullptr},           rows.order, 0, static_cast<uint32_t>(rows.length),
        static_cast<uint32_t>(tilesPerRow), ends};
    for (int digit = 0; digit < kPasses; ++digit, pass.shift += kDigitBits) {
      const Elements<Bits> next = digit + 1 < kPasses ? buffers[digit % 2] : Elements<Bits>{};
      work.launchEarly({tiles, kTileThreads}, countDigits<Bits>, pass);
      wd::scan(call, adding, counts, counts.as<const uint32_t>());
      work.launchEarly({tiles, kTileThreads, sizeof(SortedTile<Bits>)}, placeDigits<Bits>, pass, next,
                       to.from(row));
      pass.from = {next.bits, next.indices};
    }
  }
}
