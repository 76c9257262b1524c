// For raw kernels that read much of an array. Empty when compiled for the CPU.
#pragma once

#include <warpdock/types.hpp>

#if WD_CUDA
#include <warpdock/cuda/visit.cuh>

namespace wd {

// Shares the elements among the grid's threads, 16 bytes at a time, and calls visit(element, index).
template <typename T, typename Visit>
__device__ void visitAll(const T* x, int64_t size, Visit visit) {
  const int64_t thread = int64_t{blockIdx.x} * blockDim.x + threadIdx.x;
  detail::visitRange<detail::kPacksInFlight<T>>(x, size, 0, size, thread, int64_t{gridDim.x} * blockDim.x,
                                                visit);
}

// The same for x[begin] to x[end - 1], shared among `lanes` threads. `begin` is a multiple of 16 bytes.
// It is fastest when each has a multiple of 64 bytes.
template <typename T, typename Visit>
__device__ void visitPart(const T* x, int64_t size, int64_t begin, int64_t end, int lane, int lanes,
                          Visit visit) {
  detail::visitRange<4>(x, size, begin, end, lane, lanes, visit);
}

}  // namespace wd
#endif
