// One launch, and a second to merge the partials if the axis was long enough to split.
#pragma once

#include <warpdock/cuda/reduce_columns.cuh>
#include <warpdock/cuda/reduce_rows.cuh>
#include <warpdock/cuda/reduce_short.cuh>

namespace wd::detail {

template <typename T>
int64_t splitsOf(const Axes& axes) {
  return axes.inner == 1 ? rowLayout<T>(axes.outer, axes.length).splits : columnLayout<T>(axes).splits.value;
}

template <typename T>
int64_t partialCount(const Axes& axes) {
  const int64_t splits = splitsOf<T>(axes);
  return splits > 1 ? splits * axes.outer * axes.inner : 0;
}

// A group of threads for each result: part of a warp, or the whole block.
template <typename Reducer, typename Out>
__global__ void __launch_bounds__(1024)
    mergePartials(Reducer reducer, Destination<Reducer, Out> to, int64_t results, int group) {
  awaitEarlierWork();
  const int lane = threadIdx.x & (group - 1);
  const int64_t result = (int64_t{blockIdx.x} * blockDim.x + threadIdx.x) >> (__ffs(group) - 1);
  const int splits = result < results ? to.splits : 0;
  auto state = reducer.start();
#pragma unroll 4
  for (int split = lane; split < splits; split += group) {
    state = reducer.merge(state, to.partials[result * splits + split]);
  }
  state = mergeGroup(reducer, state, group);
  if (lane == 0 && splits > 0) to.out[result] = narrow<Out>(reducer.finish(state, to.length));
}

template <typename Reducer, typename Out, typename T>
void reduce(const Call& call, Reducer reducer, Out* out, const T* x, Axes axes) {
  const int64_t results = axes.outer * axes.inner;
  if (isShortAxis<T>(axes)) {
    const Grid grid{divideUp(results, kReduceThreads * kShortResults), kReduceThreads};
    return launchEarly(call, grid, reduceShortAxis<Reducer, Out, T>, reducer, out, x, results, axes.length,
                       Divisor(axes.inner));
  }
  const Destination<Reducer, Out> to{out, call.scratch<typename Reducer::State>(), splitsOf<T>(axes),
                                     axes.length};
  if (axes.inner == 1) {
    const RowLayout layout = rowLayout<T>(axes.outer, axes.length);
    const Grid grid{divideUp(axes.outer * layout.splits * layout.group, kReduceThreads), kReduceThreads};
    launchEarly(call, grid, reduceRows<Reducer, Out, T>, reducer, to, x, axes.outer, layout);
  } else {
    const ColumnLayout layout = columnLayout<T>(axes);
    const int64_t teams = axes.outer * layout.tiles.value * layout.splits.value;
    const Grid grid{divideUp(teams * layout.across * layout.down, kReduceThreads), kReduceThreads};
    launchEarly(call, grid, reduceColumns<Reducer, Out, T>, reducer, to, x, axes.outer, axes.inner, layout);
  }
  if (to.splits == 1) return;
  const int group = powerOfTwoFrom(divideUp(to.splits, 4), 1, 1024);
  const int threads = group > kWarp ? group : kReduceThreads;
  launchEarly(call, {divideUp(results * group, threads), threads}, mergePartials<Reducer, Out>, reducer, to,
              results, group);
}

}  // namespace wd::detail
