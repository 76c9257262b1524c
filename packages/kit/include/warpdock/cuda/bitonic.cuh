// Sorts a few items in shared memory, by the whole block.
#pragma once

#include <warpdock/lanes.hpp>

namespace wd::detail {

constexpr int kHeldItems = 8;

// Each thread holds consecutive items, so only the longest steps pass through shared memory. `size` is at
// least a warp's items, and at most the block's.
template <typename Item>
__device__ void bitonicSortInRegisters(Item* items, int size) {
  const int threads = size / kHeldItems, thread = threadIdx.x;
  // The other warps only keep step at the barriers.
  const bool holds = thread < threads;
  Item held[kHeldItems] = {};
  const auto mergeHeld = [&](int firstStep, auto risesAt) {
#pragma unroll
    for (int step = kHeldItems / 2; step > 0; step /= 2) {
#pragma unroll
      for (int i = 0; i < kHeldItems; ++i) {
        if (step > firstStep || i & step) continue;
        const Item a = held[i], b = held[i | step];
        const bool swaps = (a > b) == risesAt(i);
        held[i] = swaps ? b : a;
        held[i | step] = swaps ? a : b;
      }
    }
  };
  const auto share = [&](int first, int stride) {
    __syncthreads();
#pragma unroll
    for (int i = 0; holds && i < kHeldItems; ++i) items[first + i * stride] = held[i];
    __syncthreads();
  };
  if (holds) {
    // Any order will do at the start, and this one meets in no bank.
#pragma unroll
    for (int i = 0; i < kHeldItems; ++i) held[i] = items[i * threads + thread];
    mergeHeld(1, [](int i) { return (i & 2) == 0; });
    mergeHeld(2, [](int i) { return (i & 4) == 0; });
  }
  // From here on, runs and steps count threads.
#pragma unroll 1
  for (int run = 1; run <= threads; run *= 2) {
    const bool rises = (thread & run) == 0;
#pragma unroll 1
    for (int step = run / 2; step >= (holds ? 1 : kWarp); step /= 2) {
      const bool keepsLess = ((thread & step) == 0) == rises;
      const auto keep = [&](int i, Item other) {
        held[i] = (other < held[i]) == keepsLess ? other : held[i];
      };
      if (step < kWarp) {
#pragma unroll
        for (int i = 0; i < kHeldItems; ++i) keep(i, stateOfLane(held[i], thread ^ step));
        continue;
      }
      share(thread, threads);
#pragma unroll
      for (int i = 0; holds && i < kHeldItems; ++i) keep(i, items[i * threads + (thread ^ step)]);
    }
    if (holds) mergeHeld(kHeldItems / 2, [&](int) { return rises; });
  }
  share(thread * kHeldItems, 1);
}

// `size` is a power of two.
template <typename Item>
__device__ void bitonicSort(Item* items, int size) {
  if (size >= kHeldItems * kWarp && size <= kHeldItems * blockDim.x)
    return bitonicSortInRegisters(items, size);
  // The other warps would only take turns from these.
  const int threads = min(max(size / 2, kWarp), static_cast<int>(blockDim.x));
  for (int run = 2; run <= size && threadIdx.x < threads; run *= 2) {
    for (int step = run / 2; step > 0; step /= 2) {
      for (int pair = threadIdx.x; pair < size / 2; pair += blockDim.x) {
        const int low = 2 * pair - (pair & (step - 1));
        const Item a = items[low], b = items[low + step];
        if ((a > b) == ((low & run) == 0)) items[low] = b, items[low + step] = a;
      }
      // Up to a step of 32, a warp's pairs lie in its own 64 items.
      if (step > kWarp || (step == 1 && run > kWarp)) {
        asm volatile("bar.sync 1, %0;" ::"r"(threads) : "memory");
      } else {
        __syncwarp();
      }
    }
  }
  __syncthreads();
}

}  // namespace wd::detail
