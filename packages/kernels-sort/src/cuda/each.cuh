// The plain passes before and after a sort.
#pragma once

#include <warpdock/workspace.hpp>

constexpr int kEachThreads = 256, kEachItems = 8;

// A step's `load(i)` gives what its `store(i, loaded)` takes. They are apart, so that many loads are in
// flight.
template <typename Step>
__global__ void __launch_bounds__(kEachThreads) stepEach(Step step, int64_t size) {
  wd::awaitEarlierWork();
  const int64_t first = int64_t{blockIdx.x} * kEachThreads * kEachItems + threadIdx.x;
  decltype(step.load(0)) loaded[kEachItems];
#pragma unroll
  for (int i = 0; i < kEachItems; ++i) loaded[i] = step.load(std::min(first + i * kEachThreads, size - 1));
#pragma unroll
  for (int i = 0; i < kEachItems; ++i) {
    if (first + i * kEachThreads < size) step.store(first + i * kEachThreads, loaded[i]);
  }
}

template <typename Step>
void forEach(const wd::Workspace& work, int64_t size, Step step) {
  work.launchEarly({wd::divideUp(size, kEachThreads * kEachItems), kEachThreads}, stepEach<Step>, step, size);
}
