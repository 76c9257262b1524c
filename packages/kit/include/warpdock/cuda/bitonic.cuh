// Sorts a few items in shared memory, by the whole block.
#pragma once

#include <warpdock/launch.hpp>

namespace wd::detail {

// `size` is a power of two.
template <typename Item>
__device__ void bitonicSort(Item* items, int size) {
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
