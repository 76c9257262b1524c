// Segments are reduced first, and then scanned.
#pragma once

#include <utility>
#include <warpdock/cpu/reduce.hpp>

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

}  // namespace wd::detail
