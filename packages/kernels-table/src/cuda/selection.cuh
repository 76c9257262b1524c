// Some of an array's rows, as one bit each, with the counts that give each its place among the selected.
// Counting first, in a pass of its own, means that no block of the pass that moves the data waits for
// another.
#pragma once

#include <warpdock/each.hpp>
#include <warpdock/lanes.hpp>
#include <warpdock/scan.hpp>

// A warp takes a tile, and each of its threads a word of the bits.
constexpr int kWordRows = 32, kTileRows = wd::kWarp * kWordRows, kSelectionThreads = 256;

struct Selection {
  // The number of selected rows before those of a word.
  __device__ int64_t countBefore(int64_t word) const {
    return beforeTile[word / wd::kWarp] + beforeWord[word];
  }

  uint32_t* words;
  uint16_t* beforeWord;  // Within its tile.
  int64_t* beforeTile;   // One more than there are tiles, so the last is the total.
  int64_t rows, tiles;
};

inline __device__ int64_t tileOfWarp() {
  return (int64_t{blockIdx.x} * kSelectionThreads + threadIdx.x) / wd::kWarp;
}

template <typename WordOf>
__global__ void __launch_bounds__(kSelectionThreads) markRows(Selection selection, WordOf wordOf) {
  wd::awaitEarlierWork();
  const int lane = threadIdx.x % wd::kWarp;
  const int64_t tile = tileOfWarp(), word = tile * wd::kWarp + lane, left = selection.rows - word * kWordRows;
  if (tile == 0 && lane == 0) selection.beforeTile[0] = 0;
  if (tile >= selection.tiles) return;
  uint32_t bits = wordOf(tile * kTileRows, lane);
  if (left < kWordRows) bits &= left > 0 ? (1u << left) - 1 : 0;
  const int before = wd::sumOfEarlierLanes(__popc(bits));
  selection.words[word] = bits;
  selection.beforeWord[word] = before;
  if (lane == wd::kWarp - 1) selection.beforeTile[tile + 1] = before + __popc(bits);
}

inline wd::Grid gridOf(const Selection& selection) {
  return {wd::divideUp(std::max<int64_t>(selection.tiles, 1) * wd::kWarp, kSelectionThreads),
          kSelectionThreads};
}

// A whole warp calls wordOf(first, lane), for the bits of the rows from first + 32 × lane. Those past the end
// are ignored.
template <typename WordOf>
Selection selectRows(wd::Workspace& work, int64_t rows, WordOf wordOf, int64_t* count) {
  const int64_t tiles = wd::divideUp(rows, kTileRows), totals = tiles + 1;
  const Selection selection{work.take<uint32_t>(tiles * wd::kWarp), work.take<uint16_t>(tiles * wd::kWarp),
                            work.take<int64_t>(totals), rows, tiles};
  work.launchEarly(gridOf(selection), markRows<WordOf>, selection, wordOf);
  const wd::Output<int64_t> before(selection.beforeTile, &totals, 1, totals);
  const wd::Call call = work.takeCall(wd::scanScratch(wd::Sum<int64_t>{}, before.as<const int64_t>()));
  if (work.isPlanning()) return selection;
  wd::scan(call, wd::Sum<int64_t>{}, before, before.as<const int64_t>());
  wd::map(call, wd::Identity{}, wd::Output<int64_t>(count, nullptr, 0, 1),
          wd::Input<int64_t>(before.data + tiles, nullptr, 0, 1));
  return selection;
}

template <typename Step>
__global__ void __launch_bounds__(kSelectionThreads) moveTiles(Selection selection, Step step) {
  wd::awaitEarlierWork();
  using Loaded = decltype(step.load(0));
  constexpr int kInFlight = sizeof(Loaded) <= 4 ? 16 : 8;
  const int lane = threadIdx.x % wd::kWarp;
  const int64_t tile = tileOfWarp();
  if (tile >= selection.tiles) return;
  const uint32_t own = selection.words[tile * wd::kWarp + lane], laneBit = 1u << lane;
  int64_t first = selection.beforeTile[tile];
  if (!__any_sync(~0u, own)) return;
#pragma unroll 1
  for (int word = 0; word < wd::kWarp; word += kInFlight) {
    const int64_t row = tile * kTileRows + word * kWordRows + lane;
    Loaded loaded[kInFlight] = {};
    uint32_t bits[kInFlight];
#pragma unroll
    for (int i = 0; i < kInFlight; ++i) {
      bits[i] = __shfl_sync(~0u, own, word + i);
      if (bits[i] & laneBit) loaded[i] = step.load(row + i * kWordRows);
    }
    int placed = 0;
#pragma unroll
    for (int i = 0; i < kInFlight; ++i) {
      if (bits[i] & laneBit)
        step.store(first + (placed + __popc(bits[i] & (laneBit - 1))), row + i * kWordRows, loaded[i]);
      placed += __popc(bits[i]);
    }
    first += placed;
  }
}

// Calls step.store(place, row, step.load(row)) for each selected row.
template <typename Step>
void moveSelected(const wd::Workspace& work, const Selection& selection, Step step) {
  work.launchEarly(gridOf(selection), moveTiles<Step>, selection, step);
}
