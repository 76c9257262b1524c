#pragma once

namespace wd {

// Asks the L2 cache for the line that holds this address in global memory, and doesn't wait for it.
inline __device__ void prefetch(const void* address) {
  asm volatile("prefetch.global.L2 [%0];" ::"l"(address));
}

}  // namespace wd
