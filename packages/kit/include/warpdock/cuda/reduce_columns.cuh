// Reduces along any other axis. Threads lie across the columns, so that each warp reads consecutive memory.
#pragma once

#include <warpdock/axes.hpp>
#include <warpdock/cuda/reduce_rows.cuh>
#include <warpdock/divisor.hpp>

namespace wd::detail {

// More would cost too many registers for states.
template <typename T>
constexpr int kColumnsPerThread = sizeof(T) == 8 ? 2 : 4;

// A team of threads takes one segment of a tile of columns. A block has one team, or several if they are
// small.
struct ColumnLayout {
  int across, down;  // A team's threads along a row, and along the axis.
  Divisor tiles;
  int64_t segment;
  Divisor splits;
};

template <typename T>
ColumnLayout columnLayout(const Axes& axes) {
  // Two waves of an H100. It is a constant so that the order of a sum doesn't depend on the card.
  constexpr int64_t kEnoughBlocks = 792, kMostPartials = 1 << 19, kLeastRowsPerThread = 32;
  const int64_t packs = divideUp(axes.inner, kColumnsPerThread<T>);
  const int across = powerOfTwoFrom(packs, 1, axes.length < 16 ? kReduceThreads : 64);
  const int64_t tiles = divideUp(packs, across);
  // Narrower tiles spare the second pass, if they alone make enough blocks. Their rows are still 256 bytes.
  constexpr int kLeastAcross = 16;
  const int64_t narrowTiles = divideUp(packs, kLeastAcross);
  if (sizeof(T) >= 4 && axes.length >= 256 && 2 * axes.outer * tiles <= kEnoughBlocks &&
      axes.outer * narrowTiles >= kEnoughBlocks)
    return {kLeastAcross, kReduceThreads / kLeastAcross, Divisor(narrowTiles), axes.length, Divisor(1)};
  const int64_t splits =
      std::max<int64_t>(1, std::min({kEnoughBlocks / std::max<int64_t>(1, axes.outer * tiles),
                                     kMostPartials / std::max<int64_t>(1, axes.outer * axes.inner),
                                     axes.length / (kLeastRowsPerThread * kReduceThreads / across)}));
  // Merging across a whole block would take longer than reading a short axis, unless the card is idle anyway.
  constexpr int64_t kRowsWorthMerging = 64, kIdleBelowThreads = kEnoughBlocks / 4 * kReduceThreads;
  const int64_t segment = divideUp(axes.length, splits),
                toFillCard = kIdleBelowThreads / std::max<int64_t>(1, axes.outer * tiles * splits * across);
  const int down = powerOfTwoFrom(std::max(segment / kRowsWorthMerging, std::min(segment / 2, toFillCard)), 1,
                                  kReduceThreads / across);
  return {across, down, Divisor(std::max<int64_t>(tiles, 1)), segment, Divisor(splits)};
}

template <typename Reducer, typename Out, typename T>
__global__ void __launch_bounds__(kReduceThreads, 3)
    reduceColumns(Reducer reducer, Destination<Reducer, Out> to, const T* x, int64_t outers, int64_t inner,
                  ColumnLayout layout) {
  awaitEarlierWork();
  constexpr int N = kColumnsPerThread<T>, kInFlight = 8;
  using P = Pack<T, N>;
  const int step = layout.down, team = layout.across * step, member = threadIdx.x & (team - 1);
  const int down = member >> (__ffs(layout.across) - 1);
  const int64_t task = (int64_t{blockIdx.x} * kReduceThreads + threadIdx.x) >> (__ffs(team) - 1);
  const auto place = layout.tiles.divide(task), part = layout.splits.divide(place.quotient);
  const int64_t outer = part.quotient, split = part.remainder;
  // A thread past the last team has no column, but still takes part in the barriers.
  const int64_t column =
      outer < outers ? (place.remainder * layout.across + (member & (layout.across - 1))) * N : inner;
  const int64_t end = column < inner ? std::min(to.length, (split + 1) * layout.segment) : 0;
  const T* top = x + outer * to.length * inner + column;

  typename Reducer::State states[N];
#pragma unroll
  for (auto& state : states) state = reducer.start();
  int64_t row = split * layout.segment + down;
  const auto addRows = [&](auto loadRow) {
#pragma unroll 1
    for (; row + (kInFlight - 1) * step < end; row += kInFlight * step) {
      typename P::Bits bits[kInFlight];
#pragma unroll
      for (int k = 0; k < kInFlight; ++k) bits[k] = loadRow(top + (row + k * step) * inner);
#pragma unroll
      for (int i = 0; i < N; ++i) {
        Pack<T, kInFlight> ofColumn;
#pragma unroll
        for (int k = 0; k < kInFlight; ++k) ofColumn.elements[k] = bitCast<P>(bits[k]).elements[i];
        addPack(reducer, states[i], ofColumn, row, step);
      }
    }
  };
  if (inner % N == 0 && P::misalignmentOf(x) == 0) {
    addRows([](const T* first) { return P::loadBits(first); });
  } else if constexpr (kAddsGroups<Reducer, T>) {
    // The groups must be the same as above, or the result would depend on the alignment.
    addRows([&](const T* first) {
      P pack;
#pragma unroll
      for (int i = 0; i < N; ++i) pack.elements[i] = first[column + i < inner ? i : 0];
      return bitCast<typename P::Bits>(pack);
    });
  }
#pragma unroll 4
  for (; row < end; row += step) {
#pragma unroll
    for (int i = 0; i < N; ++i)
      reducer.add(states[i], widen(top[row * inner + (column + i < inner ? i : 0)]), row);
  }

  __shared__ typename Reducer::State shared[kReduceThreads];
#pragma unroll
  for (int i = 0; i < N && i < inner; ++i) {
#pragma unroll 1
    for (int half = step / 2; half > 0; half /= 2) {
      shared[threadIdx.x] = states[i];
      __syncthreads();
      if (down < half) states[i] = reducer.merge(states[i], shared[threadIdx.x + half * layout.across]);
      __syncthreads();
    }
    if (down == 0 && column + i < inner) to.put(reducer, outer * inner + column + i, split, states[i]);
  }
}

}  // namespace wd::detail
