#pragma once

#include <warpdock/axes.hpp>
#include <warpdock/call.hpp>
#include <warpdock/cpu/vectorised.hpp>

namespace wd::detail {

constexpr int64_t kReduceGrain = 1 << 16;
constexpr int64_t kColumnTile = 256;
// The axis is split until there are about this many tasks, whatever the number of cores.
constexpr int64_t kEnoughTasks = 256;

inline int64_t splitsOf(const Axes& axes) {
  const int64_t tasks = std::max<int64_t>(1, axes.outer * divideUp(axes.inner, kColumnTile));
  const int64_t elements = axes.length * std::min(axes.inner, kColumnTile);
  return std::max<int64_t>(1, std::min(kEnoughTasks / tasks, elements / kReduceGrain));
}

template <typename T>
int64_t partialCount(const Axes& axes) {
  return splitsOf(axes) > 1 ? splitsOf(axes) * axes.outer * axes.inner : 0;
}

// Interleaved states, so that the loop vectorises.
template <typename Reducer, typename T>
typename Reducer::State reduceRun(const Reducer reducer, const T* x, int64_t begin, int64_t end) {
  constexpr int kLanes = 16;
  auto result = reducer.start();
  int64_t index = begin;
  if (end - begin >= 4 * kLanes) {
    typename Reducer::State lanes[kLanes];
    std::fill_n(lanes, kLanes, result);
    for (; index + kLanes <= end; index += kLanes) {
      for (int lane = 0; lane < kLanes; ++lane)
        reducer.add(lanes[lane], widen(x[index + lane]), index + lane);
    }
    for (const auto& lane : lanes) result = reducer.merge(result, lane);
  }
  for (; index < end; ++index) reducer.add(result, widen(x[index]), index);
  return result;
}

template <typename Reducer, typename T>
void reduceTile(const Reducer reducer, typename Reducer::State* states, const T* x, int64_t begin,
                int64_t end, int64_t columns, int64_t stride) {
  if (stride == 1) {
    *states = reduceRun(reducer, x, begin, end);
    return;
  }
  std::fill_n(states, columns, reducer.start());
  for (int64_t row = begin; row < end; ++row) {
    for (int64_t column = 0; column < columns; ++column)
      reducer.add(states[column], widen(x[row * stride + column]), row);
  }
}

template <typename Reducer, typename Out, typename T>
void reduce(const Call& call, Reducer reducer, Out* out, const T* x, Axes axes) {
  using State = typename Reducer::State;
  const int64_t splits = splitsOf(axes), tiles = divideUp(axes.inner, kColumnTile),
                segment = divideUp(axes.length, splits);
  const int64_t grain =
      divideUp(kReduceGrain, std::max<int64_t>(1, segment * std::min(axes.inner, kColumnTile)));
  State* partials = call.scratch<State>();
  call.parallelFor(axes.outer * tiles * splits, grain, [&](int64_t firstTask, int64_t lastTask) {
    State states[kColumnTile];
    for (int64_t task = firstTask; task < lastTask; ++task) {
      const int64_t split = task % splits, first = task / splits % tiles * kColumnTile,
                    outer = task / splits / tiles;
      const int64_t columns = std::min(kColumnTile, axes.inner - first), begin = split * segment;
      const T* start = x + outer * axes.length * axes.inner + first;
      vectorised([&] {
        reduceTile(reducer, states, start, begin, std::min(axes.length, begin + segment), columns,
                   axes.inner);
      });
      for (int64_t column = 0, at = outer * axes.inner + first; column < columns; ++column, ++at) {
        if (splits > 1) {
          partials[at * splits + split] = states[column];
        } else {
          out[at] = narrow<Out>(reducer.finish(states[column], axes.length));
        }
      }
    }
  });
  for (int64_t at = 0; splits > 1 && at < axes.outer * axes.inner; ++at) {
    State state = partials[at * splits];
    for (int64_t split = 1; split < splits; ++split)
      state = reducer.merge(state, partials[at * splits + split]);
    out[at] = narrow<Out>(reducer.finish(state, axes.length));
  }
}

}  // namespace wd::detail
