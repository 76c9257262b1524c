// Scans along one axis. A team of threads within a warp takes a few columns, and walks down them a few rows
// at a time. If that would leave the card idle, scan_columns.cuh does the work.
#pragma once

#include <warpdock/cuda/scan_columns.cuh>
#include <warpdock/each.hpp>
#include <warpdock/lanes.hpp>

namespace wd::detail {

constexpr int kLaneThreads = 256, kLaneItems = 8;

struct LaneLayout {
  Axes axes;
  int across, down;  // A team's threads along a row, and along the axis.
  Divisor tiles;
};

template <typename Reducer, typename Out, typename T>
__global__ void __launch_bounds__(kLaneThreads)
    scanLanes(Reducer reducer, Out* out, const T* x, LaneLayout layout) {
  awaitEarlierWork();
  const int lane = threadIdx.x % kWarp, team = layout.across * layout.down;
  const int member = lane & (team - 1), depth = member >> (__ffs(layout.across) - 1);
  const int last = lane - member + team - layout.across + (member & (layout.across - 1));
  const int64_t task = (int64_t{blockIdx.x} * kLaneThreads + threadIdx.x) >> (__ffs(team) - 1);
  const auto [outer, tile] = layout.tiles.divide(task);
  const int64_t inner = layout.axes.inner, column = tile * layout.across + (member & (layout.across - 1));
  const bool hasColumn = outer < layout.axes.outer && column < inner;
  const int64_t end = hasColumn ? layout.axes.length : 0;
  const int64_t top = outer * layout.axes.length * inner + column;

  using State = typename Reducer::State;
  // Several states at once, so that their shuffles overlap.
  const auto scanTeam = [&](auto& states) {
#pragma unroll 1
    for (int step = layout.across; step < team; step *= 2) {
#pragma unroll
      for (State& state : states) {
        const State earlier = stateOfLane(state, lane - step);
        if (member >= step) state = reducer.merge(earlier, state);
      }
    }
  };
  State carried = reducer.start();
  const bool isAlone = layout.down == 1;
  const int64_t stride = layout.down * inner;
  int64_t at = top + depth * inner;
#pragma unroll 1
  for (int64_t done = 0; done < layout.axes.length;
       done += kLaneItems * layout.down, at += kLaneItems * stride) {
    const int64_t first = done + depth;
    const int left = std::clamp<int64_t>(end - first, 0, kLaneItems * kWarp);
    const auto isWithin = [&](int i) { return i * layout.down < left; };
    T values[kLaneItems];
#pragma unroll
    for (int i = 0; i < kLaneItems; ++i) values[i] = isWithin(i) ? x[at + i * stride] : T{};
    State states[kLaneItems];
#pragma unroll
    for (int i = 0; i < kLaneItems; ++i) {
      states[i] = isAlone ? carried : reducer.start();
      if (isWithin(i)) reducer.add(states[i], widen(values[i]), first + i * layout.down);
      if (isAlone) carried = states[i];
    }
    if (!isAlone) {
      scanTeam(states);
#pragma unroll
      for (State& state : states) {
        const State total = stateOfLane(state, last);
        state = reducer.merge(carried, state);
        carried = reducer.merge(carried, total);
      }
    }
#pragma unroll
    for (int i = 0; i < kLaneItems; ++i) {
      if (isWithin(i))
        out[at + i * stride] = narrow<Out>(reducer.finish(states[i], first + i * layout.down + 1));
    }
  }
}

// An axis of a few elements needs no team, and most of a team's instructions would go to rows that aren't
// there.
template <typename Reducer, typename Out, typename T>
struct ScanShortLane {
  static constexpr int kMostRows = 4;

  __device__ void operator()(int64_t lane) const {
    const int64_t top = lane + inner.quotientOf(lane) * (length - 1) * inner.value;
    T values[kMostRows];
#pragma unroll
    for (int row = 0; row < kMostRows; ++row) values[row] = row < length ? x[top + row * inner.value] : T{};
    auto state = reducer.start();
#pragma unroll
    for (int row = 0; row < kMostRows && row < length; ++row) {
      reducer.add(state, widen(values[row]), row);
      out[top + row * inner.value] = narrow<Out>(reducer.finish(state, row + 1));
    }
  }

  Reducer reducer;
  Out* out;
  const T* x;
  int length;
  Divisor inner;
};

template <typename Reducer, typename Out, typename T>
void scanAlongAxis(Workspace& work, Reducer reducer, Out* out, const T* x, Axes axes) {
  using Short = ScanShortLane<Reducer, Out, T>;
  if (axes.length <= Short::kMostRows)
    return forEach(work, axes.outer * axes.inner,
                   Short{reducer, out, x, static_cast<int>(axes.length), Divisor(axes.inner)});
  // These are constants so that the order of a sum doesn't depend on the card.
  constexpr int64_t kEnoughThreads = 1 << 16, kFewRowsPerThread = 32;
  const int across = powerOfTwoFrom(axes.inner, 1, kWarp);
  const int down = powerOfTwoFrom(divideUp(axes.length, kLaneItems), 1, kWarp / across);
  const int64_t tiles = divideUp(axes.inner, across), threads = axes.outer * tiles * across * down;
  if constexpr (kFitsColumnTiles<typename Reducer::State>) {
    if (threads < kEnoughThreads && axes.length > kFewRowsPerThread * down)
      return scanColumns(work, reducer, out, x, axes);
  }
  work.launchEarly({divideUp(threads, kLaneThreads), kLaneThreads}, scanLanes<Reducer, Out, T>, reducer, out,
                   x, LaneLayout{axes, across, down, Divisor(tiles)});
}

}  // namespace wd::detail
