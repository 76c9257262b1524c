#pragma once

#include <cstdint>

namespace wd {

// For the whole block: numbers the blocks in the order in which they ask. CUDA doesn't promise to start them
// in the order of blockIdx, so a block may wait only for the work of lower tickets. The counter starts at 0.
// A barrier must come between two calls.
inline __device__ uint32_t takeTicket(uint32_t* counter) {
  __shared__ uint32_t ticket;
  if (threadIdx.x == 0) ticket = atomicAdd(counter, 1u);
  __syncthreads();
  return ticket;
}

}  // namespace wd
