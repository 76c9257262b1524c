// Segments are reduced first, and then scanned.
#pragma once

#include <utility>
#include <warpdock/cpu/reduce.hpp>
#include <warpdock/workspace.hpp>

namespace wd::detail {

inline int64_t scanSegment(int64_t size) { return std::max(kReduceGrain, divideUp(size, kEnoughTasks)); }

template <typename State>
size_t scanBytes(int64_t size) {
  const int64_t segments = divideUp(size, scanSegment(size));
  return segments > 1 ? segments * sizeof(State) : 0;
}

template <typename Reducer, typename Out, typename T>
void scan(const Call& call, Reducer reducer, Out* out, const T* x, int64_t size) {
  const int64_t segment = scanSegment(size), segments = divideUp(size, segment);
  auto* before = call.scratch<typename Reducer::State>();
  if (segments > 1) {
    call.parallelFor(size, segment, [&](int64_t begin, int64_t end) {
      vectorised([&] { before[begin / segment] = reduceRun(reducer, x, begin, end); });
    });
    auto running = reducer.start();
    for (int64_t i = 0; i < segments; ++i)
      before[i] = std::exchange(running, reducer.merge(running, before[i]));
  }
  call.parallelFor(size, segment, [&](int64_t begin, int64_t end) {
    // This loop can't be vectorised, but that form has an instruction for std::fma.
    vectorised([&] {
      auto state = begin > 0 ? before[begin / segment] : reducer.start();
      for (int64_t i = begin; i < end; ++i) {
        reducer.add(state, widen(x[i]), i);
        out[i] = narrow<Out>(reducer.finish(state, i + 1));
      }
    });
  });
}

// A task takes a tile of columns from top to bottom.
template <typename Reducer, typename Out, typename T>
void scanAlongAxis(Workspace& work, Reducer reducer, Out* out, const T* x, Axes axes) {
  const int64_t tiles = divideUp(axes.inner, kColumnTile);
  const int64_t grain = divideUp(kReduceGrain, axes.length * std::min(axes.inner, kColumnTile));
  work.parallelFor(axes.outer * tiles, grain, [&](int64_t firstTask, int64_t lastTask) {
    typename Reducer::State states[kColumnTile];
    vectorised([&] {
      for (int64_t task = firstTask; task < lastTask; ++task) {
        const int64_t first = task % tiles * kColumnTile, columns = std::min(kColumnTile, axes.inner - first);
        std::fill_n(states, columns, reducer.start());
        int64_t at = task / tiles * axes.length * axes.inner + first;
        for (int64_t row = 0; row < axes.length; ++row, at += axes.inner) {
          for (int64_t column = 0; column < columns; ++column) {
            reducer.add(states[column], widen(x[at + column]), row);
            out[at + column] = narrow<Out>(reducer.finish(states[column], row + 1));
          }
        }
      }
    });
  });
}

}  // namespace wd::detail
