// Chooses up to wd::kMostSelected of each row's candidates.
#pragma once

#include <warpdock/lanes.hpp>
#include <warpdock/select.hpp>

#include "candidates.cuh"

constexpr int kTurnThreads = 256;

template <typename Item, typename Bits>
__global__ void __launch_bounds__(wd::kSelectThreads)
    selectInBlock(Rows<Bits> rows, Candidates candidates, Ranking<Bits> to) {
  wd::awaitEarlierWork();
  const int64_t row = blockIdx.x;
  const Item* best = wd::selectLeast<Item>(candidates.count, to.kept, [&](int candidate) {
    const int64_t index = candidates.indexOf(row, candidate);
    const Bits key = rows.order.keyOf(rows.row(row)[std::min(index, rows.length - 1)]);
    return index < rows.length ? Ranked<Item>::of(key, index) : wd::kNoItem<Item>;
  });
  for (int rank = threadIdx.x; rank < to.kept; rank += blockDim.x)
    to.put(rows, row, rank, Ranked<Item>::indexOf(best[rank]));
}

// For a small k of short rows: a few lanes go through a row k times, each time for the best that is left.
template <typename Item, typename Bits>
__global__ void __launch_bounds__(kTurnThreads) selectInTurn(Rows<Bits> rows, Ranking<Bits> to, int lanes) {
  wd::awaitEarlierWork();
  const int64_t row = (int64_t{blockIdx.x} * kTurnThreads + threadIdx.x) >> (__ffs(lanes) - 1);
  const int lane = threadIdx.x & (lanes - 1), length = row < rows.count ? rows.length : 0;
  Item floor = 0;
  for (int rank = 0; rank < to.kept; ++rank) {
    // What is under the floor wraps around, and loses.
    Item gap = wd::kNoItem<Item>;
#pragma unroll 8
    for (int i = lane; i < length; i += lanes)
      gap = std::min(gap, Ranked<Item>::of(rows.order.keyOf(rows.row(row)[i]), i) - floor);
    floor += wd::leastOfLanes(gap, lanes);
    if (lane == 0 && length > 0) to.put(rows, row, rank, Ranked<Item>::indexOf(floor));
    ++floor;
  }
}
